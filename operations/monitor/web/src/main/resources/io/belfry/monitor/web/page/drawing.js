// The members on a ring, and an arrow for each direction in which events flow.

import { h } from './dom.js';
import { stateOf } from './members.js';
import { bytes, rate } from './parts.js';

const CARD = { width: 148, height: 58 };
const MOST_WITH_LABELS = 5;
const LONGEST_NAME = 15;

export function drawing(status, history, room) {
  const { members } = status;
  const width = Math.max(room, 330, members.length > 4 ? members.length * 84 : 0);
  const height = members.length < 3 ? 190 : Math.max(300, members.length * 56);
  const places = ring(members, width, height);
  const flows = members.flatMap(from => from.links
    .filter(link => places.has(link.to))
    .map(link => ({
      from: from.name,
      to: link.to,
      events: history.rate(['link', from.name, link.to], link.events),
      bytes: history.rate(['link bytes', from.name, link.to], link.bytes),
    })))
    .filter(flow => flow.events > 0);
  const label = flows.map(describe).join('. ') || 'No events flow between members';
  return h('svg', { width, height, role: 'img', 'aria-label': label },
    h('g', {}, members.flatMap((one, place) => members.slice(place + 1).map(other => wire(one, other, places)))),
    h('g', {}, flows.map(flow => arrow(flow, places, members.length <= MOST_WITH_LABELS))),
    h('g', {}, members.map(member => card(member, places.get(member.name), status, history))));
}

const describe = flow => `${flow.from} to ${flow.to}: ${rate(flow.events)} events and ${bytes(flow.bytes ?? 0)} a second`;

/** Stretches the ring, so that its cards reach the edges. */
function ring(members, width, height) {
  const first = members.length === 2 ? Math.PI : -Math.PI / 2;
  const angles = members.map((_, place) => first + (place * 2 * Math.PI) / members.length);
  const spread = (values, size, margin) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const share = value => (high - low < 0.01 ? 0.5 : (value - low) / (high - low));
    return values.map(value => margin + share(value) * (size - 2 * margin));
  };
  const xs = spread(angles.map(Math.cos), width, CARD.width / 2 + Math.max(6, (width - 480) / 5));
  const ys = spread(angles.map(Math.sin), height, CARD.height / 2 + 22);
  return new Map(members.map((member, place) => [member.name, { x: xs[place], y: ys[place] }]));
}

function wire(one, other, places) {
  const [a, b] = [places.get(one.name), places.get(other.name)];
  const cut = !one.answered || !other.answered;
  return h('line', { key: `${one.name} ${other.name}`, class: cut ? 'wire cut' : 'wire', x1: a.x, y1: a.y, x2: b.x, y2: b.y });
}

/** Each direction bends to its own side, and is wider and denser the more it carries. */
function arrow(flow, places, labelled) {
  const [a, b] = [places.get(flow.from), places.get(flow.to)];
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const side = { x: (b.y - a.y) / length, y: (a.x - b.x) / length };
  const bend = { x: (a.x + b.x) / 2 + side.x * 38, y: (a.y + b.y) / 2 + side.y * 38 };
  // With two equal arguments this is a point of the curve, and with two others the control point between those.
  const blossom = (s, t) => {
    const mix = axis => (1 - s) * (1 - t) * a[axis] + (s * (1 - t) + t * (1 - s)) * bend[axis] + s * t * b[axis];
    return { x: mix('x'), y: mix('y') };
  };
  const clearOf = (centre, start, step, gap) => {
    const covers = ({ x, y }) => Math.abs(x - centre.x) < CARD.width / 2 + gap && Math.abs(y - centre.y) < CARD.height / 2 + gap;
    let t = start;
    while (Math.abs(t - start) < 0.48 && covers(blossom(t, t))) {
      t += step;
    }
    return t;
  };
  const [from, to] = [clearOf(a, 0, 0.005, 3), clearOf(b, 1, -0.005, 11)];
  const [start, control, end] = [blossom(from, from), blossom(from, to), blossom(to, to)];
  // Nearer to the sender, or the figures of two neighbouring arrows would meet in a narrow window.
  const spot = blossom(0.43, 0.43);
  const d = `M${start.x},${start.y}Q${control.x},${control.y} ${end.x},${end.y}`;
  const magnitude = Math.min(4, Math.floor(Math.log10(1 + flow.events)));
  const turn = (Math.atan2(end.y - control.y, end.x - control.x) * 180) / Math.PI;
  const anchor = Math.abs(side.x) < 0.3 ? 'middle' : side.x > 0 ? 'start' : 'end';
  return h('g', { key: `${flow.from} ${flow.to}`, class: 'flow' },
    h('title', {}, describe(flow)),
    h('path', { class: 'bed', d, 'stroke-width': 4 + magnitude * 1.5 }),
    h('path', { class: 'dots', d, 'stroke-width': 3 + magnitude * 0.5, 'stroke-dasharray': `0 ${[48, 24, 16, 12, 8][magnitude]}` }),
    h('path', { class: 'head', d: 'M-2,-6L9,0L-2,6Z', transform: `translate(${end.x} ${end.y}) rotate(${turn})` }),
    labelled && h('text', { x: spot.x + side.x * 13, y: spot.y + side.y * 15 + 4, 'text-anchor': anchor }, rate(flow.events)));
}

function card(member, { x, y }, status, history) {
  const { tone, word } = stateOf(member, status);
  const name = member.name.length > LONGEST_NAME ? `…${member.name.slice(1 - LONGEST_NAME)}` : member.name;
  const leads = status.shards[0]?.leader === member.name;
  const tags = [member.name === status.member && 'this member', leads && member.answered && 'leader'].filter(Boolean);
  const line = tone === 'good' ? `publishes ${rate(history.rate(['published', member.name], member.published))}/s` : word;
  return h('g', { key: member.name, class: `member ${tone}`, transform: `translate(${x - CARD.width / 2} ${y - CARD.height / 2})` },
    h('title', {}, `${member.name} ${member.address ?? ''}`),
    h('rect', { ...CARD, rx: 10 }),
    h('circle', { cx: 17, cy: 21, r: 4.5 }),
    h('text', { class: 'name', x: 28, y: 26 }, name),
    h('text', { class: 'state', x: 12, y: 45 }, line),
    h('text', { class: 'tags', x: CARD.width / 2, y: y < 120 ? -7 : CARD.height + 15 }, tags.join(' · ')));
}
