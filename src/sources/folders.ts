import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LRUCache } from 'lru-cache';
import type { Capture } from '../contract/capture.js';
import { hostOf, isAt, sourceKey } from '../contract/url.js';
import { isInside, isPassedOver, linksToFileIn, listSourceFiles, readSourceFile } from './files.js';
import { mediaTypeOfName } from './formats.js';
import { isWebUrl, MB, unavailable } from './reading.js';
import { isSavedCapture } from './saved.js';
import { addTo } from './supplied.js';

/** A folder that the operator named, or one file in it. */
interface Root {
  folder: string;
  real: string;
  only?: string;
}

export interface Match {
  captures: Capture[];
  live: boolean;
}

/** No document has these names, and a near miss would print what they hold. */
const KEY_FILE = /\.(?:pem|key|env|p12|pfx)$|[\\/]id_(?:rsa|ecdsa|ed25519)$/i;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Sites serve one page with and without `www.`, TLS and a final slash, and state only one of these as canonical. */
const pageKey = (url: string) => sourceKey(url).replace(/^https?:\/\/(?:www\.)?|\/(?=\?|$)/g, '');

/** Where a mirror such as wget's keeps a page: under its host, then its path. */
function mirrorPaths(url: string): string[] {
  const parsed = URL.parse(sourceKey(url));
  if (!parsed || parsed.hash) return [];
  const path = decoded(parsed.pathname).replace(/\/$/, '') + parsed.search;
  if (path.split(/[\\/]/).includes('..')) return [];
  const hosts = new Set([parsed.host, parsed.host.replace(/^www\./, '')]);
  return [...hosts].flatMap((host) => ['', '.html', '/index.html'].map((ending) => host + path + ending));
}

function localPaths(cited: string): string[] {
  if (/^file:/i.test(cited)) return [fileURLToPath(cited)];
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(cited)) return [];
  return [...new Set([cited, decoded(cited.replace(/#.*/s, ''))])].map((path) => path.replaceAll('\\', '/'));
}

/** The next hop looks a capture up by the cited URL, so another spelling of its address must travel with it. */
function alsoAt(cited: string, capture: Capture): Capture {
  return isAt(capture, cited) ? capture : { ...capture, aliases: [...(capture.aliases ?? []), cited] };
}

/** The folders and files that the operator named. Nothing outside them is ever opened. */
export class SourceFolders {
  readonly #roots: Root[] = [];
  readonly #read = new LRUCache<string, Capture, string>({
    maxSize: 256 * MB,
    sizeCalculation: (capture) => capture.text.length + 1000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: path }) => readSourceFile(path),
  });
  readonly #indexes = new Map<string, Promise<Map<string, string[]>>>();
  #files?: Promise<string[]>;

  async add(path: string, isFolder: boolean): Promise<void> {
    const folder = isFolder ? resolve(path) : dirname(resolve(path));
    this.#roots.push({ folder, real: await realpath(folder), ...(!isFolder && { only: resolve(path) }) });
  }

  /** The file that a citation names by its path, or that states the cited URL as its own. */
  async find(cited: string): Promise<Match | undefined> {
    const web = isWebUrl(cited);
    let paths = await this.#atPaths(web ? mirrorPaths(cited) : localPaths(cited), !web);
    if (paths.length === 0 && web) paths = (await this.#stating(hostOf(cited) === 'doi.org')).get(pageKey(cited)) ?? [];
    if (paths.length === 0 && !web) paths = (await this.#saved()).get(sourceKey(cited)) ?? [];
    if (paths.length === 0) return undefined;
    const captures = await Promise.all(paths.map((path) => this.#capture(path)));
    // A saved capture stands for the live page that it was, so that a rerun gives the same verdicts.
    if (paths.every(isSavedCapture)) return { captures: captures.map((each) => alsoAt(cited, each)), live: true };
    const other = captures.findIndex((capture) => capture.sha256 !== captures[0]?.sha256);
    if (other > 0)
      throw unavailable(`It is ambiguous: ${paths[0]} and ${paths[other]} both match it, and they differ.`);
    const capture = captures[0] as Capture;
    return { captures: [web ? { ...capture, url: cited } : capture], live: false };
  }

  /** A file with the cited name. A name alone is no match, but the user will want to know why. */
  async namesake(cited: string): Promise<string | undefined> {
    const byName = await this.#index('name', async (path) => [basename(path)]);
    return byName.get(basename(decoded(URL.parse(cited)?.pathname ?? cited)))?.[0];
  }

  async #atPaths(paths: string[], fromWorkingFolder: boolean): Promise<string[]> {
    const found = new Set<string>();
    for (const { folder, real, only } of this.#roots) {
      for (const path of paths) {
        for (const place of new Set([resolve(folder, path), ...(fromWorkingFolder ? [resolve(path)] : [])])) {
          const inside = isInside(real, place) ? join(folder, relative(real, place)) : place;
          const allowed = only
            ? inside === only
            : isInside(folder, inside) &&
              !KEY_FILE.test(inside) &&
              !relative(folder, inside).split(sep).some(isPassedOver) &&
              (await linksToFileIn(real, inside));
          if (allowed) found.add(inside);
        }
      }
    }
    return [...found];
  }

  async #capture(path: string): Promise<Capture> {
    const { mtimeMs, size } = await stat(path);
    return this.#read.forceFetch(`${mtimeMs} ${size} ${path}`, { context: path });
  }

  /** Saved captures by all their addresses. One from a tool may have a `file:` or `mcp:` URL, or a bare path. */
  #saved(): Promise<Map<string, string[]>> {
    return this.#index('saved', async (path) => {
      const capture = isSavedCapture(path) ? await this.#capture(path).catch(() => undefined) : undefined;
      return capture ? [capture.url, ...(capture.aliases ?? [])].map(sourceKey) : [];
    });
  }

  /** Files by the addresses that they state. A PDF states only a DOI and is slow to read, so it waits for one. */
  #stating(withPdfs: boolean): Promise<Map<string, string[]>> {
    return this.#index(withPdfs ? 'doi' : 'url', async (path) => {
      if (!withPdfs && /pdf|word/.test(mediaTypeOfName(path) ?? '')) return [];
      const capture = await this.#capture(path).catch(() => undefined);
      return capture ? [capture.url, ...(capture.aliases ?? [])].filter(isWebUrl).map(pageKey) : [];
    });
  }

  #index(name: string, keysOf: (path: string) => Promise<string[]>): Promise<Map<string, string[]>> {
    const build = async () => {
      this.#files ??= Promise.all(
        this.#roots.map(({ folder, only }) => (only ? [only] : listSourceFiles(folder, { onUnreadable() {} }))),
      ).then((lists) => [...new Set(lists.flat())]);
      const index = new Map<string, string[]>();
      for (const path of await this.#files) for (const key of await keysOf(path)) addTo(index, key, path);
      return index;
    };
    return this.#indexes.getOrInsertComputed(name, () => build());
  }
}
