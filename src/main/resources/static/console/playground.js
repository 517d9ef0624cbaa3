import {call} from './api.js';
import {byId, count, element, say, table} from './dom.js';

const PATTERN = /(?<=^[^#\n]*\bpattern:\s*)'(?:[^'\n]|'')*'/m;
const FIRST_PIPELINE = "parser:\n  type: regex\n  pattern: '(?<first>\\S+) (?<rest>.*)'\n";
const [lines, yaml, pattern, preset] = ['lines', 'yaml', 'pattern', 'preset'].map(byId);
/** The running pipeline that is being edited: its name, and the keys that the playground does not run. */
let opened = null;
/** Its columns go when its parser does, unless it was edited. */
let suggested = '';
let isTrying = false;
let timer;

/** Finds a key at the top of a pipeline, with the lines below it. */
const block = key => new RegExp(`^${key}:.*(?:\\n(?:[ \\t].*|(?=\\n)))*\\n?`, 'im');

function mark(hues, name, ...children) {
  const made = element('mark', {title: name}, ...children);
  hues.set(name, hues.get(name) ?? (210 + 67 * hues.size) % 300 + 30);
  made.style.setProperty('--hue', hues.get(name));
  return made;
}

/** Where fields nest, the innermost one shows. */
function highlighted({text, fields, stopped_at: stop}, hues) {
  if (stop !== null) {
    return [text.slice(0, stop), element('mark', {className: 'stop', title: 'The pattern stopped here'}, text.slice(stop) || ' ')];
  }
  const cuts = [...new Set([0, text.length, ...fields.flatMap(field => [field.start, field.end])])].sort((a, b) => a - b);
  const narrowestFirst = fields.toSorted((a, b) => (a.end - a.start) - (b.end - b.start));
  return cuts.slice(1).map((end, index) => {
    const field = narrowestFirst.find(candidate => candidate.start <= cuts[index] && end <= candidate.end);
    return field ? mark(hues, field.name, text.slice(cuts[index], end)) : text.slice(cuts[index], end);
  });
}

function render(result) {
  const hues = new Map();
  const tried = result.lines.filter(line => line.outcome !== 'skipped');
  byId('verdict').textContent = (tried.length ? `${tried.filter(line => line.outcome === 'matched').length} of ${count(tried.length, 'record')} matched` : 'Paste some lines')
    + (result.truncated ? ', and more are not shown' : '');
  byId('marked').replaceChildren(...tried.map(line => element('li', {className: line.outcome},
    element('code', {}, highlighted(line, hues)),
    line.reason ? element('p', {}, `Line ${line.line}, ${line.reason}${line.message ? ': ' + line.message : ''}`) : [])));
  byId('typed').replaceChildren(
    table('Rows', result.columns, result.rows, name => hues.has(name) ? mark(hues, name, name) : name),
    result.left_out.length ? element('p', {className: 'muted'}, `Not computed here: ${result.left_out.join(', ')}`) : '');
}

/** One request at a time: the service would queue them, and only the last one counts. */
async function tryOut() {
  if (isTrying) {
    return;
  }
  const trial = {pipeline: yaml.value, lines: lines.value};
  isTrying = true;
  const result = await call('playground/parse', trial).catch(error => error);
  isTrying = false;
  if (trial.pipeline !== yaml.value || trial.lines !== lines.value) {
    return tryOut();
  }
  const failed = result instanceof Error;
  say('mistake', failed ? result.message : '');
  byId('trial').classList.toggle('stale', failed);
  if (!failed) {
    render(result);
  }
}

function changed() {
  byId('file').hidden = true;
  byId('copied').textContent = '';
  clearTimeout(timer);
  timer = setTimeout(tryOut, 120);
}

function setPipeline(text) {
  yaml.value = text;
  showPattern();
}

function showPattern() {
  pattern.value = yaml.value.match(PATTERN)?.[0].slice(1, -1).replaceAll("''", "'") ?? '';
  preset.value = '';
  changed();
}

function withParser(parser) {
  const kept = yaml.value === suggested ? '' : yaml.value;
  return block('parser').test(kept) ? kept.replace(block('parser'), () => parser) : parser + kept;
}

function usePattern() {
  const quoted = `'${pattern.value.replaceAll("'", "''")}'`;
  yaml.value = PATTERN.test(yaml.value)
    ? yaml.value.replace(PATTERN, () => quoted)
    : withParser(`parser:\n  type: ${pattern.value.includes('%{') ? 'grok' : 'regex'}\n  pattern: ${quoted}\n`);
  changed();
}

async function copy() {
  const file = Object.assign(byId('file'), {value: `${yaml.value.trimEnd()}\n${opened?.rest ?? ''}`, hidden: false});
  // Browsers offer the clipboard only over HTTPS and on localhost.
  const isCopied = await navigator.clipboard?.writeText(file.value).then(() => true, () => false);
  file.select();
  const place = opened ? `over the file of ${opened.name}` : 'in the pipelines folder';
  byId('copied').textContent = `${isCopied ? 'Copied' : 'Copy the selected text'}. Save it ${place}, and it applies at once.`;
}

function setOpened(pipeline) {
  opened = pipeline;
  byId('opened').hidden = !opened;
  byId('editing').textContent = opened ? `Editing ${opened.name}. Its sinks, filter and script are kept, but not tried here.` : '';
}

/** Starts from a running pipeline and some of its records. */
export async function open(pipeline, records) {
  const file = await call(`pipelines/${pipeline}/file`);
  setOpened({name: pipeline, rest: file.rest});
  const isOneRecord = /\bwhole\b/i.test(file.parsing.match(block('framing'))?.[0] ?? '');
  lines.value = isOneRecord ? records[0] ?? '' : records.join('\n');
  setPipeline(file.parsing);
  location.hash = 'playground';
}

export async function show() {
  if (!yaml.value) {
    setPipeline(FIRST_PIPELINE);
  }
  (!lines.value ? lines : pattern.value ? pattern : yaml).focus();
  const names = await call('playground/presets');
  preset.replaceChildren(preset.options[0], ...names.map(name => new Option(name)));
}

lines.addEventListener('input', changed);
yaml.addEventListener('input', showPattern);
pattern.addEventListener('input', usePattern);
preset.addEventListener('change', () => {
  const name = preset.value;
  if (name) {
    setPipeline(withParser(`parser: {type: preset, name: ${name}}\n`));
    preset.value = name;
  }
});
byId('fresh').addEventListener('click', () => {
  setOpened(null);
  setPipeline(FIRST_PIPELINE);
  lines.focus();
});
byId('copy').addEventListener('click', copy);
byId('suggest').addEventListener('click', () => call('playground/suggest', {lines: lines.value})
  .then(reply => setPipeline(suggested = reply.pipeline), error => say('mistake', error.message)));
