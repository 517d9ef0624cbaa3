import {byId} from './dom.js';

let asking = null;

function askForToken(hint) {
  asking ??= new Promise(resolve => {
    byId('token-hint').textContent = hint;
    byId('sign-in').addEventListener('close', () => {
      sessionStorage.setItem('token', byId('token').value.replace(/[^!-~]/g, ''));
      byId('token').value = '';
      asking = null;
      resolve();
    }, {once: true});
    byId('sign-in').showModal();
  });
  return asking;
}

/** Gets a route, or posts the body to it. A refusal is thrown with the service's own words. */
export async function call(route, body) {
  for (;;) {
    const token = sessionStorage.getItem('token');
    const response = await fetch(`api/v1/${route}`, {
      method: body ? 'POST' : 'GET',
      headers: {'Content-Type': 'application/json', ...token && {Authorization: `Bearer ${token}`}},
      body: JSON.stringify(body),
    }).catch(() => {
      throw new Error('The service does not answer.');
    });
    const reply = await response.json().catch(() => ({detail: `The service answered ${response.status}.`}));
    if (response.ok) {
      return reply;
    } else if (response.status !== 401 && !(response.status === 403 && token)) {
      throw new Error(reply.detail);
    } else if (token === sessionStorage.getItem('token')) {
      await askForToken(token ? 'That is not an admin token.' : 'One of logmill.auth.admin-tokens. It stays in this tab.');
    }
  }
}
