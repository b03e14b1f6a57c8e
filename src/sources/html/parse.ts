import type { Region, Span } from '../../contract/capture.js';
import { byStart } from '../../contract/table-regions.js';
import { unavailable } from '../reading.js';
import { subscript, superscript } from '../scripts.js';
import { type Attributes, decodeAttribute, decodeBytes, decodeRaw, type PageHandler, walkHtml } from './events.js';
import { OrderedList } from './lists.js';
import { BLOCKS, outsideReason, UNSEEN } from './roles.js';
import { Signals } from './signals.js';
import { rowRegions, type Table } from './tables.js';
import { Gap, isBlank, TextBuilder } from './text-builder.js';

export interface Page {
  text: string;
  regions: Region[];
  signals: Signals;
}

/** The parser's work for each tag grows with the depth. Browsers stop at 512. */
const MAX_DEPTH = 5000;
const LONGEST_CELL = 1500;

const isWithinPage = (href?: string) => href?.includes('#') && decodeAttribute(href)?.includes('#');

class PageParser implements PageHandler {
  readonly #out = new TextBuilder();
  readonly #signals = new Signals();
  readonly #regions: Region[] = [];
  readonly #tables: Table[] = [];
  readonly #openTables: Table[] = [];
  /** What to do when the element at a depth closes. */
  readonly #closers: { depth: number; run(): void }[] = [];
  readonly #within = { article: 0, pre: 0, sup: 0, sub: 0, a: 0, hidden: 0, navigation: 0, comment: 0 };
  #depth = 0;
  #unseen: { depth: number; text?: string } | undefined;
  #isMark = false;
  #heading: Span | undefined;
  #listEnd = -1;
  readonly #withSpan = this.#span.bind(this);
  /** The latest cell, while it is open. */
  #cell: Span | undefined;
  /** The open lists, each undefined unless it is numbered. */
  readonly #lists: (OrderedList | undefined)[] = [];
  /** The reversed lists, in the order in which they open. */
  readonly reversed: OrderedList[] = [];

  /** `totals` are the lengths of the reversed lists, from an earlier pass. */
  constructor(
    private readonly numbered: boolean,
    private readonly totals: number[] = [],
  ) {}

  get isSkipping(): boolean {
    return this.#unseen !== undefined;
  }

