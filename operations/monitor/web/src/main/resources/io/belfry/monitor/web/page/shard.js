import { h } from './dom.js';
import { NONE, badge, count, note, rate } from './parts.js';

export function shards(status, history) {
  if (status.shards.length > 0) {
    return status.shards.map(shard => facts(shard, status, history));
  }
  const installed = status.troubles.some(trouble => trouble.kind === 'shard');
  return note(installed ? 'This member’s replica is not running.' : 'The feature belfry-data is not installed.');
}

function facts(shard, status, history) {
  const fact = (term, value, wide) => h('div', { class: wide && 'wide' }, h('dt', {}, term), h('dd', {}, value));
  const isUp = name => status.members.some(member => member.name === name && member.answered);
  const names = members => members.map(name => (isUp(name) ? badge('plain', name) : badge('bad', `${name} is away`)));
  const replica = shard.stopped ? badge('bad', 'stopped') : shard.ready ? badge('good', 'ready') : badge('warn', 'waiting');
  return h('dl', { key: shard.name },
    fact('Leader', shard.leader ? badge('lead', shard.leader) : badge('bad', 'none')),
    fact('Voters', shard.voters.length > 0 ? names(shard.voters) : NONE, true),
    fact('This replica', replica),
    fact('Revision', count(shard.revision)),
    fact('Term', count(shard.term)),
    fact('Log entries/s', rate(history.rate(['log', shard.name], shard.appliedIndex))),
    fact('Snapshot at', shard.snapshotIndex < 0 ? NONE : count(shard.snapshotIndex)),
    shard.nonVoters.length > 0 && fact('Without a vote', names(shard.nonVoters), true));
}
