import type { Capture, CaptureInit } from '../contract/capture.js';
import type { Citation } from '../contract/claim.js';
import { CitewireError, messageOf } from '../contract/errors.js';
import type { SourceType } from '../contract/source-type.js';
import { sourceKey } from '../contract/url.js';
import { createCapture } from '../custody/digest.js';
import { readDocument } from '../sources/formats.js';
import { readMarkdown } from '../sources/markdown.js';
import { isRecord } from '../sources/reading.js';
import { addTo, captureOfText } from '../sources/supplied.js';
import type { SourceLookup, SourceResolver } from '../verify/source-resolver.js';
import type { ToolMapping } from './mapping.js';
import { captureOfPage, joinPages, type Paged } from './pages.js';
import { type Passage, passageSpans } from './passages.js';
import { fromResource, fromToolError, fromToolResult, parseJsonBlocks } from './results.js';
import type { Retrieved } from './retrieved.js';

export interface RecordOptions {
  /** The server's name, for the record of each call. */
  server?: string;
  /** By tool name: where an unknown tool keeps its sources, or `false` for one whose results are not evidence. */
  tools?: Record<string, ToolMapping | false>;
  /** The operator's word on all that this server retrieves. Text that a model wrote stays `model-generated`. */
  sourceType?: SourceType;
  /** The operator's word that no page in this server's listings imitates another's entry. */
  trustListings?: boolean;
  /** The folder that a filesystem server's relative paths start from. */
  root?: string;
  /** Reads a linked resource and records it. */
  readLink?: (uri: string) => Promise<unknown>;
}

/** All that is known of one address. */
interface Source {
  captures: Capture[];
  pages: Map<string, Paged[]>;
  joined?: Promise<Capture[]>;
  failure?: string;
  readLink?: () => Promise<unknown>;
}

/** Text as a reader would give it: a model quotes what a page shows, not its tags. */
async function toCapture({ verbatim, ...init }: CaptureInit & { verbatim?: boolean }): Promise<Capture> {
  if (verbatim || !/html|json|markdown/.test(init.media_type ?? '')) return captureOfText(init);
  const origin = { url: init.url, contentType: init.media_type };
  const asText = init.media_type === 'text/markdown' || (init.complete === false && /json/.test(init.media_type ?? ''));
  const { canonical: _, ...read } = await (asText
    ? readMarkdown(init.text)
    : readDocument(Buffer.from(`\uFEFF${init.text}`), origin));
  return createCapture({
    ...init,
    ...read,
    title: init.title ?? read.title,
    publisher: init.publisher ?? read.publisher,
    publication_date: init.publication_date ?? read.publication_date,
    complete: init.complete !== false && read.complete !== false,
  });
}

/** What an agent retrieved. It gives passages to a model and, as `sources`, their text to the verifier. */
export class CaptureLog implements SourceResolver {
  readonly #sources = new Map<string, Source>();
  readonly #ofResult = new WeakMap<object, Capture[]>();
  readonly #all: Capture[] = [];
  readonly #passagesOf = new Map<Capture, Passage[]>();
  readonly #passages = new Map<string, Passage>();
  #lastId = 0;

