import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { html, Markup } from '../markup.js';
import { reportView } from './report.js';
import { STYLE } from './style.js';
import type { ReportView } from './view.js';

/** The compiled module imports nothing, so it can stand in the page as it is. */
function script(): string {
  const module = readFileSync(createRequire(import.meta.url).resolve('#dist/report/html/enhance.js'), 'utf8');
  // A browser hashes a script after it has normalised the line ends.
  return `${module.replaceAll('\r\n', '\n')}enhance(document.querySelector('.report'));`;
}

const allow = (inline: string) => `'sha256-${createHash('sha256').update(inline).digest('base64')}'`;

/** One HTML file that loads nothing. Its policy lets no script or style run but its own. */
export function renderHtmlReport(view: ReportView): string {
  const code = script();
  const policy = `default-src 'none'; script-src ${allow(code)}; style-src ${allow(STYLE)}; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <meta http-equiv="x-dns-prefetch-control" content="off">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta name="referrer" content="no-referrer">
        <title>${view.title ? `${view.title} · citewire` : 'Citation report · citewire'}</title>
        <style>${new Markup(STYLE)}</style>
      </head>
      <body>
        <header class="masthead">
          <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M7 4H3v16h4M17 4h4v16h-4M8 12.5l3 3 5-7"/></svg>
          <b>citewire</b>${view.title && html`<span>Citation report</span>`}
        </header>
        <main>${reportView(view)}</main>
        <footer>A match shows that the words are in the source, and the judge that they bear on the claim. Neither makes the claim true.</footer>
        <script type="module">${new Markup(code)}</script>
      </body>
    </html>`.toString();
}
