import { agrees } from '../figures/agree.js';
import type { Figure } from '../figures/figure.js';
import { figuresIn } from '../figures/read.js';
import { quoted, termsOf } from '../words.js';

/** One thing that the words beside a figure say about it, as a value to compare and as written. */
type Aspect = (text: string, figure: Figure) => { value: string; words: string } | undefined;

const before = (text: string, { start }: Figure) => text.slice(Math.max(0, start - 40), start);
const after = (text: string, { end }: Figure) => text.slice(end, end + 60);

const CHANGE =
  /\b(?:r[io]sen?|rises|f[ae]ll(?:s|en)?|gr[eo]w[ns]?|(?:in|de)creased?|declined?|dropped|climbed|jumped|surged|slipped|raised|lowered|reduced|cut)(?: \w+ly)?(?: from \S+(?: \w+)?(?= to)| (?:by )?\S+%(?= to \p{Sc}))? (to |by )?$/u;

/** "Fell by 4%" gives the change, and "fell to 4%" the level. */
const changeOrLevel: Aspect = (text, figure) => {
  const [words, preposition] = CHANGE.exec(before(text, figure)) ?? [];
  return words ? { value: preposition === 'to ' ? 'level' : 'change', words: words + figure.text } : undefined;
};

const PERIODS: Record<string, string> = { dai: 'day', annual: 'year', annum: 'year' };
const RATE =
  /^(?: [a-z]+){0,2}? (?:(once|twice|(?:two|three|four|\d) times) )?(?:(?:per|an?|each|every) (second|minute|hour|day|week|month|year|annum)|(hour|dai|week|month|year|annual)ly)\b(?! (?:ago|earlier|later|before|after))/;
const TIMES: Record<string, string> = { once: '1', twice: '2', two: '2', three: '3', four: '4' };

/** "5 mg twice daily" is not "5 mg daily", nor "$20 a month" "$20 a year". */
const rate: Aspect = (text, figure) => {
  const [words, times = 'once', noun, adverb] = RATE.exec(after(text, figure)) ?? [];
  const [period, count] = [noun ?? adverb ?? '', times.replace(' times', '')];
  return words
    ? { value: `${TIMES[count] ?? count} ${PERIODS[period] ?? period}`, words: figure.text + words }
    : undefined;
};

/** What a change is measured against. */
const baseline: Aspect = (text, figure) => {
  const [words, period] = /^ (year|quarter|month|week)[ -](?:over|on)[ -]\1\b/.exec(after(text, figure)) ?? [];
  return words && period ? { value: period, words: figure.text + words } : undefined;
};

const ALLOWS_LESS =
  /\b(?:max\w*|limit\w*|cap(?:s|ped|acity)?|can|could|may|within|most|as (?:\w+) as|up to|reach\w*|top)\b/i;

/** A figure whose value the source has, but only as another measure: a level for a change, another rate, a ceiling. */
export function otherMeasure(claim: string, evidence: string): string | undefined {
  const claimed = figuresIn(claim).filter(({ weak, periods, code }) => !weak && !code && periods.length === 0);
  const stated = claimed.length > 0 ? figuresIn(evidence) : [];
  for (const figure of claimed.filter(({ bound }) => bound === 'exact' || bound === 'about')) {
    const sources = stated.filter((source) => agrees(figure, source));
    const [first] = sources;
    if (!first) continue;
    for (const aspect of [changeOrLevel, rate, baseline]) {
      const ours = aspect(claim, figure);
      const theirs = sources.map((source) => aspect(evidence, source));
      if (ours && theirs[0] && theirs.every((one) => one && one.value !== ours.value))
        return `The claim says ${quoted(ours.words)} where the source says ${quoted(theirs[0].words)}.`;
    }
    // In "up to 12 hours" the figure is a ceiling, but in "brought the total up to 12" it is not.
    const isCeiling = (source: Figure) =>
      source.bound === 'atMost' && !/\b(?:total|number|count|add\w*|bring\w*|brought)\b/.test(before(evidence, source));
    const subject = termsOf(before(claim, figure));
    const isOfSameThing = [...termsOf(before(evidence, first))].some((term) => subject.has(term));
    if (figure.bound === 'exact' && isOfSameThing && sources.every(isCeiling) && !ALLOWS_LESS.test(claim))
      return `The claim says ${quoted(figure.text)} where the source says only ${quoted(first.text)}.`;
  }
  return undefined;
}
