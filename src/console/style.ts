import { STYLE } from '../report/html/style.js';

/** The report's style sheet, and what the console adds to it. */
export const CONSOLE_STYLE = `${STYLE}
[hidden] { display: none !important; }
h1:focus-visible { outline: none; }
.masthead { flex-wrap: wrap; }
.masthead nav { display: flex; flex-wrap: wrap; gap: 0.15rem; margin-left: auto; }
.masthead nav a { padding: 0.45rem 0.7rem; border-radius: 0.5rem; color: var(--soft); font-size: 0.875rem; text-decoration: none; }
.masthead nav a:hover { color: var(--ink); }
.masthead nav [aria-current="page"] { background: var(--paper); box-shadow: 0 0 0 1px var(--line); color: var(--ink); font-weight: 600; }
main { min-height: 70vh; }
main[aria-busy="true"] { cursor: progress; }
#view > h2 { margin: 1.5rem 0 0.6rem; }
.lead { margin: 0.4rem 0 1.25rem; color: var(--soft); font-size: 1.05rem; }
.narrow { max-width: 46rem; margin: clamp(1rem, 12vh, 7rem) auto 0; }
select, textarea { min-height: 2.125rem; padding: 0 0.6rem; border: 1px solid var(--line); border-radius: 0.5rem; background: var(--paper); color: inherit; font: inherit; }
.primary { border-color: var(--link); background: var(--link); color: var(--paper); font-weight: 600; }
button:disabled { opacity: 0.6; cursor: progress; }
.ask, .search { display: flex; gap: 0.5rem; }
.ask input, .search input { flex: 1 1 14rem; min-width: 0; }
.ask input, .ask button, .paste button { min-height: 3rem; padding: 0 1.1rem; border-radius: 0.75rem; font-size: 1rem; }
.ask.next { margin-top: 2rem; }
.paste textarea { display: block; width: 100%; margin-bottom: 0.75rem; padding: 1rem; border-radius: 0.75rem; font: 0.9rem/1.6 var(--mono); resize: vertical; }
.search { flex-wrap: wrap; margin-bottom: 1rem; }
.progress ol { margin: 1.5rem 0 0; padding: 0; list-style: none; color: var(--soft); }
.progress li { padding: 0.2rem 0; }
.progress li::before { content: ""; display: inline-block; width: 0.5rem; height: 0.5rem; margin-right: 0.7rem; border-radius: 50%; background: var(--green); }
.progress li:last-child { color: var(--ink); }
.progress li:last-child::before { background: var(--link); }
@media (prefers-reduced-motion: no-preference) { .progress li:last-child::before { animation: pulse 1s infinite alternate; } }
@keyframes pulse { to { opacity: 0.25; } }
.said { margin-top: 1rem; font: 1.06rem/1.7 var(--serif); white-space: pre-wrap; }
.panel.said, .artifact, .nothing { margin-top: 1rem; padding: 1.25rem 1.5rem; }
.artifact .said { margin: 0; }
.artifact pre { margin-top: 0.75rem; font: 0.8rem/1.5 var(--mono); white-space: pre-wrap; }
.nothing { padding-block: 3rem; color: var(--soft); text-align: center; }
.notice { max-width: 46rem; margin: 0 auto 1rem; padding: 0.7rem 1rem; border-radius: 0.5rem; background: var(--red-tint); color: var(--red); }
.notice:empty { display: none; }
.tag { display: inline-block; padding: 0.1rem 0.55rem; border-radius: 1rem; background: var(--grey-tint); color: var(--soft); font-size: 0.78rem; }
.tag.completed { background: var(--green-tint); color: var(--green); }
.tag.working, .tag.submitted { background: var(--blue-tint); color: var(--blue); }
.tag.input_required, .tag.auth_required { background: var(--amber-tint); color: var(--amber); }
.tag.failed, .tag.rejected { background: var(--red-tint); color: var(--red); }
.rows li { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 1.25rem; padding: 0.8rem 1.25rem; color: var(--soft); }
.rows li + li { border-top: 1px solid var(--line); }
.rows .main { flex: 1 1 20rem; min-width: 0; }
.rows a { color: var(--ink); font-size: 0.95rem; font-weight: 500; text-decoration: none; }
.rows a:hover { color: var(--link); text-decoration: underline; }
.rows time { font-size: 0.78rem; }
.cited-claim + .cited-claim { margin-top: 0.4rem; }
.count { position: relative; display: inline-flex; align-items: center; gap: 0.3rem; margin-right: 0.7rem; font-variant-numeric: tabular-nums; }
.more { margin-top: 1rem; text-align: center; }
.about, .about p { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 0.75rem; color: var(--soft); }
.about { justify-content: space-between; margin-bottom: 0.75rem; }
.about button { color: var(--ink); }
.recheck { margin: 1rem 0 1.5rem; }
.recheck h2 { margin-bottom: 0.6rem; }
.cards-grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1rem; }
.cards-grid li { display: flex; flex-direction: column; gap: 0.6rem; padding: 1.25rem 1.5rem; }
.cards-grid h3 { font-size: 1rem; font-weight: 600; }
.cards-grid p { color: var(--soft); }
.links { display: flex; flex-wrap: wrap; gap: 0.4rem 1rem; margin-top: auto; }
@media (min-width: 56rem) {
  .rows.tasks li { display: grid; grid-template-columns: minmax(0, 1fr) 8rem 11.5rem 9.5rem; }
  .rows.tasks time { text-align: right; }
}
@media (max-width: 40rem) { .masthead nav { width: 100%; margin: 0.25rem 0 0; justify-content: space-between; } .masthead nav a { padding-inline: 0.55rem; } }
@media print { .masthead nav, .about button, .ask { display: none; } }
`;
