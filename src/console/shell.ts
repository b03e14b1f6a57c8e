import { html } from '../report/markup.js';
import { to } from './views/parts.js';

const PLACES = { ask: 'Ask', verify: 'Verify', tasks: 'Tasks', sources: 'Sources', agents: 'Agents' };

/** The one page. It holds no data: the browser fetches each view with the caller's credentials. */
export const SHELL = html`<!doctype html>
  <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>citewire</title>
      <link rel="icon" href="icon.svg">
      <link rel="stylesheet" href="style.css">
      <script type="module" src="scripts/console/browser/main.js"></script>
    </head>
    <body>
      <header class="masthead">
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M7 4H3v16h4M17 4h4v16h-4M8 12.5l3 3 5-7"/></svg>
        <b>citewire</b><span>Console</span>
        <nav aria-label="Console">${Object.entries(PLACES).map(([view, name]) => html`<a href="${to(view)}" data-view="${view}">${name}</a>`)}</nav>
      </header>
      <main><p class="notice" role="alert"></p><div id="view"></div><noscript>The console needs JavaScript.</noscript></main>
      <footer>A match shows that the words are in the source, and the judge that they bear on the claim. Neither makes the claim true.</footer>
      <template id="sign-in">
        <div class="narrow">
          <h1 tabindex="-1">Sign in</h1>
          <p class="lead">Give an API key or a bearer token. It is kept in this tab only.</p>
          <form class="ask" data-sign-in>
            <input name="key" type="password" required autocomplete="off" aria-label="API key or token">
            <button class="primary">Sign in</button>
          </form>
        </div>
      </template>
    </body>
  </html>`.toString();

export const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#2450c4" stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round"><path d="M7 4H3v16h4M17 4h4v16h-4M8 12.5l3 3 5-7"/></svg>';
