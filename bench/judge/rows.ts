import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../src/custody/digest.js';

export const SETS = ['wice', 'gensearch', 'expertqa', 'vitaminc', 'fm2'];
export const FOLDS = 5;

export interface Row {
  id: string;
  set: string;
  claim: string;
  /** The whole page for WiCE, and the evidence alone for the rest. No title, quote or question is given. */
  text: string;
  /** The title of the page, where the data gives it. It is set only on the rows of `withTitles`. */
  title?: string;
  page?: string;
  supported: boolean;
  originalLabel: string;
  /** Rows about one page or question share a fold, so that no head has seen a near twin of a row that it is tested on. */
  fold: number;
}

/** The rows of the five files in a folder. */
export function loadRows(folder: string): Row[] {
  return SETS.flatMap((set) =>
    readFileSync(join(folder, `${set}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => {
        const { id, claim, evidence, document, label, original_label, meta } = JSON.parse(line);
        const group = sha256(String(meta.page ?? meta.question ?? meta.claim_title));
        const fold = Number.parseInt(group.slice(0, 8), 16) % FOLDS;
        return {
          id,
          set,
          claim,
          text: document ?? evidence,
          page:
            meta.page?.replace(/-LRB-/g, '(').replace(/-RRB-/g, ')') ??
            /^\(meta data\) TITLE: (.*)/.exec(document ?? '')?.[1],
          supported: label === 'supported',
          originalLabel: original_label,
          fold,
        };
      }),
  );
}

/** The same rows as a real source would give them: with the page's title, which often names the claim's subject. */
export const withTitles = (rows: Row[]): Row[] => rows.map((row) => ({ ...row, title: row.page }));

export const isRefutedOrIrrelevant = ({ originalLabel }: Row) =>
  originalLabel === 'REFUTES' || originalLabel === 'not_supported';

/** The input and the sources for `verify`, with a source of its own for each row. */
export function asCitations(rows: Pick<Row, 'claim' | 'text' | 'title'>[]) {
  const cited = rows.map((row) => ({
    ...row,
    url: `https://source.example/${sha256(`${row.title} ${row.text}`).slice(0, 16)}`,
  }));
  return {
    claims: cited.map(({ claim, url }) => ({ claim, url })),
    sources: [...new Map(cited.map(({ url, text, title }) => [url, { url, text, title }])).values()],
  };
}
