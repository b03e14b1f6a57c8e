import { html, type Markup } from '../markup.js';
import { answerView } from './answer.js';
import { skippedView, sourcesView } from './appendix.js';
import { custodyView } from './custody.js';
import { evidenceView } from './evidence.js';
import { filtersView, summaryView } from './summary.js';
import type { ReportView } from './view.js';

/** A whole report, to set in a page that has `STYLE`. It reads without scripts; `enhance` adds filters and keys. */
export function reportView(view: ReportView): Markup {
  const { report, answer, title } = view;
  return html`
    <div class="report">
      <h1 dir="auto">${title || 'Citation report'}</h1>
      ${summaryView(report)}
      ${report.claims.length > 0 && html`<div class="work">${filtersView(report)}${answerView(report, answer)}${evidenceView(view)}</div>`}
      ${custodyView(report)}${sourcesView(view)}${skippedView(report)}
    </div>`;
}
