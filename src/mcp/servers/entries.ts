import { sourceKey } from '../../contract/url.js';
import { parseDate } from '../../sources/dates.js';
import { isWebUrl } from '../../sources/reading.js';

interface Entry {
  url: string;
  title: string | null;
  publication_date: string | null;
  body: string;
  /** False if the body may end early, at an imitated header. */
  complete: boolean;
  /** Nothing rules out that an earlier page wrote this entry. */
  unconfirmed: boolean;
}

/** What a call says of the entries to come. */
interface Expected {
  /** Their addresses. */
  asked?: string[];
  /** There cannot be more. */
  most?: number;
  /** How many a full list has, where the call sets no limit. */
  usual?: number;
}

export const stated = (value = '') => (/^(?:N\/A|undefined|\(no title\)|)$/.test(value.trim()) ? null : value.trim());

/** Who writes at an address. On a shared host, the first folder names the account. */
const ownerOf = (key: string) => key.split('/', 4).join('/');

/**
 * Splits a text at the headers of its entries. Servers do not escape them, so a page can imitate one. If the entries
 * do not fit the call, one is an imitation, and only the first is safe. If they fill it, none is: an imitation would
 * have been one too many. A shorter list proves neither.
 */
export function entries(text: string, header: RegExp, { asked = [], most, usual }: Expected = {}): Entry[] {
  const keys = new Set(asked.map(sourceKey));
  const all = [...text.matchAll(header)].filter((match) => isWebUrl(match.groups?.url));
  const found = all
    .map(({ groups = {}, index, 0: head }, at) => ({
      url: groups.url as string,
      title: stated(groups.title),
      publication_date: parseDate(groups.date),
      body: text.slice(index + head.length, all[at + 1]?.index).trimEnd(),
      key: sourceKey(groups.url as string),
    }))
    .filter(({ key }, at) => at === 0 || keys.size === 0 || keys.has(key));
  const full = most ?? usual;
  // A search may list a page with and without tracking parameters, but never twice by one address.
  const addresses = found.map(({ key, url }) => (keys.size > 0 ? key : url));
  const repeated = full !== undefined && new Set(addresses).size < found.length;
  const safe = repeated || all.length > (most ?? all.length) ? found.slice(0, 1) : found;
  const complete = safe.length === all.length;
  const owners = new Set<string>();
  return safe.map(({ key, ...entry }) => {
    const alone = owners.add(ownerOf(key)).size === 1;
    return { ...entry, complete, unconfirmed: !alone && !(complete && all.length === full) };
  });
}
