/** Stands for a passage while the answer is read as Markdown. It is replaced before anything is looked up. */
const STAND_IN = 'https://passage.invalid/';

/** A range of more passages than this is a slip, and stands for its two ends. */
const LONGEST_RANGE = 20;

const ID_OR_RANGE = String.raw`p(\d{1,9})(?: ?[-–] ?p?(\d{1,9}))?`;
const IDS = `${ID_OR_RANGE}(?:(?: ?[,;] ?| and | )${ID_OR_RANGE})*`;

/** As models write it, but not the text of a link. */
const MARKER = String.raw`(?:\\?\[\^?|【) ?(?<ids>${IDS}) ?(?:\\?\]|】)(?!\()`;
/** Brackets in code are no marker. */
const CODE = '```[^]*?```|`[^`\\n]+`';
const CODE_OR_MARKER = new RegExp(`${CODE}|${MARKER}`, 'gi');
/** A footnote or a link that the answer defines under such a name is the answer's own. */
const DEFINITION = /^ {0,3}(\[\^?p\d+\]):/gim;

function idsIn(marker: string): string[] {
  return [...marker.matchAll(new RegExp(ID_OR_RANGE, 'gi'))].flatMap(([, from, to = from]) => {
    const [first, last] = [Number(from), Number(to)];
    const isRange = last >= first && last - first < LONGEST_RANGE;
    const numbers = isRange ? Array.from({ length: last - first + 1 }, (_, at) => first + at) : [first, last];
    return numbers.map((number) => `p${number}`);
  });
}

/** An answer with a Markdown link in place of each passage id that it cites. */
export function linkPassages(answer: string): string {
  // In JSON or CSV, a marker is part of the data.
  if (/^\s*(?:\{|\[\s*\{)/.test(answer)) return answer;
  const definitions = [...answer.matchAll(DEFINITION)];
  const footnotes = new Set(definitions.flatMap(([, label = '']) => (label.includes('^') ? label : [])));
  const labelsAt = new Set(definitions.map(({ 0: line, index }) => index + line.indexOf('[')));
  let linked = '';
  let from = 0;
  for (const { 0: found, index, groups } of answer.matchAll(CODE_OR_MARKER)) {
    if (!groups?.ids || footnotes.has(found) || labelsAt.has(index)) continue;
    const links = idsIn(groups.ids).map((id) => ` ([source](${STAND_IN}${id}))`);
    linked += answer.slice(from, index) + links.join('');
    from = index + found.length;
  }
  return linked + answer.slice(from);
}

/** The id of the passage that a link of `linkPassages` stands for. */
export const passageIdOf = (url: string): string | undefined =>
  url.startsWith(STAND_IN) ? url.slice(STAND_IN.length) : undefined;
