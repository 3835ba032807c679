import { h } from './dom.js';
import { NONE, age, badge, bytes, count, figure, losses, more, note, plot, rate, table } from './parts.js';

const HEADINGS = ['Topic or consumer', 'Drained by', '>Lag', '>Oldest', '>Leased', '>Size', '>In/s', '>Rejected', '>Dropped or expired'];
const WITHOUT = {
  read: 'There is no topic. belfry:topic-create makes one.',
  'not-installed': 'The feature belfry-queue is not installed.',
  'not-ready': 'The topics cannot be read until this member’s replica is ready.',
  'no-answer': 'The topics could not be read in time.',
};

export function topics(status, history) {
  if (status.topics.length === 0) {
    // An election should not cost the plots.
    history.keep(['depth', 'age']);
    return note(WITHOUT[status.topicsState]);
  }
  // By the lag's digits, so that rows do not change places with every entry.
  const rank = topic => (topic.troubled ? 100 : Math.max(2, String(topic.greatestLag).length));
  const sorted = [...status.topics].sort((one, other) => rank(other) - rank(one) || one.name.localeCompare(other.name));
  return [
    table(HEADINGS, h('tbody', {}, sorted.flatMap(topic => rows(topic, history)))),
    more(status.topics, status.topicsTotal, 'topic'),
  ];
}

/** A topic's row shows its default consumer, and each named one has a row below it. */
function rows(topic, history) {
  if (!topic.available) {
    const cause = `its shard does not answer (${topic.shards.join(', ')})`;
    return [h('tr', { key: topic.name, class: 'troubled' }, h('th', { scope: 'row' }, topic.name), h('td', { colspan: HEADINGS.length - 1 }, badge('bad', 'unavailable'), h('span', { class: 'quiet' }, ` ${cause}`)))];
  }
  const hidden = topic.consumersTotal - topic.consumers.length;
  return [
    row(topic, history),
    ...topic.consumers.map(consumer => row(consumer, history, topic.name)),
    ...(hidden > 0 ? [h('tr', { key: `${topic.name} more` }, h('td', { class: 'quiet consumer', colspan: HEADINGS.length }, `and ${count(hidden)} more, which belfry:consumers lists`))] : []),
  ];
}

function row(topic, history, parent) {
  const { name, pusher, pushFails } = topic;
  const rejecting = parent ? null : history.rate(['rejected', name], topic.rejected);
  const readers = parent || topic.hasOwnConsumer ? 'readers' : 'its consumers';
  const depth = topic.visible + topic.leased;
  const plotted = (picture, text) => figure(picture, h('span', { class: 'beside' }, text));
  const drain = pusher ? badge(pushFails ? 'bad' : 'good', `pusher: ${pusher}`) : h('span', { class: 'quiet' }, readers, ' ');
  return h('tr', { key: name, class: (topic.troubled || pushFails) && 'troubled' },
    h('th', { scope: 'row', class: parent && 'consumer', title: parent ? `A consumer of ${parent}` : `On ${topic.shards.join(', ')}` }, name),
    h('td', {}, drain, topic.hasProblem && badge('bad', 'has a problem'), rejecting > 0 && badge('bad', 'rejecting')),
    plotted(plot(history.points(['depth', name], depth), 'calm', count), count(depth)),
    plotted(plot(history.points(['age', name], topic.ageMillis), 'aged', age, 10_000), depth > 0 ? age(topic.ageMillis) : NONE),
    figure(count(topic.leased), topic.delayed > 0 && h('span', { class: 'quiet' }, ` (${count(topic.delayed)} delayed)`)),
    figure(bytes(topic.bytes)),
    figure(parent ? NONE : rate(history.rate(['pushed', name], topic.pushed))),
    losses(parent ? null : topic.rejected, rejecting),
    losses(topic.lost, history.rate(['lost', name], topic.lost)));
}