  open(name: string, attributes: Attributes): void {
    if (++this.#depth > MAX_DEPTH) throw unavailable(`Its elements are nested over ${MAX_DEPTH} deep.`);
    if (this.#unseen) return;
    const out = this.#out;
    const label = attributes.id ? `${attributes.class ?? ''} ${attributes.id}` : (attributes.class ?? '');
    const keep = this.#signals.note(name, attributes, label, this.#withSpan);
    if (UNSEEN.has(name)) {
      const unseen = { depth: this.#depth, text: keep && '' };
      this.#unseen = unseen;
      if (keep) this.#onClose(() => keep(decodeBytes(unseen.text ?? '')));
      return;
    }
    if (BLOCKS.has(name)) this.#blockEdge(name);
    const reason = this.#signals.hides(attributes)
      ? 'hidden'
      : outsideReason(name, attributes, label, this.#within.article > 0);
    if (reason && !this.#within[reason]) {
      this.#enter(reason);
      this.#span((span) => this.#regions.push({ kind: 'outside_main', reason, ...span }));
    }
    if (name === 'br') out.lineBreak();
    else if (name === 'article' || name === 'pre' || name === 'sub') this.#enter(name);
    else if (name === 'li') this.#openItem(attributes);
    else if (name === 'ol' || name === 'ul' || name === 'menu') this.#openList(name, attributes);
    else if (name === 'button') out.gap(Gap.space);
    else if (name === 'q') this.#quoteMarks();
    else if (name === 'a' && isWithinPage(attributes.href)) this.#enter(name);
    else if (name === 'rt') this.#span((span) => this.#regions.push({ kind: 'interruption', ...span }));
    else if (name === 'sup') {
      this.#enter(name);
      this.#isMark = false;
      this.#span((span) => this.#isMark && this.#regions.push({ kind: 'interruption', ...span }));
    } else if (name[0] === 'h' && /^h[1-6]$/.test(name)) {
      this.#span((span) => {
        this.#heading = span;
        this.#regions.push({ kind: 'heading', level: Number(name[1]), ...span });
      });
    } else if (name[0] === 't' || name === 'caption') this.#openTablePart(name, attributes);
  }

  text(raw: string): void {
    if (this.#unseen) {
      if (this.#unseen.text !== undefined) this.#unseen.text += raw;
      return;
    }
    const within = this.#within;
    // Most pieces are the indentation between two tags.
    if (!within.pre && !within.sup && !within.sub && isBlank(raw)) {
      this.#out.gap(Gap.space);
      return;
    }
    const text = decodeRaw(raw);
    if (within.sup) {
      // A raised link within the page, or a raised note in brackets, marks a footnote.
      this.#isMark ||= within.a > 0 || text.startsWith('[');
      const inBrackets = /[[\]]/.test(text) || this.#out.touching === '[';
      const isPower = /\d/.test(this.#out.touching) && /^[a-df-nq-z]$/i.test(text);
      this.#out.write(inBrackets ? text : isPower ? `^${text}` : superscript(text));
    } else if (within.sub && /\d/.test(this.#out.touching)) this.#out.write(subscript(text));
    else if (within.pre) this.#out.writeAsIs(text.replace(/\r\n?/g, '\n'));
    else this.#out.write(text);
  }

  close(name: string): void {
    while (this.#closers.at(-1)?.depth === this.#depth) this.#closers.pop()?.run();
    if (this.#unseen?.depth === this.#depth) this.#unseen = undefined;
    else if (!this.#unseen && BLOCKS.has(name)) this.#blockEdge(name);
    else if (name === 'button') this.#out.gap(Gap.space);
    if (name === 'li') this.#listEnd = this.#out.length;
    this.#depth--;
  }

  finish(): Page {
    const text = this.#out.toString();
    for (const table of this.#tables) for (const row of rowRegions(table, text)) this.#regions.push(row);
    return { text, regions: this.#regions.sort(byStart), signals: this.#signals };
  }

  /** Menus and threads of comments are lists too, but their style sheets take the numbers away. */
  #openList(name: string, attributes: Attributes): void {
    const { hidden, navigation, comment } = this.#within;
    const numbered = this.numbered && name === 'ol' && hidden + navigation + comment === 0;
    const list = numbered ? new OrderedList(attributes, this.totals[this.reversed.length]) : undefined;
    if (list && attributes.reversed !== undefined) this.reversed.push(list);
    this.#lists.push(list);
    this.#onClose(() => this.#lists.pop());
  }

  /** A reader may copy an item with its number or without. */
  #openItem(attributes: Attributes): void {
    const { hidden, navigation, comment } = this.#within;
    const marker = this.#lists.at(-1)?.item(attributes, hidden > 0);
    if (!marker || navigation + comment > 0) return;
    const span = this.#out.mark(marker);
    this.#onClose(() => this.#out.unmark(span) && this.#regions.push({ kind: 'interruption', ...span }));
  }

  #openTablePart(name: string, attributes: Attributes): void {
    const table = this.#openTables.at(-1);
    if (name === 'table') {
      if (table) table.layout = true;
      const inner: Table = {
        span: this.#span(() => this.#tables.push(inner)),
        rows: [],
        heading: this.#heading,
        followsList: this.#listEnd === this.#out.length,
        inHead: false,
        layout: attributes.role === 'presentation',
      };
      this.#openTables.push(inner);
      this.#onClose(() => this.#openTables.pop());
    } else if (name === 'td' || name === 'th') {
      const row = table?.rows.at(-1);
      this.#out.cellEdge(row !== undefined && row.start >= 0 && !table?.layout);
      const cell = Object.assign(
        this.#span(({ start, end }) => {
          if (!table || !row) return;
          if (row.start < 0) row.start = start;
          row.end = end;
          table.layout ||= end - start > LONGEST_CELL;
        }),
        {
          header: name === 'th' || table?.inHead,
          columns: Number(attributes.colspan) || 1,
          rows: Number(attributes.rowspan) || 0,
        },
      );
      row?.cells.push(cell);
      this.#cell = cell;
      this.#onClose(() => {
        this.#cell = undefined;
      });
    } else if (table && name === 'tr') table.rows.push({ start: -1, end: -1, cells: [] });
    else if (table && name === 'caption') table.caption = this.#span(() => {});
    else if (table && (name === 'thead' || name === 'tbody' || name === 'tfoot')) table.inHead = name === 'thead';
  }

  /** A browser draws the marks around a quotation, so a reader may type them or, having copied it, lack them. */
  #quoteMarks(): void {
    const mark = (char: string) => {
      this.#out.write(char);
      this.#regions.push({ kind: 'interruption', start: this.#out.length - 1, end: this.#out.length });
    };
    mark('“');
    this.#onClose(() => mark('”'));
  }

  /** Editors wrap a cell's text in a paragraph, which must not break its row apart. */
  #blockEdge(name: string): void {
    if (!this.#cell || this.#cell.start >= 0 || name === 'table' || name === 'tr') this.#out.gap(Gap.block);
  }

  #onClose(run: () => void): void {
    this.#closers.push({ depth: this.#depth, run });
  }

  #enter(name: 'article' | 'pre' | 'sup' | 'sub' | 'a' | 'hidden' | 'navigation' | 'comment'): void {
    this.#within[name]++;
    this.#onClose(() => this.#within[name]--);
  }

  /** The span of the open element's text. `then` runs when it closes, if it has any. */
  #span(then: (span: Span) => void): Span {
    const span = this.#out.open();
    this.#onClose(() => this.#out.close(span) && then(span));
    return span;
  }
}

/**
 * Reads the whole of a page. Nothing is dropped as boilerplate: what is not the main text is marked. With `numbered`
 * off, the items of ordered lists get no numbers.
 */
export function parsePage(utf8: Buffer, { numbered = true } = {}): Page {
  let page = new PageParser(numbered);
  walkHtml(utf8, page);
  if (page.reversed.length > 0) {
    page = new PageParser(
      numbered,
      page.reversed.map(({ length }) => length),
    );
    walkHtml(utf8, page);
  }
  return page.finish();
}
