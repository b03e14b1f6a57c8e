import { parseDate } from './dates.js';
import { isRecord, isWebUrl, oneLine, type Reading } from './reading.js';

const DATE_FIELDS = ['publicationdate', 'datepublished', 'published', 'publishedat', 'publisheddate', 'publishedtime'];
const LOOSE_DATE_FIELDS = ['publishdate', 'pubdate', 'date'];

/** The metadata in a record of fields, such as front matter, whatever the case and separators of their names. */
export function metadataOf(record: unknown): Omit<Reading, 'text'> {
  if (!isRecord(record)) return {};
  const fields = new Map(
    Object.entries(record).map(([name, value]) => [name.toLowerCase().replace(/[-_ ]/g, ''), value]),
  );
  const first = (names: string[], read: (value: unknown) => string | null) =>
    names.map((name) => read(fields.get(name))).find(Boolean) ?? null;
  const language = first(['lang', 'language'], oneLine) ?? '';
  const canonical = first(['canonicalurl', 'canonical', 'url', 'sourceurl', 'permalink', 'source'], (value) =>
    isWebUrl(value) ? value.trim() : null,
  );
  return {
    title: first(['title', 'headline'], oneLine),
    publisher: first(['publisher', 'sitename', 'ogsitename'], (value) => oneLine(isRecord(value) ? value.name : value)),
    publication_date: first([...DATE_FIELDS, ...LOOSE_DATE_FIELDS], (value) => parseDate(value, language)),
    ...(canonical && { canonical: [canonical] }),
  };
}
