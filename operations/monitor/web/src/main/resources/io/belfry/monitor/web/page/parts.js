// The small pieces that several sections show: figures, badges, tables and plots.

import { h } from './dom.js';

export const NONE = '–';

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const sum = values => values.reduce((total, value) => total + (value ?? 0), 0);

export const count = value => (value === null ? NONE : whole.format(value));

export const some = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export function rate(value) {
  if (value === null) {
    return NONE;
  }
  return value > 0 && value < 10 ? value.toFixed(1) : brief.format(Math.round(value));
}

export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${(value / 1024 ** power).toFixed(power ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

export function age(millis) {
  const seconds = Math.floor(millis / 1000);
  const parts = [[seconds / 86400, 'd'], [(seconds / 3600) % 24, 'h'], [(seconds / 60) % 60, 'm'], [seconds % 60, 's']]
    .map(([amount, unit]) => [Math.floor(amount), unit]);
  const first = parts.findIndex(([amount]) => amount > 0);
  return first < 0 ? '0s' : parts.slice(first, first + 2).map(part => part.join('')).join(' ');
}

/** The tone is good, warn, bad, lead or plain. */
export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

export const note = text => h('p', { class: 'note quiet' }, text);

export const more = (shown, total, noun) =>
  total > shown.length && note(`And ${some(total - shown.length, `more ${noun}`)}, which the console lists.`);

export const figure = (...content) => h('td', { class: 'figure' }, content);

/** A cell that says little without its heading, and so carries that in a narrow window, as a figure does. */
export const labelled = (...content) => h('td', { class: 'labelled' }, content);

/** A heading that starts with > belongs to a column of figures. */
export function table(headings, ...bodies) {
  const heading = text => h('th', { scope: 'col', class: text.startsWith('>') && 'figure' }, text.replace('>', ''));
  const rows = bodies.flat().flatMap(body => body.children.flat().filter(Boolean));
  // A narrow window has no room for a row of headings, so there each figure carries its own.
  rows.forEach(row => row.children.flat().forEach((cell, place) => {
    cell.attributes['data-heading'] = headings[place].replace('>', '');
  }));
  return h('table', {}, h('thead', {}, h('tr', {}, headings.map(heading))), bodies);
}

export const reasons = drops =>
  Object.entries(drops).map(([reason, number]) => `${count(number)} ${reason.replace('dropped.', '')}`).join(', ');

/** A total that stands out while it rises. */
export const losses = (total, perSecond, title) =>
  h('td', { class: `figure ${perSecond > 0 ? 'rising' : ''}`, title },
    perSecond > 0 && h('small', {}, `+${rate(perSecond)}/s `), count(total));

const [WIDTH, HEIGHT] = [132, 26];
const [SHORTEST_SPAN, LONGEST_GAP] = [30_000, 8_000];

/**
 * Plots points from zero up, with the present at the right. Where the page had no figures, it leaves a gap. The scale
 * reaches at least to `trifle`, so that noise does not look like a mountain.
 */
export function plot(points, tone, describe, trifle = 10) {
  const end = points.at(-1).time;
  const span = Math.max(SHORTEST_SPAN, end - points[0].time);
  const top = Math.max(...points.map(point => point.value));
  const x = point => (WIDTH - 3 - ((end - point.time) / span) * (WIDTH - 3)).toFixed(1);
  const y = point => (HEIGHT - 2 - (point.value / Math.max(top, trifle)) * (HEIGHT - 5)).toFixed(1);
  const runs = [];
  points.forEach((point, place) => {
    if (place === 0 || point.time - points[place - 1].time > LONGEST_GAP) {
      runs.push([]);
    }
    runs.at(-1).push(point);
  });
  const line = run => `M${run.map(point => `${x(point)},${y(point)}`).join('L')}`;
  const label = `At most ${describe(top)} in the last ${age(end - points[0].time)}`;
  return h('svg', { class: `plot ${tone}`, width: WIDTH, height: HEIGHT, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img' },
    h('title', {}, label),
    h('path', { class: 'ground', d: `M0,${HEIGHT - 0.5}H${WIDTH}` }),
    h('path', { class: 'area', d: runs.map(run => `${line(run)}V${HEIGHT}H${x(run[0])}Z`).join('') }),
    h('path', { class: 'line', d: runs.map(line).join('') }),
    h('circle', { cx: x(points.at(-1)), cy: y(points.at(-1)), r: 2 }));
}
