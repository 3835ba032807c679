import { h, render } from './dom.js';
import { ask } from './node.js';
import { badge, count, more, some, table } from './parts.js';

const PATIENCE_MILLIS = 10_000;
const HEADINGS = ['Group', 'Type', 'Policy', 'Member', 'Gets it', 'Why'];

export function explainWith(form, outcome, verdicts) {
  let latest;
  form.addEventListener('input', () => {
    latest = null;
    render(outcome);
    render(verdicts);
  });
  form.addEventListener('submit', async event => {
    event.preventDefault();
    const asked = explanation(form.elements.type.value.trim(), form.elements.payload.value);
    latest = asked;
    const { summary, rows } = await asked;
    if (latest === asked) {
      render(outcome, summary);
      render(verdicts, rows);
    }
  });
}

/** The types that somebody subscribes to by name. */
export const typeChoices = status =>
  [...new Set(status.groups.map(group => group.type))]
    .filter(type => !/[ *]/.test(type))
    .map(type => h('option', { key: type, value: type }));

async function explanation(type, payload) {
  try {
    const query = type ? `?${new URLSearchParams({ type })}` : '';
    const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: payload };
    const answer = JSON.parse(await ask(`explain${query}`, PATIENCE_MILLIS, request));
    const sentence = `${count(answer.chosen)} of ${some(answer.subscriptions, 'subscription')} would get it.`;
    return {
      summary: h('p', { class: 'note' }, sentence),
      rows: answer.subscriptions > 0 && [
        table(HEADINGS, h('tbody', {}, answer.verdicts.map(row))),
        more(answer.verdicts, answer.subscriptions, 'subscription'),
      ],
    };
  } catch (error) {
    return { summary: h('p', { class: 'note rising' }, `The member did not explain it. ${error.message}`) };
  }
}

function row(verdict) {
  const answers = { chosen: badge('good', 'yes'), forwarded: badge('warn', 'maybe') };
  return h('tr', { key: verdict.id },
    h('th', { scope: 'row' }, verdict.group),
    h('td', { class: 'code' }, verdict.type),
    h('td', { class: 'code' }, verdict.policy),
    h('td', { class: 'whole' }, verdict.member),
    h('td', {}, answers[verdict.cause] ?? badge('plain', `no: ${verdict.cause}`)),
    h('td', { class: 'prose' }, verdict.detail));
}
