import { h } from './dom.js';
import { age, badge, count, figure, losses, note, plot, rate, reasons, some, table } from './parts.js';

const HEADINGS = ['Group', 'Type', 'Policy', 'State', '>Backlog', '>Delivered/s', '>Delivered', '>Dropped'];
const STATES = {
  blocked: { tone: 'bad', word: 'blocked' },
  slow: { tone: 'warn', word: 'slow' },
  unreachable: { tone: 'bad', word: 'unreachable' },
  silent: { tone: 'bad', word: 'no answer' },
};

/**
 * @param filter its `text`; whether the member has `searched` all groups for that; and whether the page is `paused`, so
 *     that it will not
 * @param folds whether a group shows its instances, for those that the operator has opened or closed. The rest show
 *     them while they are in trouble.
 */
export function groups(status, history, filter, folds) {
  if (status.groups.length === 0) {
    return note('Nobody subscribes. Applications do so through the API, and operators with belfry:subscribe.');
  }
  const matches = group => [group.name, group.type, ...group.members]
    .some(text => text.toLowerCase().includes(filter.text.toLowerCase()));
  const shown = status.groups.map(group => measured(group, history)).filter(matches);
  const unsearched = filter.searched ? 0 : status.groupsTotal - status.groups.length;
  const left = filter.searched ? status.groupsMatching - shown.length : 0;
  return [
    shown.length > 0
      ? table(HEADINGS, shown.map(group => body(group, folds.get(group.key) ?? group.troubled)))
      : unsearched === 0 && note('No group matches the filter.'),
    left > 0 && note(`And ${some(left, 'more group')}, which the filter finds.`),
    unsearched > 0 && note(`${filter.paused ? 'End the pause to search' : 'Searching'} ${some(unsearched, 'more group')}.`),
  ];
}

function measured(group, history) {
  const key = JSON.stringify([group.name, group.type]);
  const withRates = (of, ...name) => ({
    ...of,
    delivering: history.rate(['delivered by', ...name], of.delivered),
    dropping: history.rate(['dropped for', ...name], of.dropped),
  });
  return {
    ...withRates(group, key, group.summed),
    key,
    troubled: Object.keys(group.troubles).length > 0,
    instances: group.instances.map(instance => withRates(instance, instance.id)),
    points: history.points(['backlog', key], group.backlog ?? 0),
  };
}

function body(group, open) {
  const troubles = Object.entries(group.troubles)
    .map(([kind, members]) => badge(STATES[kind].tone, `${STATES[kind].word} on ${members.join(', ')}`));
  const left = group.instancesTotal - group.instances.length;
  return h('tbody', { key: group.key, class: group.troubled && 'troubled' },
    h('tr', {},
      h('th', { scope: 'row' },
        h('button', { type: 'button', class: 'fold', value: group.key, 'aria-expanded': String(open) }, group.name)),
      h('td', { class: 'code' }, group.type),
      h('td', { class: 'code' }, group.policy),
      h('td', {},
        group.troubled ? troubles : h('span', { class: 'quiet' }, some(group.instancesTotal, 'instance'), ' '),
        group.hasConflict && badge('warn', 'policy conflict')),
      figures(group, plot(group.points, group.troubled ? 'warn' : 'calm', count))),
    open && group.instances.map(instance => row(instance, group)),
    open && left > 0 && h('tr', { class: 'instance' },
      h('td', { colspan: HEADINGS.length, class: 'quiet' }, `And ${some(left, 'more instance')}, which the group’s figures include.`)));
}

function row(instance, group) {
  const { tone, word } = STATES[instance.trouble] ?? { tone: 'good', word: 'ok' };
  const duration = instance.blockedSeconds === null ? '' : ` for ${age(instance.blockedSeconds * 1000)}`;
  return h('tr', { key: instance.id, class: 'instance' },
    h('th', { scope: 'row' }, instance.member),
    h('td', { class: 'code quiet' }, instance.id),
    h('td', { class: 'prose' }, instance.policy !== group.policy && badge('warn', `asks for ${instance.policy}`)),
    h('td', {}, badge(tone, word + duration), instance.dropped > 0 && h('small', { class: 'quiet' }, `dropped ${reasons(instance.drops)}`)),
    figures(instance, instance.backlog !== null && gauge(instance)));
}

const figures = (of, picture) => [
  figure(picture, h('span', { class: 'beside' }, count(of.backlog))),
  figure(rate(of.delivering)),
  figure(count(of.delivered)),
  losses(of.dropped, of.dropping),
];

const gauge = ({ backlog, capacity }) =>
  h('meter', {
    value: backlog,
    max: capacity,
    low: capacity / 2,
    high: capacity * 0.9,
    optimum: 0,
    title: `Its queue holds ${count(capacity)} from each member`,
  });
