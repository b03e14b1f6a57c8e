import type { Span } from '../../contract/capture.js';
import { regionsAt } from '../../text/regions.js';
import { findDates, isoDate, parseDate } from '../dates.js';
import type { Thing } from './metadata.js';
import type { Page } from './parse.js';

const PUBLISHED_META =
  /^(?:(?:og:)?article:published(?:_time)?|citation_(?:publication_|online_)?date|(?:dc|dcterms)[.:](?:date\.)?issued|(?:.*[.:_-])?(?:date[-_]?published|pub(?:lish|lished|lication)?[-_.]?(?:date|time|at)))$/;
const LOOSE_META = /^(?:(?:dc|dcterms|sailthru)[.:])?(?:date|(?:date\.)?created|creation[-_]?date|datecreated)$/;

/** Words that introduce the date of publication. */
const PUBLISHED =
  /publi[sck]|publié|pubblic|posted|released|issued|veröffentlich|erschienen|erstellt|geschrieben|verfasst|gepostet|\bdatum|\bdate ?:|posté|mis en ligne|geplaatst|dodano|опублик|yayın|发布|發[布佈]|发表|公開|投稿|掲載|입력|등록|작성|نشر/i;
/** Words that introduce some other date. */
const OTHER =
  /updat|modif|revis|reviewed|review date|edited|accessed|retrieved|period|deadline|effective|expires|until|as of|\bborn|joined|\bsince|today|aktualis|geändert|änderung|bearbeitet|\bstand\b|abgerufen|registriert|\bseit\b|heute|mise? à jour|actualiz|atualiz|aggiorna|aktualiz|bijgewerkt|обновл|güncel|更新|수정|تحديث/i;
/** Blog themes put the class `updated` on the one date that they show, beside a class such as `date`. */
const OTHER_LABEL =
  /^(?!.+\bdate\b).*updated|last.?updated|updated[-_]|[-_]updated|modif|comment|related|event|current|today/i;

const CLAUSE = / \p{Ll}{4,} (?:\p{Ll}{1,4} )+$/u;
const BYLINE = /\b(?:by|von|par|por|door|przez)\b|\d:\d\d/i;

/** How far from the title, or the end of its article, a byline stands. */
const BEFORE_TITLE = 250;
const AFTER_TITLE = 900;
const LONGEST_ARTICLE = 30_000;
const LONGEST_BYLINE = 160;

/** A wiki's link to one revision. The metadata there gives the day on which the article was begun, not this text. */
const REVISION = /[?&]oldid=\d/;

function dateInUrl(url: string): string | undefined {
  const path = (URL.parse(url)?.pathname ?? '').replace(/^\/web\/\d+/, '');
  const match = /[/_-]((?:19|20)\d\d)(?:[/_-](\d\d?)[/_-](\d\d?)|(\d\d)(\d\d))(?:[/_.-]|$)/.exec(path);
  return match ? isoDate(Number(match[1]), Number(match[2] ?? match[4]), Number(match[3] ?? match[5])) : undefined;
}

/** The other day that a timestamp in UTC may fall on where it was published, which the page may print. */
function localNeighbour(timestamp: string, date: string): string | undefined {
  const hour = /T(\d\d):(?!00:00)[\d:.]+(?:Z|\+00:?00)$/.exec(timestamp)?.[1];
  if (!hour) return undefined;
  return new Date(Date.parse(date) + (Number(hour) < 11 ? -1 : 1) * 86_400_000).toISOString().slice(0, 10);
}

interface Candidate {
  date: string;
  start: number;
  /** The page says that it is the date of publication. */
  labelled: boolean;
  /** It has a line to itself, as under a signature. */
  alone: boolean;
}

