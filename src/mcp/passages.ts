import type { Capture, Span } from '../contract/capture.js';
import { splitSentences } from '../text/sentences.js';

/** A piece of a capture that a model can cite by its id, without retyping a word or a URL. */
export interface Passage extends Span {
  id: string;
  text: string;
  capture: Capture;
}

/** Long enough to hold a fact with its context, and short enough to show as the quote. */
const PASSAGE_LENGTH = 400;

/** Cuts the main text of a capture into runs of whole sentences, none crossing the end of a block. */
export function passageSpans({ text, regions = [] }: Capture): Span[] {
  const spans: Span[] = [];
  let from = 0;
  const outside = regions.filter((region) => region.kind === 'outside_main');
  for (const gap of [...outside, { start: text.length, end: text.length }]) {
    let open: Span | undefined;
    for (const sentence of gap.start > from ? splitSentences(text, from, gap.start) : []) {
      if (open && sentence.end - open.start <= PASSAGE_LENGTH && !text.slice(open.end, sentence.start).includes('\n')) {
        open.end = sentence.end;
      } else {
        open = { ...sentence };
        spans.push(open);
      }
    }
    from = Math.max(from, gap.end);
  }
  return spans;
}

/** Passages as text for a model's prompt, each after its id, under the title and URL of its source. */
export function formatPassages(passages: readonly Passage[]): string {
  return passages
    .map(({ id, text, capture }, index) => {
      const note = capture.source_type === 'model-generated' ? ' (written by a model)' : '';
      const source = `\nSource: ${[capture.title, capture.url].filter(Boolean).join(', ')}${note}`.replace(
        /(?!^)\s+/g,
        ' ',
      );
      return `${capture === passages[index - 1]?.capture ? '' : `${source}\n`}[${id}] ${text.replace(/\s+/g, ' ')}`;
    })
    .join('\n')
    .trimStart();
}
