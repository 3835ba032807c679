import { h } from './dom.js';
import { age, badge, count, figure, losses, more, note, plot, rate, reasons, some, sum, table } from './parts.js';

const HEADINGS = ['Group', 'Type', 'Policy', 'State', '>Backlog', '>Delivered/s', '>Delivered', '>Dropped'];
const STATES = {
  blocked: { tone: 'bad', word: 'blocked' },
  slow: { tone: 'warn', word: 'slow' },
  unreachable: { tone: 'bad', word: 'unreachable' },
  silent: { tone: 'bad', word: 'no answer' },
};

/**
 * @param folds whether a group shows its instances, for those that the operator has opened or closed. The rest show
 *     them while they are in trouble.
 */
export function groups(status, history, filter, folds) {
  if (status.groups.length === 0) {
    return note('Nobody subscribes. Applications do so through the API, and operators with belfry:subscribe.');
  }
  const all = status.groups.map(group => measured(group, history));
  const matches = group => [group.name, group.type, ...group.instances.map(each => each.member)]
    .some(text => text.toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = all.filter(matches);
  return [
    shown.length > 0
      ? table(HEADINGS, shown.map(group => body(group, folds.get(group.key) ?? group.troubled)))
      : note('No group matches the filter.'),
    more(status.groups, status.groupsTotal, 'group'),
  ];
}

/** A group's figures are the sums of those that its instances have. */
function measured(group, history) {
  const key = JSON.stringify([group.name, group.type]);
  const instances = group.instances.map(instance => {
    const dropped = instance.backlog === null ? null : sum(Object.values(instance.drops));
    return {
      ...instance,
      dropped,
      delivering: history.rate(['delivered by', instance.id], instance.delivered),
      dropping: history.rate(['dropped for', instance.id], dropped),
    };
  });
  const totals = Object.fromEntries(['backlog', 'delivered', 'dropped', 'delivering', 'dropping'].map(name => {
    const values = instances.map(instance => instance[name]);
    return [name, values.some(value => value !== null) ? sum(values) : null];
  }));
  return { ...group, ...totals, key, instances, points: history.points(['backlog', key], totals.backlog ?? 0) };
}

function body(group, open) {
  const troubles = Object.entries(STATES).flatMap(([kind, { tone, word }]) => {
    const members = new Set(group.instances.filter(each => each.trouble === kind).map(each => each.member));
    return members.size > 0 ? [badge(tone, `${word} on ${[...members].join(', ')}`)] : [];
  });
  const left = group.instancesTotal - group.instances.length;
  return h('tbody', { key: group.key, class: group.troubled && 'troubled' },
    h('tr', {},
      h('th', { scope: 'row' },
        h('button', { type: 'button', class: 'fold', value: group.key, 'aria-expanded': String(open) }, group.name)),
      h('td', { class: 'code' }, group.type),
      h('td', { class: 'code' }, group.policy),
      h('td', {}, troubles.length > 0 ? troubles : h('span', { class: 'quiet' }, some(group.instancesTotal, 'instance'))),
      figures(group, plot(group.points, group.troubled ? 'warn' : 'calm', count))),
    open && group.instances.map(instance => row(instance, group)),
    open && left > 0 && h('tr', { class: 'instance' },
      h('td', { colspan: HEADINGS.length, class: 'quiet' }, `And ${some(left, 'more instance')}, not counted above.`)));
}

function row(instance, group) {
  const { tone, word } = STATES[instance.trouble] ?? { tone: 'good', word: 'ok' };
  const duration = instance.blockedSeconds === null ? '' : ` for ${age(instance.blockedSeconds * 1000)}`;
  return h('tr', { key: instance.id, class: 'instance' },
    h('th', { scope: 'row' }, instance.member),
    h('td', { class: 'code quiet' }, instance.id),
    h('td', {}, instance.policy !== group.policy && badge('warn', `asks for ${instance.policy}`)),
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
