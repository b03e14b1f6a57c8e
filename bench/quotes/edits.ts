/** A seeded source of whole numbers under a bound. */
export type Random = (bound: number) => number;

export function seeded(seed: number): Random {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Gives an altered passage, or undefined if the passage has nothing of the kind to alter. `other` is from the same source. */
type Edit = (passage: string, random: Random, other: string) => string | undefined;

const pick = <T>(items: readonly T[], random: Random) => items[random(items.length)] as T;

/** Rewrites one match of a pattern, chosen at random. */
function somewhere(pattern: RegExp, rewrite: (match: RegExpExecArray, random: Random) => string): Edit {
  return (passage, random) => {
    const match = pick([...passage.matchAll(pattern)], random);
    return (
      match && passage.slice(0, match.index) + rewrite(match, random) + passage.slice(match.index + match[0].length)
    );
  };
}

/** Cuts the passage at one match of a pattern, and keeps one side. */
function clipped(pattern: RegExp): Edit {
  return (passage, random) => {
    const match = pick([...passage.matchAll(pattern)], random);
    const piece =
      match && (match.index * 2 > passage.length ? passage.slice(0, match.index) : passage.slice(match.index));
    return piece && piece.length >= 20 ? piece : undefined;
  };
}

const LOOK_ALIKES: Record<string, string> = { a: 'а', c: 'с', e: 'е', o: 'ο', p: 'р', i: 'і', l: '1', O: '0' };

export const EDITS: Record<string, Edit> = {
  digit: somewhere(/\d/g, ([digit], random) => String((Number(digit) + 1 + random(9)) % 10)),
  sign: somewhere(
    /(?<=\s)([-−+]?)(\d)/g,
    ([, sign, digit], random) => (sign ? '' : pick(['-', '−', '+'], random)) + digit,
  ),
  'decimal point': somewhere(/(\d)([.,]?)(?=\d)/g, ([, digit, point]) => digit + (point ? '' : '.')),
  exponent: somewhere(/(?<=\d)[1-3]/g, ([digit]) => '¹²³'[Number(digit) - 1] as string),
  unit: somewhere(
    /(?<=\d ?)(?:%|(?:[kmc]?[gml]|million|billion|percent|years?|days?|hours?|min)\b)/g,
    ([unit], random) =>
      pick(
        ['%', 'mg', 'kg', 'Mg', 'km', 'million', 'weeks'].filter((other) => other !== unit),
        random,
      ),
  ),
  negation: somewhere(
    / (?:not|nicht|no|never|pas|nie) (?=\S)| (is|are|was|were|ist|has|can|will|est) (?=\S)/g,
    ([, verb]) => (verb ? ` ${verb} not ` : ' '),
  ),
  name: somewhere(/(?<=\S )\p{Lu}\p{Ll}{2,}/gu, (_, random) => pick(['Marlow', 'Quist', 'Tindari'], random)),
  'dropped word': somewhere(/(?<=[\p{L}\p{N}].* )[\p{L}\p{N}]+ (?=.*[\p{L}\p{N}])/gu, () => ''),
  'dropped last word': somewhere(/(?<=\S+ \S*\p{L}) \p{L}+(?=\.$)/gu, () => ''),
  'added word': somewhere(/ /g, (_, random) => ` ${pick(['very', 'a', 'never', 'only', '7'], random)} `),
  'swapped words': somewhere(/(?<= )(\p{L}+) (\p{L}+)(?= )/gu, ([, first, second]) => `${second} ${first}`),
  'joined words': somewhere(/(?<=\p{sc=Latin}) (?=[a-z])/gu, () => ''),
  'clipped word': clipped(/(?<=[\p{sc=Latin}\p{sc=Cyrillic}])(?=[\p{sc=Latin}\p{sc=Cyrillic}])/gu),
  'clipped number': clipped(/(?<=\d[.,]?)(?=\d)|(?<=\d)(?=[.,]\d|%)/g),
  'spliced passages': (passage, random, other) => {
    const [head, tail] = [passage.split(' '), other.split(' ')];
    if (passage === other || head.length < 6 || tail.length < 6) return undefined;
    return [...head.slice(0, 3 + random(head.length - 4)), ...tail.slice(1 + random(tail.length - 3))].join(' ');
  },
  'look-alike letter': somewhere(/[aceopilO]/g, ([letter]) => LOOK_ALIKES[letter] as string),
  'character of a script without spaces': somewhere(
    /(?<=.)[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}](?=.)/gu,
    () => '鰐',
  ),
};
