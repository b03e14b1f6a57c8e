import type { CustodyHop, Report } from '../../contract/report.js';
import { html, type Markup } from '../markup.js';
import { findingInWords } from '../wording.js';
import { capitalised, claimLinks, counted, formatDate, sign } from './view.js';

const NODE = { width: 216, height: 68 };
const GAP = { x: 64, y: 20 };
const MARGIN = 4;

interface Placed {
  hop: CustodyHop;
  column: number;
  x: number;
  y: number;
}

/** Each hop stands one column after the last of its parents, and each column is centred. */
function place(hops: CustodyHop[]): { placed: Map<string, Placed>; width: number; height: number } {
  const placed = new Map<string, Placed>();
  const rows: number[] = [];
  for (const hop of hops) {
    const column = hop.parents.reduce((most, id) => Math.max(most, (placed.get(id)?.column ?? -1) + 1), 0);
    const row = rows[column] ?? 0;
    rows[column] = row + 1;
    placed.set(hop.id, {
      hop,
      column,
      x: MARGIN + column * (NODE.width + GAP.x),
      y: MARGIN + row * (NODE.height + GAP.y),
    });
  }
  const tallest = rows.reduce((most, count) => Math.max(most, count), 0);
  for (const each of placed.values()) each.y += ((tallest - (rows[each.column] ?? 0)) * (NODE.height + GAP.y)) / 2;
  const extent = (count: number, size: number, gap: number) => count * (size + gap) - gap + 2 * MARGIN;
  return { placed, width: extent(rows.length, NODE.width, GAP.x), height: extent(tallest, NODE.height, GAP.y) };
}

const standingOf = ({ signed, trusted }: CustodyHop) =>
  signed ? (trusted ? 'Signed, trusted key' : 'Signed, key not trusted') : 'Unsigned';

/** A hop that cannot be held to its word is not shown as sound. */
const statusOf = ({ faults, trusted }: CustodyHop) =>
  faults.length > 0 ? 'rejected' : trusted ? 'verified' : 'unverified';

function clipped(text: string, most: number): string {
  const characters = Array.from(text.slice(0, 4 * most));
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

function nodeView({ hop, x, y }: Placed): Markup {
  const status = statusOf(hop);
  const [fault] = hop.faults;
  const note =
    hop.faults.length > 1
      ? counted(hop.faults.length, 'fault')
      : fault
        ? capitalised(findingInWords(fault).replace(' on the way', ''))
        : standingOf(hop);
  return html`
    <svg class="hop ${status}" x="${x - 2}" y="${y - 2}" width="${NODE.width + 4}" height="${NODE.height + 4}">
      <rect x="2" y="2" width="${NODE.width}" height="${NODE.height}" rx="10"/>
      <circle cx="28" cy="36" r="11"/>
      <text class="glyph" x="28" y="40.5">${{ rejected: '✕', verified: '✓', unverified: '?' }[status]}</text>
      <text class="name" x="50" y="32">${clipped(hop.agent, 20)}</text>
      <text class="note" x="50" y="51">${clipped(note, 26)}</text>
    </svg>`;
}

function edgeView(from: Placed, to: Placed): Markup {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x - 2, to.y + NODE.height / 2];
  const bend = x2 - GAP.x / 2;
  return html`<path class="edge${from.hop.faults.length > 0 && ' tainted'}" d="M${x1} ${y1}H${x2 - GAP.x + 2}C${bend} ${y1} ${bend} ${y2} ${x2 - 8} ${y2}H${x2}m-6 -5l6 5l-6 5"/>`;
}

function hopView(hop: CustodyHop, claims: number[], placed: Map<string, Placed>): Markup {
  const parents = hop.parents.flatMap((id) => placed.get(id)?.hop.agent ?? []);
  const declared = (action: string) => hop.declared?.filter((each) => each.action === action).length ?? 0;
  const facts = [
    standingOf(hop) + (hop.signed_at ? `, ${formatDate(hop.signed_at)}` : ''),
    parents.length > 0 && `Received from ${parents.join(', ')}`,
    declared('unused') > 0 && `Declared ${counted(declared('unused'), 'claim')} unused`,
    declared('revised') > 0 && `Declared ${counted(declared('revised'), 'claim')} revised`,
  ];
  return html`
    <li>
      ${sign(statusOf(hop))}
      <div>
        <b dir="auto">${hop.agent}</b> ${hop.key && html`<code>${clipped(hop.key, 24)}</code>`}
        ${hop.faults.length > 0 && html`<p class="fault">At fault: ${hop.faults.map(findingInWords).join('; ')}.</p>`}
        ${facts.map((fact) => fact && html`<p>${fact}</p>`)}
        ${claims.length > 0 && html`<p>${claims.length === 1 ? 'Claim' : 'Claims'} ${claimLinks(claims)}</p>`}
      </div>
    </li>`;
}

/** The agents that the claims passed through, as a graph and, for those who cannot see it, as a list. */
export function custodyView({ custody, claims }: Report): Markup | undefined {
  if (!custody?.hops.length) return undefined;
  const { placed, width, height } = place(custody.hops);
  const blamed = new Map(custody.hops.map(({ id }) => [id, new Set<number>()]));
  for (const [index, { findings }] of claims.entries())
    for (const { hop_id = '' } of findings) blamed.get(hop_id)?.add(index);
  const nodes = Array.from(placed.values());
  const edges = nodes.flatMap((to) =>
    to.hop.parents.flatMap((id) => placed.get(id) ?? []).map((from) => edgeView(from, to)),
  );
  return html`
    <section class="custody" aria-labelledby="custody-heading">
      <h2 id="custody-heading">Chain of custody</h2>
      <div class="panel">
        <div class="graph" tabindex="0" role="img" aria-label="A graph of ${counted(nodes.length, 'hop')}, which are listed below">
          <svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${edges}${nodes.map(nodeView)}</svg>
        </div>
        <ul class="hops">${custody.hops.map((hop) => hopView(hop, Array.from(blamed.get(hop.id) ?? []), placed))}</ul>
      </div>
    </section>`;
}
