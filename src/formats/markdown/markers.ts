import type { Span } from '../../contract/capture.js';
import type { Citation } from '../../contract/claim.js';
import type { Observation } from '../../contract/report.js';
import { checkLimit } from '../limits.js';
import { asserts } from './assertions.js';
import type { Block } from './blocks.js';
import { labelKey } from './labels.js';
import { fromSuperscript } from './plain-text.js';
import type { Targets } from './targets.js';

/** A link or marker. Its span is in the block's plain text. */
export interface Reference extends Span {
  /** The words that it shows; empty for a marker. */
  label: string;
  bare?: boolean;
  citations: Citation[];
  observations: Observation[];
  /** A writer's own verdict on the sentence, such as `[unverified: no source]`. */
  isVerdict?: boolean;
}

export interface MarkerContext {
  targets: Targets;
  /** `(1)` is this answer's way to cite. */
  roundMarkers: boolean;
  /** How many sources the markers so far stand for. A range or a long entry multiplies them. */
  resolved: number;
}

const PREFIX = '(?:\\^|(?:sources?|src|refs?|references?|docs?|documents?|web|cite|citation|s)[ :_]{0,2})';
const NUMBER = `${PREFIX}?\\d{1,6}`;
const NUMBERS = `${NUMBER}(?: ?(?:[,;，、–-]|,? and) ?${NUMBER}){0,50}`;
const MARKER = new RegExp(
  [
    String.raw`(?<verdict>\[(?:unverified|rejected|flagged): [^[\]]{1,1000}\])`,
    String.raw`\uE200(?<tool>[^\uE200\uE201]{0,1000})\uE201|(?<turns>cite(?:turn\d+[a-z]+\d+)+)`,
    String.raw`:?contentReference\[(?<oai>oaicite:\d+)\](?:\{index=\d+\})?|【(?<dagger>[^【】†]{1,30})†[^【】]{0,200}】`,
    String.raw`\^?(?:\[\[(?<double>${NUMBERS})\]\]|[[【［](?<numbers>${NUMBERS})(?:, pp?\. ?[\d–-]+)?\^?[\]】］])`,
    String.raw`\[(?<footnote>\^[^\s[\]]{1,40})\]`,
    String.raw`\[(?<words>[^[\]]{1,500})\](?:\[(?<name>[^[\]^]{0,100})\])?`,
    String.raw`\((?<round>${NUMBERS})\)|\((?<keys>pqac-\w+(?:, ?pqac-\w+)*)\)`,
    String.raw`\((?<authors>[^()\d]{2,80}(?:19|20)\d\d[a-z]?(?:; [^()\d]{2,80}(?:19|20)\d\d[a-z]?){0,10})(?:, pp?\. ?[\d–-]+)?\)`,
    '(?<raised>[⁰¹²³⁴-⁹]{1,4}(?:[,˒][⁰¹²³⁴-⁹]{1,4}){0,20})',
  ].join('|'),
  'gi',
);
const ABOUT_CITING = /\b(?:sources?|quot|cit(?:e|ation)|confidence|claim|judge|support|publi|retriev|signature|words)/i;
/** No answer cites a run of sources longer than this. */
const LONGEST_RANGE = 50;

function labelsOf(numbers: string): string[] {
  return numbers.split(/ ?(?:,? and|[,;，、˒]) ?/).flatMap((item) => {
    const [from = 0, to = from] = item.split(/[–-]/).map((end) => Number(/\d+/.exec(end)));
    if (to < from || to - from > LONGEST_RANGE) return [item];
    return Array.from({ length: to - from + 1 }, (_, step) => `${from + step}`);
  });
}

/** The labels in `Smith et al., 2026; Ode 2025`: each first name with its year. */
const authorsOf = (text: string) =>
  text.split('; ').map((each) => `${/[\p{L}'’-]+/u.exec(each)} ${/\d{4}[a-z]?/.exec(each)}`);

function dangling(marker: string, why = 'points to no source'): Observation {
  return { code: 'dangling_marker', message: `The marker ${marker} ${why}.` };
}

