import { h } from './dom.js';
import { NONE, badge, bytes, count, figure, labelled, note, rate, table } from './parts.js';

const HEADINGS = ['Shard', 'Leader', 'Voters', 'This replica', '>Topics', '>Size', '>Log entries/s', '>To relay'];

export function defaultShard(status, history) {
  if (status.shards.length > 0) {
    return facts(status.shards[0], status, history);
  }
  const installed = status.troubles.some(trouble => trouble.kind === 'shard');
  return note(installed ? 'This member’s replica is not running.' : 'The feature belfry-data is not installed.');
}

/** Those without a leader come first, and then those that move. */
export function shards(status, history) {
  const rank = shard => (shard.leader ? (shard.move ? 1 : 2) : 0);
  const sorted = [...status.shards].sort((one, other) => rank(one) - rank(other));
  return table(HEADINGS, h('tbody', {}, sorted.map(shard => row(shard, status, history))));
}

function facts(shard, status, history) {
  const fact = (term, value, wide) => h('div', { class: wide && 'wide' }, h('dt', {}, term), h('dd', {}, value));
  return h('dl', { key: shard.name },
    fact('Leader', leader(shard)),
    fact('Voters', names(shard.voters, status), true),
    fact('This replica', replica(shard)),
    fact('Revision', count(shard.revision)),
    fact('Term', count(shard.term)),
    fact('Log entries/s', rate(history.rate(['log', shard.name], shard.appliedIndex))),
    fact('Snapshot at', shard.snapshotIndex < 0 ? NONE : count(shard.snapshotIndex)),
    shard.nonVoters.length > 0 && fact('Without a vote', names(shard.nonVoters, status), true));
}

function row(shard, status, history) {
  const known = text => figure(shard.leader || shard.hasReplica ? text : NONE);
  return h('tr', { key: shard.name, class: (!shard.leader || shard.stopped) && 'troubled' },
    h('th', { scope: 'row' }, shard.name),
    labelled(leader(shard)),
    labelled(names(shard.voters, status), shard.move && badge('warn', moving(shard))),
    labelled(replica(shard)),
    figure(count(shard.topics)),
    known(bytes(shard.bytes)),
    figure(shard.leader ? rate(history.rate(['shard', shard.name], shard.appliedIndex)) : NONE),
    known(count(shard.waitingRecords)));
}

function moving({ move, bytes: total }) {
  if (move.to.length === 0) {
    return `leaving ${move.from.join(', ')}`;
  }
  return `moving to ${move.to.join(', ')}: ${total > 0 ? Math.floor(100 * move.copiedBytes / total) : 0}%`;
}

function leader(shard) {
  return shard.leader ? badge('lead', shard.leader) : badge('bad', 'none');
}

function replica(shard) {
  if (!shard.hasReplica) {
    return NONE;
  }
  return shard.stopped ? badge('bad', 'stopped') : shard.ready ? badge('good', 'ready') : badge('warn', 'waiting');
}

function names(members, status) {
  const isUp = name => status.members.some(member => member.name === name && member.answered);
  return members.length > 0 ? members.map(name => (isUp(name) ? badge('plain', name) : badge('bad', `${name} is away`))) : NONE;
}
