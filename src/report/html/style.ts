import { BASE_STYLE } from './style-base.js';

const REPORT = `
.summary { margin: 0.5rem 0 0.75rem; }
.summary p { color: var(--soft); font-size: 1.05rem; }
.shares { display: block; width: 100%; height: 0.5rem; margin-top: 1rem; border-radius: 0.25rem; }

.shares .verified { fill: #2f9e63; }
.shares .quoted { fill: #4a90d9; }
.shares .unverified { fill: var(--gold); }
.shares .rejected { fill: #dc4a3f; }
.filters, .filters div { display: flex; flex-wrap: wrap; gap: 0.5rem; }
.filters { grid-column: 1 / -1; justify-content: space-between; padding: 0.75rem 0; background: var(--page); }
.filters button { display: inline-flex; align-items: center; gap: 0.4rem; }
.filters button b { color: var(--soft); font-variant-numeric: tabular-nums; }
.filters [aria-pressed="true"] { border-color: var(--ink); box-shadow: inset 0 0 0 1px var(--ink); font-weight: 600; }
.filters input { flex: 0 1 17rem; min-width: 0; }

.answer { padding: 1.25rem clamp(1rem, 2.5vw, 2rem) 1.75rem; }
.hint { margin-top: 0.2rem; color: var(--soft); font-size: 0.78rem; }
.showing { float: right; font-weight: 400; letter-spacing: 0; text-transform: none; }
.block { position: relative; margin-top: 1rem; font: 1.06rem/1.85 var(--serif); }
h3.block { margin-top: 1.5rem; font: 600 1.1rem/1.6 var(--sans); }
h3.block + .block, .item + .item { margin-top: 0.45rem; }
.item { padding-inline-start: 1.25rem; }
.item::before { content: "•"; position: absolute; inset-inline-start: 0.2rem; color: var(--soft); }
.quote { padding-inline-start: 1rem; border-inline-start: 3px solid var(--line); }
pre.block { padding: 0.75rem; border-radius: 0.5rem; background: var(--well); font: 0.8rem/1.5 var(--mono); white-space: pre-wrap; }
p .aside, .empty { color: var(--soft); }
.empty { padding-top: 2rem; text-align: center; }
.claim { border-radius: 0.2rem; color: inherit; text-decoration: none; scroll-margin: 7rem 0 3rem; }
.claim > :first-child { padding: 0.12em 0; text-decoration: underline 1px var(--line); text-underline-offset: 0.28em; }
.claim.unverified > :first-child { text-decoration: underline dotted 2px var(--gold); }
.claim.rejected > :first-child { text-decoration: underline wavy 1px var(--tone); text-decoration-skip-ink: none; }
.claim:hover > :first-child, .claim[aria-current="true"] > :first-child { background: var(--tint); }
.claim[aria-current="true"] .sign:first-of-type { box-shadow: 0 0 0 2px var(--paper), 0 0 0 3.5px var(--tone); }
.signs { margin-inline-end: 0.2rem; white-space: nowrap; }
.signs .sign { margin-inline-start: 0.3rem; vertical-align: 0.14em; }
.signs .sign.quoted { vertical-align: -0.15em; }

.controls { position: sticky; top: 0; display: flex; align-items: center; gap: 0.4rem; padding: 0.7rem 0.75rem 0.2rem 1.5rem; background: var(--paper); }
.controls h2 { flex: 1; line-height: 2.125rem; }
.card { padding: 0.25rem 1.5rem 1.5rem; }
.place { color: var(--soft); font-size: 0.78rem; }
.card h3 { margin-top: 0.25rem; font: 500 1.15rem/1.45 var(--serif); }
.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 0.6rem; margin-top: 0.75rem; color: var(--soft); }
.findings { display: grid; gap: 0.4rem; margin-top: 1rem; }
.findings li, .hops li { display: flex; gap: 0.65rem; }
.findings li { padding: 0.65rem 0.8rem; border-radius: 0.5rem; background: var(--tint); }
.findings .sign, .hops .sign { margin-top: 0.1rem; }
.findings code, .hops code { margin-left: 0.3rem; }
.support { display: flex; align-items: center; gap: 0.75rem; margin-top: 1rem; white-space: nowrap; }
.support svg { flex: 1; width: 0; height: 0.375rem; border-radius: 0.2rem; background: var(--grey-tint); fill: var(--tone); }
.support span { color: var(--soft); }
.support span b { color: var(--ink); font-variant-numeric: tabular-nums; }
.source { margin-top: 1.25rem; padding-top: 1.1rem; border-top: 1px solid var(--line); }
.source h4 { font-size: 0.95rem; font-weight: 600; }
.source small { display: block; color: var(--soft); font-size: 0.78rem; font-weight: 400; }
.source h4 a, .sources b a { text-decoration: none; }
.source h4 a:hover, .sources b a:hover { text-decoration: underline; }
.source h4 a::after { content: " ↗" / ""; font-size: 0.8em; }
.source dl { display: flex; flex-wrap: wrap; gap: 0.5rem 1.75rem; margin-top: 0.9rem; }
figure { margin-top: 0.9rem; }
figcaption, dt { color: var(--soft); font-size: 0.78rem; }
blockquote {
  margin-top: 0.3rem; padding: 0.8rem 1rem; border-radius: 0.5rem; background: var(--well); color: var(--soft);
  font: 0.95rem/1.7 var(--serif); white-space: pre-line;
}
mark { padding: 0.12em 0; background: var(--mark); }
mark, .cited { color: var(--ink); }
del, ins { padding: 0.1em 0.2em; border-radius: 0.2em; font-weight: 700; }
/* Not struck through: the reader must be able to tell an 8 from a 3. */
del { background: var(--red-tint); color: var(--red); text-decoration: underline wavy 1px; text-underline-offset: 0.25em; }
ins { background: var(--green-tint); color: var(--green); text-underline-offset: 0.2em; }
mark, del, ins, .findings li, .badge { print-color-adjust: exact; }

.custody, details { margin-top: 2rem; }
.custody .panel, details .panel { margin-top: 0.6rem; }
summary { width: fit-content; color: var(--soft); cursor: pointer; }
summary h2 { display: inline; margin-left: 0.2rem; }
.graph { overflow-x: auto; padding: 1.5rem; border-radius: 0.75rem; }
.graph > svg { display: block; margin: 0 auto; }
.edge { fill: none; stroke: var(--soft); stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round; }
.edge.tainted { stroke: var(--red); }
.hop rect { fill: var(--well); stroke: var(--line); }
.hop.rejected rect { fill: var(--tint); stroke: var(--tone); stroke-width: 2; }
.hop circle { fill: var(--tone); }
.hop.unverified circle { fill: var(--gold); }
.glyph { fill: var(--paper); font-size: 13px; font-weight: 700; text-anchor: middle; }
.unverified .glyph { fill: var(--on-gold); }
.hop .name { fill: var(--ink); font-size: 14px; font-weight: 600; }
.hop .note { fill: var(--soft); font-size: 12px; }
.hop.rejected .note { fill: var(--tone); font-weight: 600; }
.hops { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr)); gap: 1rem 1.5rem; padding: 1.1rem 1.5rem; border-top: 1px solid var(--line); }
.hops p, details li > p { color: var(--soft); }
.hops .fault { color: var(--red); }
details li { display: grid; align-items: center; gap: 0.1rem 1.5rem; padding: 0.7rem 1.5rem; }
details li + li { border-top: 1px solid var(--line); }
.skipped li div { white-space: pre-wrap; }
.report:not(.enhanced) :is(.controls button, input) { display: none; }
`;

