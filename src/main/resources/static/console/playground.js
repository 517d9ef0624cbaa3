import {call} from './api.js';
import {byId, count, element, say, table} from './dom.js';

const PATTERN = /(?<=^[^#\n]*\bpattern:\s*)'(?:[^'\n]|'')*'/m;
const [lines, yaml, pattern, preset] = ['lines', 'yaml', 'pattern', 'preset'].map(byId);
/** The keys of an opened pipeline that the playground does not run. */
let rest = '';
let latest = 0;
let timer;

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
    line.message ? element('p', {}, `Line ${line.line}, ${line.reason}: ${line.message}`) : [])));
  byId('typed').replaceChildren(
    table('Rows', result.columns, result.rows, name => hues.has(name) ? mark(hues, name, name) : name),
    result.left_out.length ? element('p', {className: 'muted'}, `Not computed here: ${result.left_out.join(', ')}`) : '');
}

async function tryOut() {
  const turn = ++latest;
  const result = await call('playground/parse', {pipeline: yaml.value, lines: lines.value}).catch(error => error);
  if (turn === latest) {
    const failed = result instanceof Error;
    say('mistake', failed ? result.message : '');
    byId('trial').classList.toggle('stale', failed);
    if (!failed) {
      render(result);
    }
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

function usePattern() {
  const quoted = `'${pattern.value.replaceAll("'", "''")}'`;
  yaml.value = PATTERN.test(yaml.value)
    ? yaml.value.replace(PATTERN, () => quoted)
    : `parser:\n  type: ${pattern.value.includes('%{') ? 'grok' : 'regex'}\n  pattern: ${quoted}\n`;
  changed();
}

async function copy() {
  const file = Object.assign(byId('file'), {value: `${yaml.value.trimEnd()}\n${rest}`, hidden: false});
  // Browsers offer the clipboard only over HTTPS and on localhost.
  const isCopied = await navigator.clipboard?.writeText(file.value).then(() => true, () => false);
  file.select();
  byId('copied').textContent = `${isCopied ? 'Copied' : 'Copy the selected text'}. Save it in the pipelines folder, and it applies at once.`;
}

/** Starts from a running pipeline and some of its records. */
export async function open(pipeline, records) {
  const file = await call(`pipelines/${pipeline}/file`);
  rest = file.rest;
  lines.value = records.join('\n');
  setPipeline(file.parsing);
  location.hash = 'playground';
}

export async function show() {
  (lines.value ? pattern : lines).focus();
  if (!yaml.value) {
    setPipeline("parser:\n  type: regex\n  pattern: '(?<first>\\S+) (?<rest>.*)'\n");
  }
  const names = await call('playground/presets');
  preset.replaceChildren(preset.options[0], ...names.map(name => new Option(name)));
}

lines.addEventListener('input', changed);
yaml.addEventListener('input', showPattern);
pattern.addEventListener('input', usePattern);
preset.addEventListener('change', () => {
  const name = preset.value;
  if (name) {
    setPipeline(`parser: {type: preset, name: ${name}}\n`);
    preset.value = name;
  }
});
byId('copy').addEventListener('click', copy);
byId('suggest').addEventListener('click', () => call('playground/suggest', {lines: lines.value})
  .then(reply => setPipeline(reply.pipeline), error => say('mistake', error.message)));
