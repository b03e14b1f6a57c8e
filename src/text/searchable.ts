import { Finder } from './finder.js';
import { type Folded, fold } from './fold.js';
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

/** The forms in which a source is searched, each made on first use. */
class Searchable {
  readonly raw: Finder;
  private wholeView: FoldedView | undefined;
  private runningView: FoldedView | null | undefined;

  constructor(private readonly source: SourceText) {
    this.raw = new Finder(source.text);
  }

  get whole(): FoldedView {
    this.wholeView ??= view(fold(this.source.text));
    return this.wholeView;
  }

  /** The running text, without page headers, footnote marks and hidden nodes. Null if it has none of them. */
  get running(): FoldedView | null {
    if (this.runningView === undefined) {
      const { text, regions = [] } = this.source;
      const skip: Span[] = regions.filter(({ kind, reason }) => kind === 'interruption' || reason === 'hidden');
      for (const { 0: mark, index } of text.matchAll(FOOTNOTE_MARK))
        skip.push({ start: index, end: index + mark.length });
      this.runningView = skip.length > 0 ? view(fold(text, skip)) : null;
    }
    return this.runningView;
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
