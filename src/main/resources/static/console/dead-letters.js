import {call} from './api.js';
import {byId, count, element} from './dom.js';
import * as playground from './playground.js';

const LISTED = 1000;
const SHOWN = 5;
const OPENED = 50;
const OPENED_CHARACTERS = 30_000;
const owner = byId('owner');
let isReplaying = false;

/** Different records, for as long as they fit the playground. */
function examples(letters) {
  let characters = 0;
  return [...new Set(letters.filter(letter => letter.raw).map(letter => letter.raw))]
    .slice(0, OPENED)
    .filter(raw => (characters += raw.length) <= OPENED_CHARACTERS);
}

function group(pipeline, reason, letters, mayBeMore) {
  const header = letters[0].header_line;
  const records = header ? [header, ...examples(letters.filter(letter => letter.header_line === header))] : examples(letters);
  return element('article', {className: 'card'},
    element('div', {className: 'bar'},
      element('h2', {}, reason),
      element('span', {className: 'muted'}, count(letters.length, 'record') + (mayBeMore ? ` of the newest ${LISTED.toLocaleString('en')}` : '')),
      element('button', {className: 'aside', onclick: () => playground.open(pipeline, records)}, 'Open in the playground')),
    element('ol', {className: 'lines'}, letters.slice(0, SHOWN).map(letter => element('li', {className: 'rejected'},
      element('code', {}, (letter.raw ?? `Base64: ${letter.raw_base64}`).slice(0, 600)),
      element('p', {}, letter.message)))));
}

async function list() {
  const pipeline = owner.value;
  const letters = pipeline ? await call(`pipelines/${pipeline}/dead-letters?limit=${LISTED}`) : [];
  const groups = [...Map.groupBy(letters, letter => letter.reason)].sort((a, b) => b[1].length - a[1].length);
  if (pipeline === owner.value) {
    byId('reasons').replaceChildren(...groups.length
      ? groups.map(([reason, some]) => group(pipeline, reason, some, letters.length === LISTED))
      : [element('p', {className: 'muted'}, 'No dead letters are committed. Refresh also commits those that wait.')]);
  }
}

/** A record is listed and replayed only once its sink has committed it. */
const commit = pipeline => call(`pipelines/${pipeline}/flush`, {});

async function replay() {
  if (isReplaying) {
    return;
  }
  const pipeline = owner.value;
  isReplaying = true;
  byId('replayed').textContent = 'Replaying…';
  try {
    const {problems} = await commit(pipeline);
    const {sinks} = await call(`pipelines/${pipeline}/dead-letters/replay`, {});
    const counts = sinks.map(sink => `${sink.name}: ${count(sink.rows, 'row')} stored, ${count(sink.remaining, 'record')} left.`);
    // One of them may be that the mended file was refused.
    byId('replayed').textContent = [...counts, ...problems].join(' ');
  } catch (error) {
    byId('replayed').textContent = error.message;
  }
  isReplaying = false;
  await list();
}

export async function show(wanted = owner.value) {
  const pipelines = await call('pipelines');
  owner.replaceChildren(...pipelines.map(({name}) => new Option(name, name, false, name === wanted)));
  byId('replayed').textContent = '';
  await list();
}

owner.addEventListener('change', () => location.hash = `dead-letters/${owner.value}`);
byId('refresh').addEventListener('click', () => commit(owner.value).finally(list));
byId('replay').addEventListener('click', replay);
