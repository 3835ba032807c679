import { h } from './dom.js';
import { NONE, badge, count, figure, losses, more, rate, reasons, sum, table } from './parts.js';

const OF_LISTENERS = new Set(['blocked', 'slow']);

export function stateOf(member, status) {
  if (!member.reachable) {
    return { tone: 'bad', word: 'unreachable' };
  }
  if (!member.answered) {
    return { tone: 'bad', word: 'no answer' };
  }
  const trouble = status.troubles.find(each => OF_LISTENERS.has(each.kind) && each.member === member.name);
  return trouble ? { tone: 'warn', word: `listener ${trouble.kind}` } : { tone: 'good', word: 'up' };
}

export function members(status, history) {
  const headings = ['Member', 'Version', '>Published/s', '>Delivered/s', '>Queued', '>Dropped'];
  return [
    table(headings, h('tbody', {}, status.members.map(member => row(member, status, history)))),
    more(status.members, status.membersTotal, 'member'),
  ];
}

function row(member, status, history) {
  const { name, answered } = member;
  const { tone, word } = stateOf(member, status);
  const dropped = answered ? sum(Object.values(member.drops)) : null;
  const version = member.version ?? (answered ? 'earlier' : NONE);
  const differs = answered && version !== status.version;
  return h('tr', { key: name },
    h('th', { scope: 'row', title: member.address, class: 'whole' }, h('span', { class: `dot ${tone}`, role: 'img', 'aria-label': word }), name),
    h('td', { class: 'quiet whole' }, answered ? (differs ? badge('warn', version) : version) : badge(tone, word)),
    figure(rate(history.rate(['published', name], member.published))),
    figure(rate(history.rate(['delivered', name], member.delivered))),
    figure(count(member.queued)),
    losses(dropped, history.rate(['dropped', name], dropped), reasons(member.drops)));
}
