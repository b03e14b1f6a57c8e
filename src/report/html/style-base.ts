/** Colours, type and the small parts that every page shares. A status class sets `--tone` and `--tint` for what it holds. */
export const BASE_STYLE = `
:root {
  color-scheme: light;
  --page: #f6f6f3; --paper: #fff; --well: #f7f7f4; --ink: #1a1d21; --soft: #585f69; --line: #e1e2dd; --link: #2450c4;
  --green: #15703f; --green-tint: #e5f4ea; --blue: #1c62a8; --blue-tint: #e6f0fb; --amber: #855400; --amber-tint: #fdf1d5;
  --red: #b3261e; --red-tint: #fde9e7; --violet: #6b3fbf; --violet-tint: #f0eafc; --grey-tint: #ecedee; --mark: #fff1ae;
  --gold: #eeb034; --on-gold: #33230a;
  --sans: Inter, system-ui, -apple-system, "Segoe UI", sans-serif;
  --serif: Charter, "Iowan Old Style", "Sitka Text", Georgia, "Noto Serif", serif;
  --mono: ui-monospace, "SF Mono", Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --page: #111316; --paper: #1a1d21; --well: #22262b; --ink: #e9ebee; --soft: #a6adb7; --line: #31363d; --link: #93b4ff;
    --green: #6fd39a; --green-tint: #173024; --blue: #86bdf5; --blue-tint: #172a3e; --amber: #f0be5c; --amber-tint: #372b12;
    --red: #ff968c; --red-tint: #41201e; --violet: #c3a9fa; --violet-tint: #2c2442; --grey-tint: #2b3036; --mark: #4b4219;
  }
}
.verified, .supported { --tone: var(--green); --tint: var(--green-tint); }
.quoted { --tone: var(--blue); --tint: var(--blue-tint); }
.unverified, .unsupported { --tone: var(--amber); --tint: var(--amber-tint); }
.rejected, .contradicted { --tone: var(--red); --tint: var(--red-tint); }
.flagged { --tone: var(--violet); --tint: var(--violet-tint); }
.accepted { --tone: var(--soft); --tint: var(--grey-tint); }

*, ::before, ::after { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 0.875rem/1.5 var(--sans); overflow-wrap: anywhere; }
h1, h2, h3, h4, p, ul, dl, dd, figure, blockquote, pre { margin: 0; padding: 0; }
ul { list-style: none; }
b { font-weight: 600; }
a { color: var(--link); text-underline-offset: 0.15em; }
code { font: 0.72rem var(--mono); color: var(--soft); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
button, input {
  min-height: 2.125rem; padding: 0 0.75rem; border: 1px solid var(--line); border-radius: 0.5rem;
  background: var(--paper); color: inherit; font: inherit;
}
button { cursor: pointer; white-space: nowrap; }
button:hover { border-color: var(--soft); }
::placeholder { color: var(--soft); opacity: 1; }
h1 { font: 600 clamp(1.4rem, 1.1rem + 1.3vw, 2rem)/1.2 var(--sans); letter-spacing: -0.02em; }
h2 { font-size: 0.72rem; font-weight: 600; letter-spacing: 0.07em; text-transform: uppercase; color: var(--soft); }

.masthead, main, footer { max-width: 82rem; margin: 0 auto; padding: 0 clamp(1rem, 3vw, 2.5rem); }
.masthead { display: flex; align-items: center; gap: 0.5rem; padding-block: 1.25rem; font-size: 0.95rem; }
.masthead svg { width: 1.4rem; fill: none; stroke: var(--link); stroke-width: 2.4; stroke-linecap: round; stroke-linejoin: round; }
.masthead span { margin-left: 0.25rem; padding-left: 0.75rem; border-left: 1px solid var(--line); color: var(--soft); }
footer { padding-block: 2.5rem; color: var(--soft); font-size: 0.8rem; }
.panel, .answer, .evidence { border: 1px solid var(--line); border-radius: 0.75rem; background: var(--paper); }

.sign {
  display: inline-block; flex: none; width: 1.1rem; height: 1.1rem; border-radius: 50%; background: var(--tone); color: var(--paper);
  font: 700 0.68rem/1.1rem var(--sans); text-align: center; print-color-adjust: exact; user-select: none;
}
.sign.unverified { background: var(--gold); color: var(--on-gold); }
.sign.rejected { border-radius: 0.25rem; }
.sign.quoted { font: 700 1.15rem/1.6rem Georgia, var(--serif); overflow: hidden; }
.badge {
  display: inline-flex; align-items: center; gap: 0.35rem; padding: 0.2rem 0.65rem 0.2rem 0.35rem; border-radius: 1rem;
  background: var(--tint); color: var(--tone); font-weight: 600; white-space: nowrap;
}
.number {
  display: inline-block; min-width: 1.6rem; margin-block: 0.1rem; padding: 0 0.35rem; border: 1px solid var(--line); border-radius: 0.4rem;
  background: var(--paper); font-size: 0.78rem; line-height: 1.5rem; text-align: center; text-decoration: none;
}
.number:hover { border-color: var(--link); }
.url { color: var(--soft); font-size: 0.78rem; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; user-select: none; }
`;
