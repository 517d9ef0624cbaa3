export const byId = id => document.getElementById(id);

/** Children that are strings become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat());
  return made;
}

/** Shows a message in an element, and hides the element without one. */
export function say(id, message) {
  byId(id).hidden = !message;
  byId(id).textContent = message;
}

export const count = (number, noun) => `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export function table(label, columns, rows, decorate = name => name) {
  const header = ({name, type}) => element('th', {scope: 'col'}, decorate(name), element('small', {}, type ?? ''));
  const cell = value => value === null
    ? element('td', {className: 'muted'}, 'NULL')
    : element('td', {title: typeof value === 'string' ? value : ''}, value);
  return element('div', {className: 'scroll', tabIndex: 0, role: 'region', ariaLabel: label},
    element('table', {},
      element('thead', {}, element('tr', {}, columns.map(header))),
      element('tbody', {}, rows.map(row => element('tr', {}, row.map(cell))))));
}
