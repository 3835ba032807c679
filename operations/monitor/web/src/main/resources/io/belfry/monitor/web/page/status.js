// Polls the member, and has each section show what it said.

import { h, render } from './dom.js';
import { drawing } from './drawing.js';
import { explainWith, typeChoices } from './explain.js';
import { groups } from './groups.js';
import { History } from './history.js';
import { members } from './members.js';
import { memory } from './memory.js';
import { ask, repeat } from './node.js';
import { owners } from './owners.js';
import { badge, some } from './parts.js';
import { defaultShard, shards } from './shard.js';
import { topics } from './topics.js';

// The figures may wait two seconds for another member, so a pulse of its own tells sooner that this one has frozen.
const PULSE = { every: 500, patience: 1500 };
const FIGURES = { every: 1000, patience: 8000 };
const TROUBLES_SHOWN = 6;

const byId = id => document.getElementById(id);
const filter = () => byId('filter').value.trim();
const history = new History();
const folds = new Map();
const faults = { pulse: null, figures: null };
let status = null;
let searched = '';
let heardAt = null;
let paused = false;

function showFigures() {
  if (!status) {
    return;
  }
  const provider = status.provider ? `on ${status.provider}` : 'without a provider';
  render(byId('whose'), h('b', {}, status.member), ` ${provider} · version ${status.version}`);
  render(byId('troubles'), troubles());
  render(byId('drawing'), drawing(status, history, byId('drawing').clientWidth));
  render(byId('members'), members(status, history));
  render(byId('shard'), defaultShard(status, history));
  byId('shards-card').hidden = status.shards.length < 2;
  render(byId('shards'), status.shards.length < 2 ? [] : shards(status, history));
  render(byId('groups'), groups(status, history, { text: filter(), searched: filter() === searched, paused }, folds));
  render(byId('owners'), owners(status));
  render(byId('topics'), topics(status, history));
  render(byId('memory'), memory(status));
  render(byId('types'), typeChoices(status));
}

function troubles() {
  const left = status.troublesTotal - TROUBLES_SHOWN;
  return [
    status.troubles.slice(0, TROUBLES_SHOWN).map(trouble =>
      h('li', {}, h('b', {}, trouble.cause), ' ', h('span', { class: 'quiet' }, trouble.advice))),
    left > 0 && h('li', {}, `And ${some(left, 'more trouble')}, which belfry:health lists.`),
  ];
}

function showContact() {
  const fault = faults.pulse ?? faults.figures;
  const member = status?.member ?? 'this member';
  const [tone, verdict] = judge(fault);
  document.body.classList.toggle('lost', fault !== null);
  document.body.classList.toggle('paused', paused);
  document.title = status ? `${verdict} · ${member} · Belfry` : 'Belfry';
  render(byId('verdict'), badge(tone, verdict));
  render(byId('lost'), fault !== null && h('p', {},
    h('b', {}, `Lost contact with ${member}.`),
    ` ${fault} ${heardAt ? `What you see is from ${heardAt.toLocaleTimeString()}. ` : ''}The page keeps trying.`));
}

function judge(fault) {
  if (fault !== null) {
    return ['bad', 'No contact'];
  }
  if (!status || paused) {
    return ['plain', paused ? 'Paused' : 'Connecting'];
  }
  return status.troublesTotal > 0 ? ['bad', some(status.troublesTotal, 'trouble')] : ['good', 'Healthy'];
}

async function attempt(name, task) {
  try {
    await task();
    faults[name] = null;
  } catch (error) {
    faults[name] = error.message;
  }
  showContact();
}

async function refresh() {
  if (paused) {
    return;
  }
  const askedAt = performance.now();
  const asked = filter();
  const next = JSON.parse(await ask(`status.json?${new URLSearchParams({ filter: asked })}`, FIGURES.patience));
  if (!paused) {
    status = next;
    searched = asked;
    heardAt = new Date();
    history.advance(askedAt);
    showFigures();
  }
}

byId('pause').addEventListener('click', event => {
  paused = !paused;
  event.currentTarget.setAttribute('aria-pressed', paused);
  showFigures();
  showContact();
});
byId('groups').addEventListener('click', event => {
  const fold = event.target.closest('.fold');
  if (fold) {
    folds.set(fold.value, fold.getAttribute('aria-expanded') !== 'true');
    showFigures();
  }
});
byId('filter').addEventListener('input', showFigures);
window.addEventListener('resize', showFigures);
explainWith(byId('explain'), byId('outcome'), byId('verdicts'));

showContact();
repeat(PULSE.every, () => attempt('pulse', () => ask('live', PULSE.patience)));
repeat(FIGURES.every, () => attempt('figures', refresh));
