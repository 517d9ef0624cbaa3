import * as deadLetters from './dead-letters.js';
import {byId, say} from './dom.js';
import * as pipelines from './pipelines.js';
import * as playground from './playground.js';

const views = new Map([['pipelines', pipelines], ['playground', playground], ['dead-letters', deadLetters]]);

function route() {
  const [wanted, argument] = location.hash.slice(1).split('/');
  const current = views.has(wanted) ? wanted : 'pipelines';
  for (const name of views.keys()) {
    byId(`view-${name}`).hidden = name !== current;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === current ? 'page' : null;
  }
  say('trouble', '');
  return views.get(current).show(argument);
}

addEventListener('unhandledrejection', event => say('trouble', event.reason.message));
addEventListener('hashchange', route);
route();
