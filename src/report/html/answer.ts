import type { ClaimReport, Report } from '../../contract/report.js';
import { type LayoutBlock, layOut, type Piece } from '../layout.js';
import { html, type Markup } from '../markup.js';
import { claimText } from '../wording.js';
import { STATUSES, sign, statusesOf } from './view.js';

/** The browser lays out only the runs of blocks that are in sight, which keeps a long answer quick. */
const RUN = 40;

function pieceView(piece: Piece, { claims }: Report): Markup {
  if (typeof piece === 'string') return html`<span class="aside">${piece} </span>`;
  const claim = claims[piece] as ClaimReport;
  const statuses = statusesOf(claim);
  const spoken = statuses.map((status) => STATUSES[status].name).join(', ');
  // The word joiner keeps the signs on the line of the claim's last word.
  return html`
    <a class="claim ${claim.verdict}" href="#claim-${piece + 1}" data-status="${statuses.join(' ')}">
      <span>${claimText(claim)}</span>
      <span class="signs" data-number="${piece + 1}">&#8288;${statuses.map(sign)}</span><span class="spoken"> ${spoken}</span>${' '}
    </a>`;
}

function blockView({ kind, pieces }: LayoutBlock, report: Report): Markup {
  if (kind === 'code')
    return html`<pre class="block aside">${`${pieces[0]}`.replace(/^(`{3,}|~{3,}).*\n|\n\s*(`{3,}|~{3,})$/g, '')}</pre>`;
  const content = pieces.map((piece) => pieceView(piece, report));
  return kind === 'heading'
    ? html`<h3 class="block" dir="auto">${content}</h3>`
    : html`<p class="block ${kind}" dir="auto">${content}</p>`;
}

/** The answer, each claim a link to its evidence. */
export function answerView(report: Report, answer?: string): Markup {
  const blocks = layOut(report, answer);
  const runs = Array.from({ length: Math.ceil(blocks.length / RUN) }, (_, run) =>
    blocks.slice(run * RUN, (run + 1) * RUN),
  );
  return html`
    <section class="answer" aria-labelledby="answer-heading">
      <h2 id="answer-heading">${answer ? 'Answer' : 'Claims'}<span class="showing" role="status"></span></h2>
      <p class="hint">Choose a claim to see its evidence.</p>
      ${runs.map((run) => html`<div class="run">${run.map((block) => blockView(block, report))}</div>`)}
      <p class="empty" hidden>No claim matches.</p>
    </section>`;
}
