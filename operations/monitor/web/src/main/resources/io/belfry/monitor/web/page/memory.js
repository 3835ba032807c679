import { h } from './dom.js';
import { badge, bytes, figure, table } from './parts.js';

export function memory({ memory: { budget, used, short, holders } }) {
  const row = holder => h('tr', { key: holder.name }, h('td', {}, holder.name), figure(bytes(holder.bytes)));
  return [
    h('p', { class: 'note' }, badge(short ? 'warn' : 'good', short ? 'short' : 'enough'), ` ${bytes(used)} of ${bytes(budget)}`),
    holders.length > 0 && table(['Largest holders', '>Held'], h('tbody', {}, holders.map(row))),
  ];
}