const SCREEN = `
@media screen {
  .out, .filtered .aside, .card { display: none; }
  .enhanced .card.chosen, .report:not(.enhanced) :is(.card:target, .cards:not(:has(:target)) > .chosen) { display: block; }
  .run + .run { content-visibility: auto; contain-intrinsic-size: auto 120rem; margin-inline: -0.5rem; padding-inline: 0.5rem; }
}
@media screen and (min-width: 56rem) {
  .work { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); align-items: start; gap: 0 1.25rem; }
  .answer { align-self: stretch; }
  .filters { position: sticky; top: 0; z-index: 1; }
  .evidence { position: sticky; top: 3.65rem; max-height: calc(100vh - 4.65rem); overflow-y: auto; scroll-margin-top: 3.65rem; }
  .card { scroll-margin-top: 6.75rem; }
  [data-close] { display: none; }
  .sources li { grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) minmax(0, 2fr); }
  .sources li > :last-child { text-align: right; }
  .skipped li { grid-template-columns: 12rem minmax(0, 1fr); }
}
@media screen and (max-width: 55.99rem) {
  .filters input { flex: 1 1 100%; font-size: 1rem; }
  button, input { min-height: 2.5rem; min-width: 2.5rem; }
  .evidence { margin-top: 1rem; }
  .enhanced .evidence {
    position: fixed; inset: auto 0 0; z-index: 2; display: none; height: 64vh; overflow-y: auto; overscroll-behavior: contain;
    border-radius: 1rem 1rem 0 0; box-shadow: 0 -0.5rem 2rem #0004;
  }
  .enhanced .evidence.open:not(.out) { display: block; }
  .report:has(.evidence.open) { padding-bottom: 64vh; }
  .report:has(.evidence.open) .claim { scroll-margin: 1rem 0 66vh; }
  .card, .controls, .hops, .graph, details li { padding-inline: 1rem; }
}
`;

const PRINT = `
@page { margin: 16mm; }
@media print {
  :root { --page: #fff; font-size: 13px; }
  .masthead, main, footer { max-width: none; padding-inline: 0; }
  .filters input, .controls button, .hint, .showing, .empty, .sources, [data-filter=""] { display: none !important; }
  .filters button { padding-left: 0; border: 0; box-shadow: none; }
  .answer, .evidence { margin-top: 1rem; padding: 0; border: 0; }
  .claim[aria-current] > :first-child { background: none; }
  .claim[aria-current] .signs .sign { box-shadow: none; }
  .signs::after { content: attr(data-number); margin-left: 0.2rem; color: var(--soft); font: 0.72rem var(--sans); }
  .controls { position: static; padding: 1rem 0 0; break-after: avoid; }
  .card { margin-top: 0.75rem; padding: 1rem 1.25rem; border: 1px solid var(--line); border-radius: 0.5rem; }
  .card, .custody { break-inside: avoid; }
  .graph > svg { max-width: 100%; height: auto; }
  .skipped:not([open]) { display: none; }
}
`;

/** The whole style sheet of a report. */
export const STYLE = BASE_STYLE + REPORT + SCREEN + PRINT;
