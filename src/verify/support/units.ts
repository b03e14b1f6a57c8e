import type { Capture, Region, Span } from '../../contract/capture.js';
import { markdownRegions } from '../../contract/markdown-regions.js';
import { plainText } from '../../text/markup.js';
import { regionsAt } from '../../text/regions.js';
import { splitSentences } from '../../text/sentences.js';

/** The least that can be evidence: a sentence, a heading or a table row. */
export interface Unit extends Span {
  /** Its words without markup; for a table row, its reading. */
  text: string;
  isRow?: boolean;
  isHeading?: boolean;
  /** Set on the pieces of a sentence too long to read at once: whether more of it stands before, and after. */
  cut?: { before: boolean; after: boolean };
}

type Text = Pick<Capture, 'text' | 'regions'>;

/** Text with no full stops is cut to this many characters, so that the model can read some of it. */
const LONGEST_UNIT = 900;
/** A shorter interruption is a page number or a footnote mark. */
const SHORTEST_ASIDE = 20;
const FENCE = /^(?:```|~~~)[^`]{0,80}$/;
const STRUCK_OUT = /~~(?=[^\s~])[^~]{1,2000}(?<=\S)~~|<(del|s|strike)>[^<]{1,2000}<\/\1>/g;

const structures = new WeakMap<Text, Region[]>();

/** A capture's regions, with those of Markdown where its reader gave no headings or tables. */
export function regionsOf(source: Text): Region[] {
  const given = source.regions ?? [];
  const regions =
    structures.get(source) ??
    (given.some(({ kind }) => kind === 'heading' || kind === 'table_row')
      ? given
      : [...given, ...markdownRegions(source.text)]);
  structures.set(source, regions);
  return regions;
}

/** Overwrites ranges of a text that starts at `offset`, keeping its length. */
function overwrite(text: string, offset: number, spans: Span[], filler: string): string {
  let result = '';
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(result.length, span.start - offset);
    const end = Math.min(text.length, span.end - offset);
    if (end > start) result += text.slice(result.length, start) + filler.repeat(end - start);
  }
  return result + text.slice(result.length);
}

function* piecesOf(text: string, { start, end }: Span): Generator<Span & Pick<Unit, 'cut'>> {
  if (text.slice(start, end).replace(/\s+/g, ' ').length <= LONGEST_UNIT) return yield { start, end };
  for (let from = start; from < end;) {
    const half = from + LONGEST_UNIT / 3;
    const pause = text.slice(half, half + LONGEST_UNIT / 3).search(/[\n;]|,\s/);
    const to =
      end - from <= LONGEST_UNIT * 0.7
        ? end
        : half + 1 + (pause >= 0 ? pause : text.slice(half, half + 50).search(/\s/));
    yield { start: from, end: to, cut: { before: from > start, after: to < end } };
    from = to;
  }
}

/**
 * The units of a text, or of a range of it, in order. Hidden text is left out unless `quote` reaches into it, and so
 * are words that are struck out, and page furniture in the middle of a sentence.
 */
export function unitsOf(source: Text, range: Span = { start: 0, end: source.text.length }, quote?: Span): Unit[] {
  const regions = regionsOf(source);
  const isQuoted = ({ start, end }: Span) =>
    quote !== undefined && start < quote.end && end > quote.start && (start <= quote.start || end >= quote.end);
  const hidden = regionsAt(regions, 'outside_main', range).filter(
    (region) => region.reason === 'hidden' && !isQuoted(region),
  );
  const isShown = ({ start, end }: Span) =>
    !regionsAt(hidden, 'outside_main', { start, end }).some((region) => region.start <= start && region.end >= end);
  const rows = regionsAt(regions, 'table_row', range).filter(isShown);
  const headings = regionsAt(regions, 'heading', range).filter(isShown);
  const asides = regionsAt(regions, 'interruption', range).filter(isShown);

  const shown = overwrite(source.text.slice(range.start, range.end), range.start, hidden, ' ').replace(
    STRUCK_OUT,
    (struck) => ' '.repeat(struck.length),
  );
  const prose = overwrite(shown, range.start, [...rows, ...headings], '\n');
  const running = overwrite(prose, range.start, asides, ' ');
  const sentences = (text: string, from?: number, to?: number): Unit[] =>
    splitSentences(text, from, to)
      .flatMap((sentence) => [...piecesOf(text, sentence)])
      .map(({ start, end, cut }) => ({
        start: start + range.start,
        end: end + range.start,
        text: plainText(text.slice(start, end)),
        cut,
      }));
  const local = (offset: number) => Math.max(0, offset - range.start);

  return [
    ...sentences(running),
    ...asides
      .filter(({ start, end }) => end - start >= SHORTEST_ASIDE)
      .flatMap(({ start, end }) => sentences(prose, local(start), local(end))),
    ...headings.map(({ start, end }) => ({
      start,
      end,
      text: plainText(shown.slice(local(start), local(end))),
      isHeading: true,
    })),
    ...rows.map(({ start, end, reading }) => ({
      start,
      end,
      text: plainText(reading.replace(STRUCK_OUT, '')),
      isRow: true,
    })),
  ]
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !FENCE.test(text))
    .sort((a, b) => a.start - b.start);
}

/** How far back a heading still governs a passage. */
const HEADING_REACH = 20_000;

/** The visible headings of the sections that an offset lies in, the outermost first. */
export function headingsAbove(source: Text, offset: number): string[] {
  const regions = regionsOf(source);
  const path: string[] = [];
  let level = Number.POSITIVE_INFINITY;
  for (const heading of regionsAt(regions, 'heading', { start: offset - HEADING_REACH, end: offset }).toReversed()) {
    if (heading.level >= level) continue;
    if (regionsAt(regions, 'outside_main', heading).some(({ reason }) => reason !== 'comment')) continue;
    level = heading.level;
    path.unshift(plainText(source.text.slice(heading.start, Math.min(heading.end, heading.start + 200))));
  }
  return path;
}
