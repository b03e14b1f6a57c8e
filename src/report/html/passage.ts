import type { Passage, QuoteMatch, SourceReport } from '../../contract/report.js';
import { differenceOf, type Stretch } from '../difference.js';
import { type Content, html, type Markup } from '../markup.js';

/** How much of the source is shown on each side of a passage. */
const SURROUNDINGS = 220;

const CAPTIONS: Record<QuoteMatch, string> = {
  exact: 'Found word for word',
  normalized: 'Found, apart from typography',
  located: 'No quote was given. This passage bears most on the claim',
  elided: 'The source says',
  altered: 'The source says',
  not_found: 'The nearest passage',
  unchecked: '',
};

/** Layout in a source is no part of its words; the gaps between its paragraphs, list items and table rows are. */
const flowed = (text: string) =>
  text
    .replace(/\n\|[-:| ]+\|(?=\r?\n)|(?<=\n)#{1,6} /g, '')
    .replace(/\s+(?=(\||[-*] )?)/g, (gap, opener) =>
      /\n\s*\n/.test(gap) || (opener && gap.includes('\n')) ? '\n' : ' ',
    );

/** What stands before and after a passage: from its capture or, without one, from what the judge read around it. */
function surroundingsOf({ text, start, end }: Partial<Passage>, wholes: Partial<Passage>[]): [string, string] {
  for (const { text: whole = '', start: base = 0, end: limit } of wholes) {
    if (start === undefined || end === undefined || start < base || whole.slice(start - base, end - base) !== text)
      continue;
    const [from, to] = [Math.max(0, start - base - SURROUNDINGS), end - base + SURROUNDINGS];
    const before = whole.slice(from, start - base);
    const after = whole.slice(end - base, to);
    return [
      from > 0 ? `…${before.replace(/^\S{0,30}\s|^\p{Cs}/u, '')}` : (base > 0 ? '…' : '') + before.trimStart(),
      to < whole.length
        ? `${after.replace(/\s\S{0,30}$|\p{Cs}$/u, '')}…`
        : after.trimEnd() + (limit === undefined ? '' : ' …'),
    ];
  }
  return ['', ''];
}

function figure(caption: string, page: number | undefined, content: Content): Markup {
  return html`<figure><figcaption>${caption}${page ? `, on page ${page}` : ''}</figcaption><blockquote dir="auto">${content}</blockquote></figure>`;
}

function stretches(all: Stretch[], tag: 'del' | 'ins'): Content {
  return all.map(({ text, differs }) => {
    const words = flowed(text.trimEnd());
    if (!differs) return flowed(text);
    return [
      tag === 'del' ? html`<del>${words}</del>` : html`<ins>${words}</ins>`,
      flowed(text.slice(text.trimEnd().length)),
    ];
  });
}

/** A source's passage in its surroundings. A quote that departs from it is shown beside it, with the difference marked. */
export function passageView({ quote, evidence = [] }: SourceReport, captureText?: string): Markup {
  const { match, cited, text, page } = quote;
  const wholes = captureText === undefined ? evidence : [{ text: captureText }];
  const inSurroundings = (passage: Partial<Passage>, content: Content) => {
    const [before, after] = surroundingsOf(passage, wholes);
    return [flowed(before), html`<mark>${content}</mark>`, flowed(after)];
  };
  const difference =
    cited && text && (match === 'altered' || match === 'elided') ? differenceOf(cited, text) : undefined;
  const missing = match === 'not_found' || match === 'unchecked';
  const asCited = difference ? stretches(difference.cited, 'del') : missing && cited && flowed(cited);
  const citedCaption = match === 'unchecked' ? 'The quote, which could not be checked' : 'The answer quotes';
  const others = evidence.filter(
    ({ start, end }) => quote.start === undefined || end <= quote.start || start >= (quote.end ?? 0),
  );
  const found = missing
    ? text && flowed(text)
    : text && inSurroundings(quote, difference ? stretches(difference.actual, 'ins') : flowed(text));
  return html`
    ${asCited && figure(citedCaption, undefined, html`<span class="cited">${asCited}</span>`)}
    ${found && figure(CAPTIONS[match], page, found)}
    ${others.map((passage) => figure('The judge also read', passage.page, flowed(passage.text)))}`;
}