function* visibleDates(
  { text, regions, signals }: Page,
  language: string,
  from: number,
  reach: number,
): Generator<Candidate> {
  const outside = regions
    .filter((region) => region.kind === 'outside_main' && region.reason !== 'hidden')
    .slice(0, 2000);
  const isMain = (at: number) =>
    !outside.some(({ start, end }) => start <= at && at < end && !(start <= from && from < end));
  const wordsBefore = (at: number) =>
    text
      .slice(Math.max(0, at - 40), at)
      .split(/\n+(?=[^\n]*\d)|\d{4}|[|·•]/)
      .at(-1) ?? '';
  // The dates in a table's rows and in subheadings are what the page is about.
  const isContent = (at: number) =>
    (['table_row', 'heading'] as const).some((kind) => regionsAt(regions, kind, { start: at, end: at + 1 }).length > 0);
  const refused: Span[] = [];
  for (const { start, end, label, value } of signals.dated) {
    if (Math.abs(start - from) > reach) continue;
    // Themes put the byline in an aside or a footer of its own, right under the title.
    const underTitle =
      from > 0 &&
      start > from &&
      start - from < BEFORE_TITLE &&
      regionsAt(regions, 'outside_main', { start, end }).every(({ reason }) => reason !== 'comment');
    if (end - start > LONGEST_BYLINE || !(underTitle || isMain(start))) continue;
    const [shown] = findDates(text.slice(start, end).replace(/\s/g, ' '), language);
    const date = parseDate(value, language) ?? shown?.date;
    const before = wordsBefore(start + (shown?.start ?? 0));
    const labelled = /publish|pubdate|entry-date|post-?_?date/i.test(label) || PUBLISHED.test(before);
    if (OTHER.test(before) || (!labelled && OTHER_LABEL.test(label)))
      refused.push({ start, end: start + (shown?.end ?? 0) });
    else if (date?.length === 10)
      yield {
        date,
        start,
        alone: false,
        labelled: labelled || (label.startsWith('time') && signals.dated.length === 1),
      };
  }
  const offset = Math.max(0, from - BEFORE_TITLE);
  for (const { 0: line, index } of text.slice(offset, from + reach).matchAll(/[^\n]+/g)) {
    const start = offset + index;
    if (line.length > LONGEST_BYLINE || start === from || !/\d\d/.test(line) || !isMain(start)) continue;
    const found = findDates(line.replace(/\s/g, ' '), language);
    for (const { date, start: at, end } of found) {
      const before = wordsBefore(start + at);
      if (OTHER.test(before) || refused.some((span) => span.start <= start + at && start + at < span.end)) continue;
      const labelled = PUBLISHED.test(before) && at < 60;
      // A date in a sentence, or one end of a range, is about something else.
      const isProse =
        (/[^mM][.!?。]$/.test(line) && line.length - (end - at) > 12) ||
        (at > 0 && CLAUSE.test(line.slice(0, at)) && !BYLINE.test(line)) ||
        isContent(start) ||
        line.length - (end - at) > (/\d:\d\d/.test(line) ? 130 : 80) ||
        /\d\.? ?(?:[-–]|to|bis) ?$/.test(before);
      if (labelled || (!isProse && !/\p{L}{3}: ?$/u.test(before)))
        yield { date, start: start + at, labelled, alone: line.length === end - at };
    }
  }
}

/**
 * The date on which a page says that it was published: in its metadata, else in a byline or its address. A date of
 * change, of a comment or of some event never stands in for it.
 */
export function publicationDate(page: Page, things: Thing[], urls: string[], heading?: Span): string | null {
  if (urls.some((url) => REVISION.test(url))) return null;
  const { meta } = page.signals;
  const language = page.signals.language || meta.get('content-language') || meta.get('og:locale') || '';
  const inMeta = (names: RegExp) => [...meta].flatMap(([name, value]) => (names.test(name) ? [value] : []));
  const read = (values: unknown[]) =>
    // The Unix epoch is what a site prints for a missing date.
    values
      .map((value) => parseDate(value, language))
      .filter((date) => date && !/^(?:1970-01-01|1969-12-31)/.test(date));
  const values = [...things.map((thing) => thing.datePublished), ...inMeta(PUBLISHED_META)];
  const stated = read(values);
  const first = values.find((value) => read([value])[0]?.length === 10);
  const [whole] = read([first]);
  const otherDay = whole && localNeighbour(String(first), whole);
  if (whole && !otherDay) return whole;

  const from = heading?.start ?? 0;
  const distance = ({ start }: Candidate) =>
    start < from ? (from - start) * 3 : Math.max(0, start - (heading?.end ?? 0));
  const visible = [...visibleDates(page, language, from, whole ? 2 * AFTER_TITLE : LONGEST_ARTICLE)].sort(
    (a, b) => distance(a) - distance(b),
  );
  const near = visible.filter((candidate) => distance(candidate) < AFTER_TITLE);
  if (whole) {
    const printed = [
      ...urls.map(dateInUrl),
      ...near.slice(0, 2).map(({ date }) => date),
      ...stated.filter((date) => date !== whole),
    ];
    return printed.find((date) => date === whole || date === otherDay) ?? whole;
  }
  const labelled = visible.filter((candidate) => candidate.labelled);
  const sole = (candidates: Candidate[]) =>
    new Set(candidates.map(({ date }) => date)).size === 1 ? candidates[0]?.date : undefined;
  const found = [
    near.find((candidate) => candidate.labelled)?.date,
    ...urls.map(dateInUrl),
    heading && near[0]?.date,
    ...read([...inMeta(LOOSE_META), things[0]?.dateCreated]),
    sole(labelled),
    sole(near),
    visible.length === 1 && visible[0]?.alone && page.text.length - visible[0].start < BEFORE_TITLE
      ? visible[0].date
      : undefined,
  ];
  return found.find((date) => date?.startsWith(stated[0] ?? '')) ?? stated[0] ?? null;
}
