import type { Citation, Claim } from '../contract/claim.js';
import { sourceKey } from '../contract/url.js';
import { sameWords, wordsKey } from '../text/same-words.js';
import { splitSentences } from '../text/sentences.js';
import { wordsOf } from '../text/words.js';
import { append } from './multimap.js';
import type { Subject } from './subject.js';

/** A sentence rewords an envelope if this share of its words stands there. The judge decides whether it does so truly. */
const LEAST_OVERLAP = 0.25;
/** A sentence may join this many envelopes. */
const MOST_JOINED = 3;
/** A word in more envelopes than this tells nothing, and following it would make matching quadratic. */
const MOST_POSTINGS = 200;

const FUNCTION_WORDS = new Set(
  'a an and are as at be by for from has have in is it of on or that the to was were with'.split(' '),
);

/** Words cut to a crude stem, so that "rises" meets "rise". */
const stemsOf = (text: string) =>
  new Set(wordsOf(text).flatMap((word) => (FUNCTION_WORDS.has(word) ? [] : word.replace(/s$/, '').slice(0, 5))));

/** Whether every source that a sentence links to is one of the envelopes'. */
function citesWithin(sentence: Claim, envelopes: Subject[]): boolean {
  const keys = new Set(envelopes.flatMap(({ citations }) => citations.map(({ url }) => sourceKey(url))));
  return sentence.citations.every(({ url }) => keys.has(sourceKey(url)));
}

/** Finds the sentences that repeat an envelope's claim whole, and tells each such envelope where it stands. */
function findRepeats(envelopes: Subject[], sentences: Claim[]): Set<Claim> {
  const byOpening = new Map<string, { envelope: Subject; parts: string[] }[]>();
  for (const envelope of envelopes) {
    const parts = splitSentences(envelope.claim).map(({ start, end }) => envelope.claim.slice(start, end));
    append(byOpening, wordsKey(envelope.claim), { envelope, parts: [envelope.claim] });
    if (parts.length > 1) append(byOpening, wordsKey(parts[0] as string), { envelope, parts });
  }
  const repeats = new Set<Claim>();
  for (const [at, first] of sentences.entries()) {
    const matches = (byOpening.get(wordsKey(first.claim)) ?? []).filter(({ parts }) =>
      parts.every((part, index) => sameWords(part, sentences[at + index]?.claim ?? '')),
    );
    const matched = matches.map(({ envelope }) => envelope);
    for (const { envelope, parts } of matches) {
      const run = sentences.slice(at, at + parts.length);
      for (const sentence of run) if (citesWithin(sentence, matched)) repeats.add(sentence);
      if (first.location && envelope.location?.start === undefined) {
        envelope.location = { ...envelope.location, start: first.location.start, end: run.at(-1)?.location?.end };
      }
    }
  }
  return repeats;
}

/** The few envelopes that together hold most of a sentence's words. */
function reworded(sentence: Claim, postings: Map<string, Subject[]>): Subject[] {
  const open = stemsOf(sentence.claim);
  const least = open.size * LEAST_OVERLAP;
  const linked = new Set(sentence.citations.map(({ url }) => sourceKey(url)));
  const allowed = ({ citations }: Subject) =>
    linked.size === 0 || citations.some(({ url }) => linked.has(sourceKey(url)));
  const chosen: Subject[] = [];
  while (chosen.length < MOST_JOINED) {
    const shared = new Map<Subject, string[]>();
    for (const stem of open) {
      for (const envelope of postings.get(stem)?.slice(0, MOST_POSTINGS) ?? []) append(shared, envelope, stem);
    }
    const best = [...shared].sort((a, b) => b[1].length - a[1].length).find(([envelope]) => allowed(envelope));
    if (!best || best[1].length < (chosen.length === 0 ? least : Math.max(2, least))) break;
    chosen.push(best[0]);
    for (const stem of best[1]) open.delete(stem);
  }
  return chosen;
}

/**
 * The claims that an answer's text adds to its envelopes. A sentence that repeats an envelope adds none. One that
 * rewords envelopes borrows their citations, to be judged again. Any other stands on its own citations, if it has any.
 */
export function claimsOfAnswer(envelopes: Subject[], sentences: Claim[]): Subject[] {
  const repeats = findRepeats(envelopes, sentences);
  const rest = sentences.filter((sentence) => !repeats.has(sentence));
  const postings = new Map<string, Subject[]>();
  for (const envelope of rest.length > 0 ? envelopes : []) {
    if (envelope.malformed) continue;
    const words = [envelope.claim, ...envelope.citations.map(({ quote }) => quote)].join(' ');
    for (const stem of stemsOf(words)) append(postings, stem, envelope);
  }
  return rest.map((sentence): Subject => {
    const sources = reworded(sentence, postings);
    if (sources.length === 0) return { ...sentence, inAnswer: true };
    const borrowed: Citation[] = sources.flatMap(({ citations }) => citations);
    // A quotation or a link that the text adds is checked too.
    const own = sentence.citations.filter(
      (citation) => citation.quote || !citesWithin({ ...sentence, citations: [citation] }, sources),
    );
    // The envelopes stand in for a source list, so a marker with no list is no fault here.
    const observations = sentence.observations?.filter(({ code }) => code !== 'dangling_marker' && code !== 'uncited');
    return { ...sentence, citations: [...borrowed, ...own], observations, inAnswer: true, reworded: true };
  });
}
