import type { Capture, Span } from '../../contract/capture.js';
import { firstIndex } from '../../text/first-index.js';
import { blocksOf } from '../docs/blocks.js';
import { passagesOf } from '../docs/passages.js';
import { termsOf } from '../docs/terms.js';
import { type Statement, statementsOf } from './statements.js';

/** Text that a search turned up. Without a span, anything in the capture may bear on the question. */
export interface Retrieved {
  capture: Capture;
  span?: Span;
}

/** The statements of one retrieved passage. */
export interface Setting {
  statements: Statement[];
  /** The terms of all of them, with those of the title and headings. */
  terms: Set<string>;
}

export interface Candidate {
  statement: Statement;
  setting: Setting;
  /** The share of the question's terms that it holds, with less for those only around it. Rare terms count more. */
  overlap: number;
}

/** Blocks read to each side of a passage, so that a list or a pronoun at its edge keeps what it needs. */
const MARGIN = 12;

/** The indices, the end exclusive, of the ordered spans that touch a span. */
function touching(spans: Span[], { start, end }: Span): [number, number] {
  const low = firstIndex(spans, (span) => span.end > start);
  let high = low;
  while ((spans[high]?.start ?? end) < end) high++;
  return [low, high];
}

function settingsIn(capture: Capture, spans: Span[]): Setting[] {
  const blocks = blocksOf(capture);
  const near = new Uint8Array(blocks.length);
  for (const [from, to] of spans.map((span) => touching(blocks, span)))
    near.fill(1, Math.max(0, from - MARGIN), to + MARGIN);
  const all = statementsOf(
    capture,
    blocks.filter((_, at) => near[at]),
  );
  const taken = new Set<Statement>();
  return spans.flatMap((span) => {
    const statements = all.slice(...touching(all, span)).filter((statement) => !taken.has(statement));
    for (const statement of statements) taken.add(statement);
    const [first] = statements;
    if (!first) return [];
    const around = [capture.title ?? '', ...first.headings, capture.text.slice(span.start, span.end)];
    return [{ statements, terms: new Set(termsOf([...around, ...statements.map(ownText)].join('\n'))) }];
  });
}

function settingsOf(retrieved: Retrieved[]): Setting[] {
  const byCapture = new Map<Capture, (Span | undefined)[]>();
  for (const { capture, span } of retrieved) byCapture.set(capture, [...(byCapture.get(capture) ?? []), span]);
  return [...byCapture].flatMap(([capture, spans]) =>
    settingsIn(capture, spans.includes(undefined) ? passagesOf(capture) : (spans as Span[])),
  );
}

function ownText({ capture, pieces, lead }: Statement): string {
  const spans: (Span & { reading?: string })[] = lead ? [lead, ...pieces] : pieces;
  return spans.map(({ start, end, reading }) => reading ?? capture.text.slice(start, end)).join('\n');
}

/** The retrieved statements, those first that share most words with the question. */
export function candidatesFor(question: string, retrieved: Retrieved[]): Candidate[] {
  const asked = [...new Set(termsOf(question))];
  const settings = settingsOf(retrieved);
  const own = new Map(settings.flatMap(({ statements }) => statements.map((s) => [s, new Set(termsOf(ownText(s)))])));
  const weights = asked.map((term) => {
    let holders = 0;
    for (const terms of own.values()) holders += Number(terms.has(term));
    return Math.log(1 + (own.size + 1) / (holders + 1));
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  const candidates = settings.flatMap((setting) =>
    setting.statements.map((statement) => {
      const headings = new Set(termsOf(statement.headings.at(-1) ?? ''));
      const credit = (term: string) => {
        if (own.get(statement)?.has(term)) return 1;
        if (headings.has(term)) return 0.9;
        if (statement.previous && own.get(statement.previous)?.has(term)) return 0.6;
        return setting.terms.has(term) ? 0.5 : 0;
      };
      const shared = asked.reduce((sum, term, at) => sum + credit(term) * (weights[at] as number), 0);
      return { statement, setting, overlap: shared / total };
    }),
  );
  return candidates.filter(({ overlap }) => overlap > 0).sort((a, b) => b.overlap - a.overlap);
}
