import type { Capture } from '../contract/capture.js';
import type { SourceReport } from '../contract/report.js';
import { sourceKey } from '../contract/url.js';

type Named = Pick<Capture, 'url' | 'aliases'>;
type Cited = Pick<SourceReport, 'url' | 'capture'>;

export const namesOf = ({ url, aliases = [] }: Named): string[] => [url, ...aliases];

/**
 * The addresses by which one record knows its sources. A claim may cite a source by a path, a title or another spelling
 * of its URL, which no capture bears. Only the digest of the text that was read then ties the two.
 */
export class SourceNames {
  /** By a source's key, the keys of each capture that bears it. */
  private readonly aliases = new Map<string, Set<string[]>>();
  private readonly urlsByText = new Map<string, Set<string>>();

  constructor(captures: readonly { capture: Named }[], consulted: readonly Pick<Capture, 'url' | 'sha256'>[]) {
    // A private source travels as many passages, which all have the same names.
    const distinct = new Map(
      [...captures.map(({ capture }) => capture), ...consulted].map((named) => [namesOf(named).join('\n'), named]),
    );
    for (const named of distinct.values()) {
      const keys = namesOf(named).map(sourceKey);
      for (const key of keys) this.aliases.set(key, (this.aliases.get(key) ?? new Set()).add(keys));
    }
    for (const { url, sha256 } of consulted)
      this.urlsByText.set(sha256, (this.urlsByText.get(sha256) ?? new Set()).add(url));
  }

  /** The URLs of what was read for a citation, if it names that in another way. */
  readAs({ url, capture = '' }: Cited): string[] {
    return this.aliases.has(sourceKey(url)) ? [] : [...(this.urlsByText.get(capture) ?? [])];
  }

  /** The keys of all the addresses of a cited source. A path or a title is among them only if nothing was read for it. */
  keysOf(cited: Cited): string[] {
    const read = this.readAs(cited);
    const urls = read.length > 0 && !URL.canParse(cited.url) ? read : [cited.url, ...read];
    return urls.map(sourceKey).flatMap((key) => [...(this.aliases.get(key) ?? [key])].flat());
  }
}
