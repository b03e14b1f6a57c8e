import type { ClaimReport, Finding, SourceReport, Support } from '../../contract/report.js';
import { hostOf } from '../../contract/url.js';
import { passageLink } from '../links.js';
import { html, type Markup } from '../markup.js';
import { claimText, findingInWords, placeOf } from '../wording.js';
import { passageView } from './passage.js';
import {
  badge,
  capitalised,
  formatCount,
  formatDate,
  needsAttention,
  type ReportView,
  STATUSES,
  sign,
  statusesOf,
} from './view.js';

/** What the cards of one report share. */
export interface Shelf {
  /** The text of each capture, by its digest. */
  texts: Map<string, string>;
  showUrl: (url: string) => string;
  total: number;
}

const SUPPORT = { supported: 'Supported', unsupported: 'Not supported', contradicted: 'Contradicted' };

/** A source's title, as a link only if its address is http or https. */
export function sourceTitle(source: SourceReport, link: string | undefined, showUrl: Shelf['showUrl']): Markup {
  const title = source.title || hostOf(source.url) || showUrl(source.url) || 'Unnamed source';
  return link
    ? html`<a href="${link}" target="_blank" rel="noopener noreferrer" dir="auto">${title}</a>`
    : html`<span dir="auto">${title}</span>`;
}

function sourceView(source: SourceReport, number: number | undefined, { texts, showUrl }: Shelf): Markup {
  const { publisher, source_type, publication_date, retrieved_at, url, capture = '' } = source;
  const facts = {
    Publisher: publisher && publisher !== 'unknown' ? publisher : 'Unknown',
    Type: source_type ? capitalised(source_type) : 'Not stated',
    Published: publication_date ? formatDate(publication_date) : 'No date',
    Retrieved: retrieved_at ? formatDate(retrieved_at) : 'No date',
  };
  const isKnown = capture || publisher || source_type || publication_date || retrieved_at;
  return html`
    <div class="source">
      <h4>${number && html`<small>Source ${number}</small>`}${sourceTitle(source, passageLink(source), showUrl)}</h4>
      <p class="url">${showUrl(url)}</p>
      ${passageView(source, texts.get(capture))}
      ${isKnown && html`<dl>${Object.entries(facts).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`}
    </div>`;
}

function findingView({ code, effect, message, source, hop }: Finding, sources: number): Markup {
  const about = [source !== undefined && sources > 1 && `source ${source + 1}`, hop && `at ${hop}`]
    .filter(Boolean)
    .join(', ');
  return html`
    <li class="${effect}">
      ${sign(effect)}
      <div><b>${capitalised(findingInWords(code))}${about && ` (${about})`}</b> <code>${code}</code><p>${message}</p></div>
    </li>`;
}

function supportView({ label, score }: Support): Markup {
  // Rounded down, so that doubt is never shown as certainty.
  const percent = Math.floor(score * 100 + 1e-9);
  return html`
    <p class="support ${label}">
      <b>${SUPPORT[label]}</b><svg aria-hidden="true"><rect width="${percent}%" height="100%"/></svg>
      <span>Support score <b>${(percent / 100).toFixed(2)}</b></span>
    </p>`;
}

/** All that was found about one claim. */
export function claimCard(claim: ClaimReport, index: number, shelf: Shelf, isChosen = false): Markup {
  const { exception, findings, sources, support } = claim;
  const place = [`Claim ${formatCount(index + 1)} of ${formatCount(shelf.total)}`, placeOf(claim)]
    .filter(Boolean)
    .join(' · ');
  return html`
    <article class="card${isChosen && ' chosen'}" id="claim-${index + 1}">
      <p class="place">${place}</p>
      <h3 dir="auto">${claimText(claim)}</h3>
      <p class="verdict">${statusesOf(claim).map(badge)}<span>${STATUSES[claim.verdict].meaning}</span></p>
      ${
        (exception || findings.length > 0) &&
        html`<ul class="findings">
          ${findings.map((finding) => findingView(finding, sources.length))}
          ${exception && html`<li class="accepted">${sign('accepted')}<div><b>Accepted${exception.by && ` by ${exception.by}`}</b><p>${exception.reason}</p></div></li>`}
        </ul>`
      }
      ${support && supportView(support)}
      ${sources.map((source, at) => sourceView(source, sources.length > 1 ? at + 1 : undefined, shelf))}
    </article>`;
}

/** A card for each claim. The page shows one at a time, starting with the gravest; print shows them all. */
export function evidenceView({ report: { claims }, captures = [], showUrl = (url) => url }: ReportView): Markup {
  const shelf = {
    texts: new Map(Array.from(captures, ({ sha256, text }) => [sha256, text])),
    showUrl,
    total: claims.length,
  };
  const rejected = claims.findIndex((claim) => claim.verdict === 'rejected' && !claim.exception);
  const chosen = rejected >= 0 ? rejected : Math.max(0, claims.findIndex(needsAttention));
  return html`
    <section class="evidence" aria-labelledby="evidence-heading" tabindex="0">
      <div class="controls">
        <h2 id="evidence-heading">Evidence</h2>
        <button type="button" data-step="-1" aria-label="Previous claim">←</button>
        <button type="button" data-step="1" aria-label="Next claim">→</button>
        <button type="button" data-close>Close</button>
      </div>
      <div class="cards">${claims.map((claim, index) => claimCard(claim, index, shelf, index === chosen))}</div>
    </section>`;
}
