import { sourceKey } from '../../contract/url.js';
import { parseDate } from '../../sources/dates.js';
import { isWebUrl } from '../../sources/reading.js';

interface Entry {
  url: string;
  aliases?: string[];
  title: string | null;
  publication_date: string | null;
  body: string;
  /** False if the body may end early, at an imitated header. */
  complete: boolean;
  /** Nothing rules out that another page wrote some of this entry. */
  unconfirmed: boolean;
}

/** What a call says of the entries to come. */
interface Expected {
  /** The addresses that it asked for, as it wrote them. */
  asked?: string[];
  /** How many entries the server is sure to have written, if it wrote any. A search can always fall short. */
  fewest?: number;
}

/** Every header has such a line. It is counted even where a title of several lines has broken the header. */
const ADDRESS_LINE = /^(?:\[\d+\] )?URL: /gm;

export const stated = (value = '') => (/^(?:N\/A|undefined|\(no title\)|)$/.test(value.trim()) ? null : value.trim());

function entryAt(text: string, { groups = {}, index, 0: head }: RegExpExecArray, end?: number) {
  return {
    url: groups.url as string,
    title: stated(groups.title),
    publication_date: parseDate(groups.date),
    body: text.slice(index + head.length, end).trimEnd(),
  };
}

/**
 * Splits a text at the headers of its entries. Servers escape nothing, so a page's text or title can imitate a header,
 * and nine hits with an imitation are, byte for byte, ten honest hits. But a page can only add headers: the split is
 * certain if there are no more than the server must have written.
 */
export function entries(text: string, header: RegExp, { asked = [], fewest = 1 }: Expected = {}): Entry[] {
  const headers = [...text.matchAll(header)].filter((match) => isWebUrl(match.groups?.url));
  const certain = headers.length === fewest && text.match(ADDRESS_LINE)?.length === fewest;
  const [sole] = asked;
  if (headers[0] && asked.length === 1 && isWebUrl(sole)) {
    // Whatever it looks like, all of it came from the one page.
    const { url, ...entry } = entryAt(text, headers[0]);
    return [
      { ...entry, url: sole, ...(certain && url !== sole && { aliases: [url] }), complete: true, unconfirmed: false },
    ];
  }
  const keys = new Set(asked.map(sourceKey));
  const addresses = new Set(headers.map(({ groups }) => sourceKey(groups?.url as string)));
  const fits = addresses.size === headers.length && (keys.size === 0 || [...addresses].every((key) => keys.has(key)));
  const all = headers.map((match, at) => ({
    ...entryAt(text, match, headers[at + 1]?.index),
    complete: fits,
    unconfirmed: !(certain && (fits || fewest === 1)),
  }));
  return all.filter(({ url }, at) => at === 0 || keys.size === 0 || keys.has(sourceKey(url)));
}
