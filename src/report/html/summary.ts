import type { Report } from '../../contract/report.js';
import { html, type Markup } from '../markup.js';
import { counted, formatCount, needsAttention, STATUSES, type Status, sign, statusesOf } from './view.js';

const VERDICTS = ['verified', 'quoted', 'unverified', 'rejected'] as const;

function countsOf({ claims }: Report): Record<Status, number> {
  const counts = { verified: 0, quoted: 0, unverified: 0, rejected: 0, flagged: 0, accepted: 0 };
  for (const claim of claims) for (const status of statusesOf(claim)) counts[status]++;
  return counts;
}

function headline({ claims }: Report, counts: Record<Status, number>): string {
  const total = counted(claims.length, 'claim');
  const open = claims.filter(needsAttention).length;
  const all = claims.length === 1 ? 'The claim is' : `All ${total} are`;
  if (claims.length === 0) return 'No claims were found, so nothing was checked.';
  if (open > 0) return `${formatCount(open)} of ${total} ${open === 1 ? 'needs' : 'need'} attention.`;
  if (counts.verified === claims.length) return `${all} verified.`;
  if (counts.quoted === claims.length) return `${all} quoted correctly. Support was not judged.`;
  return `Nothing needs attention in ${total}${counts.accepted > 0 ? `, with ${formatCount(counts.accepted)} accepted on review` : ''}.`;
}

/** The outcome in one sentence, over a bar of the verdicts' shares. */
export function summaryView(report: Report): Markup {
  const counts = countsOf(report);
  let offset = 0;
  const shares = VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) => {
    const share = (100 * counts[verdict]) / report.claims.length;
    offset += share;
    return html`<rect class="${verdict}" x="${(offset - share).toFixed(2)}%" width="${share.toFixed(2)}%" height="100%"/>`;
  });
  return html`<div class="summary"><p>${headline(report, counts)}</p><svg class="shares" aria-hidden="true">${shares}</svg></div>`;
}

/** The count of each status. With scripts, each is a filter. */
export function filtersView(report: Report): Markup {
  const counts = countsOf(report);
  const shown = (Object.keys(STATUSES) as Status[]).filter((status) => counts[status] > 0);
  return html`
    <div class="filters">
      <div role="group" aria-label="Filter by verdict">
        <button type="button" data-filter="" aria-pressed="true">All <b>${formatCount(report.claims.length)}</b></button>
        ${shown.map(
          (status) => html`
            <button type="button" data-filter="${status}" aria-pressed="false">
              ${sign(status)}${STATUSES[status].name} <b>${formatCount(counts[status])}</b>
            </button>`,
        )}
      </div>
      <input type="search" placeholder="Search claims and sources" aria-label="Search claims and sources">
    </div>`;
}