/** The markers and reference links of a block.  */
export function findMarkers(block: Block, context: MarkerContext): Reference[] {
  const { targets, roundMarkers } = context;
  const { plain } = block;
  const text = plain.text.slice(block.start, block.end);
  const found: Reference[] = [];
  for (const match of text.matchAll(MARKER)) {
    const start = block.start + match.index;
    if (plain.isLiteral(start)) continue;
    const offset = plain.origin(start);
    const known = (label: string) => targets(labelKey(label), offset) !== undefined;
    const cite = (labels: string[], label = '') => {
      const reference: Reference = { start, end: start + match[0].length, label, citations: [], observations: [] };
      for (const each of labels) {
        const target = targets(labelKey(each), offset);
        if (target === 'ambiguous')
          reference.observations.push(dangling(`[${each}]`, 'is given to two different sources'));
        else if (target) for (const citation of target) reference.citations.push(citation);
        else reference.observations.push(dangling(`[${each}]`));
      }
      context.resolved += reference.citations.length + reference.observations.length;
      checkLimit('citations', context.resolved);
      found.push(reference);
      return reference;
    };
    const before = text.slice(Math.max(0, match.index - 12), match.index);
    const after = text.slice(match.index + match[0].length, match.index + match[0].length + 2);
    const { verdict, tool, turns, oai, dagger, double, numbers = double, footnote, words, name } = match.groups ?? {};
    const { round, keys, authors, raised } = match.groups ?? {};

    if (verdict) {
      // A mark whose reason states a fact of its own is left in the claim, to be checked with it.
      if (ABOUT_CITING.test(verdict) || !asserts(verdict.slice(verdict.indexOf(' ')))) cite([]).isVerdict = true;
    } else if (tool !== undefined) {
      const [kind = '', ...ids] = tool.split('\uE202');
      // The same characters wrap names, as entity["people","Ada Lovelace",…], and a name is part of the sentence.
      if (kind.endsWith('cite')) cite(ids.filter((id) => !/^L\d+/.test(id)));
      else cite([], /^\["[^"]*", ?"([^"]*)"/.exec(ids[0] ?? '')?.[1] ?? ids.join(' '));
    } else if (turns) cite(turns.match(/turn\d+[a-z]+\d+/gi) ?? []);
    else if (oai ?? dagger ?? footnote) cite([oai ?? dagger ?? footnote] as string[]);
    else if (keys) cite(keys.split(/, ?/));
    else if (numbers) {
      const labels = labelsOf(numbers);
      const isValue = labels.some((label) => /^(?:0|\d{4,}|\d+[–-]\d+)$/.test(label) && !known(label));
      if (!isValue && !/\b(?:interval|range|array|vector) $/.test(before)) cite(labels);
    } else if (words) {
      if (name && (known(name) || /^\d+$/.test(name) || !/\w$/.test(before))) {
        if (known(words)) cite([words, name]);
        else cite([name], words);
      } else if (known(words)) cite([words], /^\S*\d\S*$|\d{4}$/.test(words) ? '' : words);
      else if (/\d{4}[a-z]?$/.test(words) && authorsOf(words).every(known)) cite(authorsOf(words));
      else if (/^citation needed$/i.test(words)) cite([words]);
    } else if (round) {
      const labels = labelsOf(round);
      if (
        /^[a-z]{3}/i.test(round) ||
        (roundMarkers && labels.every(known) && (/^(?:[.,;(\t]|$)/.test(after) || /[.!] ?$/.test(before)))
      )
        cite(labels);
    } else if (authors) {
      if (authorsOf(authors).some(known)) cite(authorsOf(authors));
    } else if (raised) {
      // After a digit or a unit, as in 10² and km², it is an exponent.
      const labels = labelsOf(fromSuperscript(raised));
      if (
        /[.,;!?%"”]$/.test(before) ||
        (/\p{L}{4}$|\b(?:19|20)\d\d$/u.test(before) &&
          !/(?:met(?:er|re)s?|miles?|feet|inch)$/.test(before) &&
          labels.every(known))
      )
        cite(labels);
    }
  }
  return found;
}
