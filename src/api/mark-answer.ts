import type { ClaimReport, Location, Report } from '../contract/report.js';
import { markOf } from '../formats/export/compose.js';
import { escapeMarkdown } from '../formats/export/markdown-text.js';
import { claimText } from '../report/wording.js';
import { firstIndex } from '../text/first-index.js';

export interface MarkOptions {
  /** Text before this offset has been sent already, so a claim in it is marked by a note at the end. */
  sent: number;
  /** The envelopes that the writer declared unused. They leave the text. */
  unused: ReadonlySet<string>;
}

/** The markers that follow a claim. Its mark goes after them. */
const MARKERS = /(?: ?\[\^?\d{1,5}\])*/y;

const isPlaced = (claim: ClaimReport): claim is ClaimReport & { location: Required<Location> } =>
  claim.location?.start !== undefined && claim.location.end !== undefined;

/** Makes every failed or flagged claim visible as such in an answer's text, and keeps the report's offsets true. */
export function markAnswer(
  text: string,
  report: Report,
  { sent, unused }: MarkOptions,
): { text: string; report: Report } {
  const placed = report.claims.filter(isPlaced).sort((a, b) => a.location.start - b.location.start);
  const insertions = new Map<number, string>();
  const visible = new Set<ClaimReport>();
  for (const [index, claim] of placed.entries()) {
    const mark = markOf(claim);
    if (mark === '') continue;
    const { start, end } = claim.location;
    let next = index + 1;
    while (placed[next] && (placed[next]?.location.start as number) < end) next++;
    MARKERS.lastIndex = end;
    const at = end + (MARKERS.exec(text)?.[0].length ?? 0);
    const marked = text.slice(start, placed[next]?.location.start).includes(mark.slice(1, mark.indexOf(':') + 1));
    if (!marked && at < sent) continue;
    visible.add(claim);
    if (!marked && !insertions.get(at)?.includes(mark)) insertions.set(at, (insertions.get(at) ?? '') + mark);
  }

  const points = [...insertions.keys()].sort((a, b) => a - b);
  const shifts = [0];
  let result = '';
  for (const [index, at] of points.entries()) {
    result += text.slice(points[index - 1] ?? 0, at) + insertions.get(at);
    shifts.push(result.length - at);
  }
  result += text.slice(points.at(-1) ?? 0);
  for (const claim of report.claims) {
    const leftOut = !isPlaced(claim) && unused.has(claim.envelope ?? '');
    const mark = visible.has(claim) || leftOut ? '' : markOf(claim);
    if (mark) result += `${result && '\n\n'}${escapeMarkdown(claimText(claim))}${mark}`;
  }
  if (points.length === 0) return { text: result, report };

  const moved = <T extends Location>(place: T): T => {
    const { start, end } = place;
    if (start === undefined || end === undefined) return place;
    const shift = shifts[firstIndex(points, (point) => point > start)] as number;
    return { ...place, start: start + shift, end: end + shift };
  };
  const claims = report.claims.map((claim) => (claim.location ? { ...claim, location: moved(claim.location) } : claim));
  return { text: result, report: { ...report, claims, ...(report.skipped && { skipped: report.skipped.map(moved) }) } };
}
