import type { Capture, Span } from '../../contract/capture.js';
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

const within = (span: Span) => (other: Span) => other.end > span.start && other.start < span.end;

function settingsOf(retrieved: Retrieved[]): Setting[] {
  const byCapture = new Map<Capture, (Span | undefined)[]>();
  for (const { capture, span } of retrieved) byCapture.set(capture, [...(byCapture.get(capture) ?? []), span]);
  return [...byCapture].flatMap(([capture, asked]) => {
    const blocks = blocksOf(capture);
    const spans = asked.includes(undefined) ? passagesOf(capture) : (asked as Span[]);
    const near = new Set<number>();
    for (const span of spans) {
      const touches = within(span);
      const last = blocks.findLastIndex(touches) + MARGIN;
      for (let at = blocks.findIndex(touches) - MARGIN; at <= last; at++) near.add(at);
    }
    const all = statementsOf(
      capture,
      blocks.filter((_, at) => near.has(at)),
    );
    const taken = new Set<Statement>();
    return spans.flatMap((span) => {
      const statements = all.filter(within(span)).filter((statement) => !taken.has(statement));
      for (const statement of statements) taken.add(statement);
      const [first] = statements;
      if (!first) return [];
      const around = [capture.title ?? '', ...first.headings, capture.text.slice(span.start, span.end)];
      return [{ statements, terms: new Set(termsOf([...around, ...statements.map(ownText)].join('\n'))) }];
    });
  });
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
