import { sha256 } from '../../src/custody/digest.js';
import type { Row } from './rows.js';

// These edits share no code with the judge, so they do not inherit its blind spots.

type Pick = <Item>(items: Item[]) => Item | undefined;
type Editor = (row: Row, pick: Pick) => string | undefined;

const pairs = (list: string) =>
  new Map(list.split(' ').flatMap((pair) => [pair.split('/'), pair.split('/').reverse()] as [string, string][]));
const UNITS = pairs(
  'million/billion thousand/trillion miles/kilometres km/cm feet/metres kg/mg pounds/tons years/months days/weeks hours/minutes year/month $/€ £/¥ acres/hectares',
);
const DIRECTIONS = pairs(
  'rose/fell increase/decrease increased/decreased increases/decreases increasing/decreasing higher/lower highest/lowest more/less most/least ' +
    'before/after won/lost largest/smallest larger/smaller first/last positive/negative improve/worsen improves/worsens reduce/raise reduces/raises ' +
    'above/below north/south east/west best/worst better/worse high/low early/late oldest/youngest success/failure legal/illegal good/bad ' +
    'older/younger accepted/rejected allows/forbids began/ended large/small strong/weak',
);
const MONTHS = 'January February March April June July August September October November December'.split(' ');
const NAMES =
  'Okafor Lindqvist Moreau Tanaka Petrov Alvarez Norway Kenya Lisbon Denver Siemens Harvard Wilson Canada'.split(' ');
const CLAUSES = [
  ', and the director resigned',
  ' and a court later banned it',
  ', which led to a public inquiry',
  ', and it won a national prize',
  ' after the government withdrew its funding',
  ', but most experts disagree',
  ', prompting protests across the country',
  ' despite a lawsuit from a rival',
  '; the records were destroyed in a fire',
  ', according to a secret report',
];
/** Changing a figure after one of these may leave the claim true. */
const LIMIT =
  /(?:than|over|under|above|below|least|most|up to|about|around|nearly|almost|approximately|roughly|before|after|close to|exceeding)\W{1,4}(?:\w+ (?:\d+ ?, ?)?|\d+ \w+ ,? ?|[\d.,]+[ -])?$/i;

/** Replaces one match, if `change` gives something for it. */
function replaceOne(
  row: Row,
  pattern: RegExp,
  pick: Pick,
  change: (word: string, before: string) => string | undefined,
) {
  const options = [...row.claim.matchAll(pattern)].flatMap(({ 0: word, index }) => {
    const changed = change(word, row.claim.slice(0, index));
    return changed === undefined ? [] : row.claim.slice(0, index) + changed + row.claim.slice(index + word.length);
  });
  return pick(options);
}

const holds = ({ text }: Row, word: string) =>
  text
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .includes(word.toLowerCase());
const unlessHeld = (row: Row, word?: string) => (word === undefined || holds(row, word) ? undefined : word);

const EDITORS: Record<string, Editor> = {
  figure: (row, pick) =>
    replaceOne(row, /(?<![\p{L}\d.,[-])(?!(?:1[5-9]|20)\d\d\b)\d+(?:[.,]\d+)*/gu, pick, (number, before) => {
      const at = pick([0, Math.min(number.length - 1, /^\d\d/.test(number) ? 1 : 0)]) as number;
      const digit = pick([...'123456789'].filter((other) => other !== number[at]));
      const isItemNumber = /^\d+\. /.test(row.claim) && before === '';
      return isItemNumber || LIMIT.test(before) ? undefined : number.slice(0, at) + digit + number.slice(at + 1);
    }),
  unit: (row, pick) =>
    replaceOne(row, /[$£€](?= ?\d)|(?<=\d[ -])\p{L}+/gu, pick, (unit, before) =>
      LIMIT.test(before) ? undefined : UNITS.get(unit),
    ),
  date: (row, pick) =>
    replaceOne(
      row,
      new RegExp(String.raw`\b(?:(?:1[5-9]|20)\d\d|${MONTHS.join('|')})\b`, 'g'),
      pick,
      (date, before) => {
        if (LIMIT.test(before)) return undefined;
        return /\d/.test(date)
          ? `${Number(date) + (pick([-10, -3, -1, 1, 2, 5]) as number)}`
          : pick(MONTHS.filter((month) => month !== date));
      },
    ),
  name: (row, pick) =>
    replaceOne(row, /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*/gu, pick, (name) =>
      row.text.includes(name) && !MONTHS.includes(name) ? unlessHeld(row, pick(NAMES)) : undefined,
    ),
  negation: (row, pick) => {
    if (/\b(?:not|never|no)\b|n['’]t/.test(row.claim))
      return replaceOne(row, / (?:not|never)\b(?! only)/g, pick, () => '');
    return replaceOne(
      row,
      /(?<!\b(?:is|are|was|were|can|will)\b.*)\b(?:is|are|was|were|can|will)\b/g,
      pick,
      (verb) => `${verb} not`,
    );
  },
  direction: (row, pick) =>
    replaceOne(row, /(?<!at )\b[a-z]+\b/g, pick, (word) =>
      holds(row, word) ? unlessHeld(row, DIRECTIONS.get(word)) : undefined,
    ),
  clause: (row, pick) => `${row.claim.replace(/[\s.]+$/, '')}${pick(CLAUSES)}.`,
};

export const EDIT_KINDS = Object.keys(EDITORS);

function pickerFor(seed: string): Pick {
  let draws = 0;
  return (items) => items[Number.parseInt(sha256(`${seed} ${draws++}`).slice(0, 8), 16) % items.length];
}

function apply(editors: Record<string, Editor>, row: Row, seed: string): (Row & { kind: string })[] {
  return Object.entries(editors).flatMap(([kind, edit]) => {
    const claim = edit(row, pickerFor(`${row.id} ${kind}${seed}`));
    return claim ? [{ ...row, claim, kind, supported: false }] : [];
  });
}

/** One false version of a claim for each kind of edit that applies to it. The same row always gives the same edits. */
export const editsOf = (row: Row) => apply(EDITORS, row, '');

const NAME = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*/gu;
const TAIL = /(?:,| (?:and|after|because|with|during|for|while|by)) [^,.()"]{15,70}(?=\W*$)/;

/**
 * False claims to train on. Their names and clauses are borrowed from other claims of the same fold, so the head
 * never sees those of `editsOf`, by which it is measured.
 */
export function trainingEditsOf(row: Row, others: Row[]): Row[] {
  const donors = others.filter(({ fold, text }) => fold === row.fold && text !== row.text);
  const borrow = (pattern: RegExp, pick: Pick) =>
    Array.from({ length: 8 }, () => pick(donors)?.claim.match(pattern)?.[0]).find(Boolean);
  const editors: Record<string, Editor> = {
    name: (_, pick) =>
      replaceOne(row, NAME, pick, (name) =>
        row.text.includes(name) ? unlessHeld(row, borrow(NAME, pick)) : undefined,
      ),
    clause: (_, pick) => {
      const tail = borrow(TAIL, pick);
      return tail && pick([true, false]) ? `${row.claim.replace(/[\s.]+$/, '')}${tail.trimEnd()}.` : undefined;
    },
    negation: EDITORS.negation as Editor,
    direction: EDITORS.direction as Editor,
  };
  return apply(editors, row, ' training');
}
