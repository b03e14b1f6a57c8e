// The tokenizer library builds a trie of DeBERTa's 128,000 pieces at every start, which takes longer than loading the
// model. A sorted list needs no building. The tests hold this file to the library's output.

export interface Tokenizer {
  /** Text is only ever text: "[SEP]" in a source does not become the separator. */
  encode(text: string): number[];
  first: number;
  separator: number;
}

/** The pieces in sorted order, with the id and the log probability of each. */
export interface Vocabulary {
  pieces: string[];
  ids: number[];
  scores: number[];
  first: number;
  separator: number;
  unknown: number;
}

interface TokenizerJson {
  added_tokens: { id: number; content: string }[];
  model: { type: string; unk_id: number; vocab: [string, number][] };
}

export function packVocabulary({ added_tokens, model }: TokenizerJson): Vocabulary {
  const special = new Map(added_tokens.map(({ content, id }) => [content, id]));
  const [first, separator] = [special.get('[CLS]'), special.get('[SEP]')];
  if (model.type !== 'Unigram' || first === undefined || separator === undefined) {
    throw new Error('tokenizer.json is not that of a DeBERTa-v3 model');
  }
  const entries = model.vocab
    .map(([piece, score], id) => ({ piece, score, id }))
    .filter(({ piece }) => !special.has(piece) && !/^<0x..>$/.test(piece))
    .sort((a, b) => (a.piece < b.piece ? -1 : 1));
  return {
    pieces: entries.map(({ piece }) => piece),
    ids: entries.map(({ id }) => id),
    scores: entries.map(({ score }) => Math.round(score * 1e5) / 1e5),
    first,
    separator,
    unknown: model.unk_id,
  };
}

/** Below the score of any piece, so that a character is unknown only when nothing else covers it. */
const UNKNOWN_SCORE = -100;

export function unigramTokenizer({ pieces, ids, scores, first, separator, unknown }: Vocabulary): Tokenizer {
  function firstNotBefore(text: string, from: number): number {
    let [low, high] = [from, pieces.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((pieces[middle] as string) < text) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The likeliest way to cut a word into pieces, by Viterbi's method. */
  function cut(word: string): number[] {
    type Step = { score: number; id: number; before?: Step };
    const best: Step[] = [{ score: 0, id: unknown }];
    for (let start = 0; start < word.length; start++) {
      const before = best[start] as Step;
      const offer = (end: number, id: number, gain: number) => {
        const score = before.score + gain;
        if (score > (best[end]?.score ?? Number.NEGATIVE_INFINITY)) best[end] = { score, id, before };
      };
      offer(start + 1, unknown, UNKNOWN_SCORE);
      for (let end = start + 1, at = 0; end <= word.length; end++) {
        const piece = word.slice(start, end);
        at = firstNotBefore(piece, at);
        if (!pieces[at]?.startsWith(piece)) break;
        if (pieces[at] === piece) offer(end, ids[at] as number, scores[at] as number);
      }
    }
    const tokens: number[] = [];
    for (let step = best[word.length] as Step; step.before; step = step.before) {
      if (step.id !== unknown || tokens.at(-1) !== unknown) tokens.push(step.id);
    }
    return tokens.reverse();
  }

  const words = (text: string) => text.normalize('NFKC').match(/[^\s\p{Cc}\u200b-\u200f\ufffd▁]+/gu) ?? [];
  return { first, separator, encode: (text) => words(text).flatMap((word) => cut(`▁${word}`)) };
}
