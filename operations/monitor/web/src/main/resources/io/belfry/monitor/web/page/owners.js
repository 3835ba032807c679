import { h } from './dom.js';
import { NONE, age, badge, count, figure, labelled, more, note, some, table } from './parts.js';

const HEADINGS = ['Group', 'Policy', 'Owners', 'State', '>Held'];

export function owners(status) {
  if (status.owners.length === 0) {
    return note('No group has the policy by-key, owner, singleton or exclusive.');
  }
  return [table(HEADINGS, h('tbody', {}, status.owners.map(row))), more(status.owners, status.ownersTotal, 'group')];
}

function row(group) {
  const named = group.owners.map(({ id, claims }) => (claims === null ? id : `${id} (${some(claims, 'claim')})`));
  const others = group.ownersTotal - named.length;
  return h('tr', { key: JSON.stringify([group.group, group.type]) },
    h('th', { scope: 'row' }, group.group, ' ', h('small', { class: 'quiet' }, group.type)),
    h('td', { class: 'code' }, group.policy),
    labelled(named.length === 0 ? NONE : named.join(', '), others > 0 && ` and ${count(others)} more`),
    h('td', {}, group.waitingFor === null
      ? badge('good', 'settled')
      : [badge('warn', `waits ${age(group.waitedMillis)}`), h('small', { class: 'quiet' }, `for ${group.waitingFor}`)]),
    figure(count(group.held)));
}
