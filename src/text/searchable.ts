import { Finder } from './finder.js';
import { type Folded, fold } from './fold.js';
import { isListNumber } from './list-numbers.js';
import type { Span } from './sentences.js';

/** A capture, as far as matching needs it. */
export interface SourceText {
  text: string;
  regions?: readonly (Span & { kind: string; reason?: string })[];
}

export interface FoldedView {
  folded: Folded;
  finder: Finder;
}

/** Footnote marks that a reader leaves out: after punctuation they are neither an index nor an exponent. */
const FOOTNOTE_MARK = /\[\^[\w-]{1,30}\]|(?<=[^\d\s][.,;:!?"”’]|\d{4}[.,;])(?:(?:\[\d{1,3}\]){1,20}|[⁰¹²³⁴-⁹]{1,3})/g;

const view = (folded: Folded): FoldedView => ({ folded, finder: new Finder(folded.key) });

/** The sets of ranges that a quote may leave out. */
function skipsOf({ text, regions = [] }: SourceText): Span[][] {
  const [numbers, others]: [Span[], Span[]] = [[], []];
  for (const region of regions) {
    if (region.kind === 'interruption') (isListNumber(text, region) ? numbers : others).push(region);
    else if (region.reason === 'hidden') others.push(region);
  }
  for (const { 0: mark, index } of text.matchAll(FOOTNOTE_MARK))
    others.push({ start: index, end: index + mark.length });
  if (numbers.length > 0 && others.length > 0) return [[...numbers, ...others], numbers, others];
  return [numbers, others].filter((skip) => skip.length > 0);
}

/** The forms in which a source is searched, each made on first use. */
class Searchable {
  readonly raw: Finder;
  private wholeView: FoldedView | undefined;
  private skips: Span[][] | undefined;
  private readonly runningViews: FoldedView[] = [];

  constructor(private readonly source: SourceText) {
    this.raw = new Finder(source.text);
  }

  get whole(): FoldedView {
    this.wholeView ??= view(fold(this.source.text));
    return this.wholeView;
  }

  /** The whole text, and then the running text: without page headers, footnote marks and hidden nodes. */
  *views(): Generator<FoldedView> {
    yield this.whole;
    this.skips ??= skipsOf(this.source);
    for (const [at, skip] of this.skips.entries()) {
      this.runningViews[at] ??= view(fold(this.source.text, skip));
      yield this.runningViews[at];
    }
  }
}

const cache = new WeakMap<SourceText, Searchable>();

export function searchable(source: SourceText): Searchable {
  let found = cache.get(source);
  if (found?.raw.text !== source.text) {
    found = new Searchable(source);
    cache.set(source, found);
  }
  return found;
}
