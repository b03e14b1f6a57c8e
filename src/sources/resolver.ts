import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CitewireError, messageOf } from '../contract/errors.js';
import type { SourceLookup, SourceResolver } from '../verify/source-resolver.js';
import { isConfirmed, setApart } from '../verify/unconfirmed.js';
import { fileFault } from './files.js';
import type { SourceFolders } from './folders.js';
import { isWebUrl } from './reading.js';
import { saveCapture } from './saved.js';
import { checkEntry, readSourceList, type SourceEntry } from './source-list.js';
import { SuppliedSources } from './supplied.js';
import type { WebOptions, WebReader } from './web.js';

/** The path of a folder, a document or a list of sources; one source; or a resolver, such as MCP captures. */
export type SourceInput = string | SourceEntry | SourceResolver;

export interface SourceOptions extends WebOptions {
  /** What the operator supplies. It is trusted, and is consulted before anything is fetched. */
  sources?: SourceInput | readonly SourceInput[];
  /** Fetch nothing. */
  offline?: boolean;
  /** The agent retrieved nothing but `sources`, so any other URL is `never_retrieved`. */
  onlySources?: boolean;
  /** A folder that keeps each fetched source, to be given as `sources` in a later run. */
  saveTo?: string;
  /** Follow a provider's opaque redirect. The provider's terms may forbid it. */
  followOpaque?: boolean;
}

export interface ClosableSourceResolver extends SourceResolver {
  /** Closes open connections. */
  close(): Promise<void>;
}

/** Links that hide the real source, even where the importer did not say so. */
const OPAQUE_REDIRECT = /^https:\/\/vertexaisearch\.cloud\.google\.com\/grounding-api-redirect\//;

const isResolver = (input: unknown): input is SourceResolver =>
  typeof (input as SourceResolver | undefined)?.resolve === 'function';

type Found = SourceLookup & { status: 'found' };

/** Whether a listing speaks for the source, and nothing at hand can bear it out. */
const needsPage = ({ captures }: Found) =>
  !captures.every(isConfirmed) && !captures.some((capture) => capture.complete && isConfirmed(capture));

const joined = (found: Found, earlier?: Found): Found =>
  earlier ? { ...found, captures: [...found.captures, ...earlier.captures] } : found;

async function gather(inputs: readonly SourceInput[]) {
  const supplied = new SuppliedSources();
  const resolvers: SourceResolver[] = [];
  let folders: SourceFolders | undefined;
  for (const [index, input] of inputs.entries()) {
    if (isResolver(input)) resolvers.push(input);
    else if (typeof input !== 'string') supplied.add(checkEntry(input, `sources[${index}]`));
    else {
      const stats = await stat(input).catch((error) => {
        throw new CitewireError('invalid_input', `Cannot read the sources at ${input}. ${fileFault(error)}`);
      });
      const list = stats.isDirectory() ? undefined : await readSourceList(resolve(input));
      for (const entry of list ?? []) supplied.add(entry);
      if (list) continue;
      folders ??= new (await import('./folders.js')).SourceFolders();
      await folders.add(input, stats.isDirectory());
    }
  }
  return { supplied, resolvers, folders };
}

/** Finds cited sources among those that the operator supplied, and then on the web. */
export async function createSourceResolver(options: SourceOptions = {}): Promise<ClosableSourceResolver> {
  const { supplied, resolvers, folders } = await gather([options.sources ?? []].flat());
  let web: Promise<WebReader> | undefined;
  const openWeb = () => (web ??= import('./web.js').then(({ createWebReader }) => createWebReader(options)));
  // A fault in these settings is the caller's, and must not pass for an unavailable source.
  if (!options.offline && (options.allowOrigins?.length || options.proxy)) await openWeb();

  /** What each kind of supplied source has of a citation, in the order in which they are asked. */
  async function* offers(...[citation, call]: Parameters<SourceResolver['resolve']>): AsyncGenerator<SourceLookup> {
    const url = citation.url.trim();
    const listed = await supplied.find(url);
    if (listed) yield { status: 'found', captures: listed, live: false };
    for (const resolver of resolvers) yield await resolver.resolve(citation, call);
    const match = await folders?.find(url);
    if (match) yield { status: 'found', ...match };
    const titled = isWebUrl(url) ? undefined : await supplied.findTitled(url);
    if (titled) yield { status: 'found', captures: titled, live: false };
  }

  const findSupplied = async (...asked: Parameters<SourceResolver['resolve']>): Promise<SourceLookup | undefined> => {
    let found: Found | undefined;
    let failed: SourceLookup | undefined;
    for await (const lookup of offers(...asked)) {
      if (lookup.status === 'unavailable') failed = lookup;
      if (lookup.status !== 'found') continue;
      const all: Found = joined(lookup, found);
      if (!needsPage(all)) return all;
      found = all;
    }
    return found ?? failed;
  };

  const whyNotFetched = (url: string, opaque = OPAQUE_REDIRECT.test(url)) => {
    if (!isWebUrl(url)) return 'It is not among the sources given, and files are read only inside those (--sources).';
    if (options.offline) return 'It is not among the sources given, and fetching is off (--offline).';
    if (opaque && !options.followOpaque) {
      return "It is a provider's opaque redirect, which hides the real source. It is followed only with --follow-opaque.";
    }
    return undefined;
  };

  const fetchLive = async (url: string, signal?: AbortSignal): Promise<Found> => ({
    status: 'found',
    captures: [await (await openWeb()).read(url, signal)],
    live: true,
  });

  const lookUp: SourceResolver['resolve'] = async (citation, call) => {
    const found = await findSupplied(citation, call);
    const url = citation.url.trim();
    // The agent did retrieve a listed page, so `onlySources` does not forbid reading it.
    if (found?.status === 'found' && needsPage(found) && !call?.noFetch) {
      const reason = whyNotFetched(url, citation.opaque);
      if (reason) return setApart(found, options.offline ? 'Fetching the page is off (--offline).' : reason);
      return fetchLive(url, call?.signal).then(
        (page) => setApart(joined(page, found)),
        (error) => {
          call?.signal?.throwIfAborted();
          return setApart(found, messageOf(error));
        },
      );
    }
    if (found) return setApart(found);
    if (options.onlySources) return { status: 'never_retrieved' };
    if (call?.noFetch) return { status: 'unavailable', reason: 'It is not among the sources given.' };
    const reason = whyNotFetched(url, citation.opaque);
    if (!reason) return fetchLive(url, call?.signal);
    const namesake = await folders?.namesake(url);
    const hint = ` ${namesake} has the same name, but a name alone is no match: list it as {"url", "file"} in JSON Lines.`;
    return { status: 'unavailable', reason: namesake ? reason + hint : reason };
  };

  return {
    async resolve(citation, call) {
      call?.signal?.throwIfAborted();
      const lookup = await lookUp(citation, call).catch((error): SourceLookup => {
        call?.signal?.throwIfAborted();
        return { status: 'unavailable', reason: messageOf(error) };
      });
      const { saveTo } = options;
      if (saveTo && lookup.status === 'found' && lookup.live) {
        const captures = [...lookup.captures, ...(lookup.unconfirmed ?? [])];
        await Promise.all(captures.map((capture) => saveCapture(saveTo, capture))).catch((error) => {
          throw new CitewireError('invalid_option', `Cannot save sources in ${saveTo}. ${fileFault(error)}`);
        });
      }
      return lookup;
    },
    async close() {
      await (await web)?.close();
    },
  };
}