  /** Records a tool call, and gives the captures in its result. */
  async recordTool(
    call: { name: string; arguments?: unknown },
    result: unknown,
    options: RecordOptions = {},
  ): Promise<Capture[]> {
    const mapping = options.tools && Object.hasOwn(options.tools, call.name) ? options.tools[call.name] : undefined;
    if (!isRecord(result) || mapping === false || result.resultType === 'input_required') return [];
    const blocks = Array.isArray(result.content) ? result.content.filter(isRecord) : [];
    const texts = blocks.flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));
    const structured = result.structuredContent;
    // Revisions before 2026-07-28 allow only objects, so the SDK wraps anything else as `result`.
    const bare = isRecord(structured) && Object.keys(structured).join() === 'result' ? structured.result : structured;
    const values = typeof bare === 'object' && bare ? [bare] : parseJsonBlocks(texts);
    const args = isRecord(call.arguments) ? call.arguments : {};
    const toolCall = { server: options.server ?? 'server', tool: call.name, args, texts, values, root: options.root };
    const found = result.isError ? fromToolError(toolCall) : fromToolResult(toolCall, blocks, mapping);
    return this.#record(result, found, { server: options.server, tool: call.name, arguments: args }, options);
  }

  /** Records the result of `resources/read`, and gives the captures in it. */
  async recordResource(uri: string, result: unknown, options: RecordOptions = {}): Promise<Capture[]> {
    if (!isRecord(result) || !Array.isArray(result.contents)) return [];
    const call = { server: options.server, tool: 'resources/read', arguments: { uri } };
    return this.#record(result, result.contents.flatMap(fromResource), call, options);
  }

  /** The captures that one result gave. */
  of(result: object): Capture[] {
    return this.#ofResult.get(result) ?? [];
  }

  /** Every capture, in the order retrieved. The pages of a paged fetch are separate here, and joined by `resolve`. */
  list(): Capture[] {
    return [...this.#all];
  }

  /** The passages of some captures, or of all. A passage keeps its id for the life of the log. */
  passages(captures: readonly Capture[] = this.#all): Passage[] {
    return captures.flatMap((capture) => {
      const known = this.#passagesOf.get(capture);
      if (known) return known;
      const passages = passageSpans(capture).map((span) => {
        return { id: `p${++this.#lastId}`, ...span, text: capture.text.slice(span.start, span.end), capture };
      });
      for (const passage of passages) this.#passages.set(passage.id, passage);
      this.#passagesOf.set(capture, passages);
      return passages;
    });
  }

  passage(id: string): Passage | undefined {
    return this.#passages.get(id.replace(/[\s[\]]/g, '').toLowerCase());
  }

  /** The citation of a passage, with its quote cut from the capture. Throws for an id that was never given out. */
  cite(id: string): Citation {
    const passage = this.passage(id);
    if (!passage) throw new CitewireError('invalid_input', `No passage has the id ${JSON.stringify(id)}.`);
    const { url, title, publisher, publication_date, retrieved_at, source_type } = passage.capture;
    const stated = { ...(title && { title }), ...(publisher && { publisher }), ...(source_type && { source_type }) };
    return { url, quote: passage.text, ...stated, publication_date, retrieved_at };
  }

  async resolve({ url }: Pick<Citation, 'url'>): Promise<SourceLookup> {
    const source = this.#sources.get(sourceKey(url));
    if (!source) return { status: 'never_retrieved' };
    if (source.captures.length === 0 && source.pages.size === 0) {
      await source.readLink?.().catch((error) => {
        source.failure = `The linked resource cannot be read: ${messageOf(error)}`;
      });
    }
    source.joined ??= Promise.allSettled([...source.pages.values()].flatMap(joinPages).map(toCapture)).then((results) =>
      results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])),
    );
    const captures = [...(await source.joined), ...source.captures];
    if (captures.length > 0) return { status: 'found', captures, live: false };
    return { status: 'unavailable', reason: source.failure ?? 'The tool named it, but returned none of its text.' };
  }

  /** Forgets everything, as a long-lived client should between tasks. Ids are not used again. */
  clear(): void {
    for (const map of [this.#sources, this.#passagesOf, this.#passages]) map.clear();
    this.#all.length = 0;
  }

  #source(url: string): Source {
    const key = sourceKey(url);
    return this.#sources.getOrInsertComputed(key, () => ({ captures: [], pages: new Map() }));
  }

  async #record(result: object, found: Retrieved[], call: Capture['call'], options: RecordOptions): Promise<Capture[]> {
    const { sourceType, readLink } = options;
    const common = { call, retrieved_at: new Date().toISOString(), ...(sourceType && { source_type: sourceType }) };
    const captures: Capture[] = [];
    for (const item of found) {
      const source = this.#source(item.url);
      try {
        if ('failure' in item) source.failure ??= item.failure;
        else if ('link' in item) source.readLink = readLink && (() => readLink(item.url));
        else if ('bytes' in item) {
          const { canonical: _, ...read } = await readDocument(item.bytes, item);
          captures.push(this.#keep(createCapture({ ...common, url: item.url, ...read })));
        } else if (item.page) {
          const paged = { ...common, ...item, page: item.page };
          addTo(source.pages, item.page.run, paged);
          source.joined = undefined;
          const capture = await toCapture(captureOfPage(paged));
          this.#all.push(capture);
          captures.push(capture);
        } else if (/\S/.test(item.text)) {
          const { unconfirmed, ...init } = item;
          const doubt = unconfirmed && !options.trustListings && { unconfirmed };
          captures.push(this.#keep(await toCapture({ ...common, ...init, ...doubt })));
        }
      } catch (error) {
        source.failure = messageOf(error);
      }
    }
    this.#ofResult.set(result, captures);
    return captures;
  }

  /** Files a capture under each of its addresses. Text that was retrieved before keeps its first capture. */
  #keep(capture: Capture): Capture {
    const same = this.#source(capture.url).captures.find(
      (other) =>
        other.sha256 === capture.sha256 &&
        other.complete === capture.complete &&
        other.unconfirmed === capture.unconfirmed &&
        other.source_type === capture.source_type,
    );
    if (same) return same;
    for (const source of new Set([capture.url, ...(capture.aliases ?? [])].map((url) => this.#source(url)))) {
      source.captures.push(capture);
    }
    this.#all.push(capture);
    return capture;
  }
}
