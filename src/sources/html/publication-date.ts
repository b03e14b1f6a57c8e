import type { Span } from '../../contract/capture.js';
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
  /updat|modif|revis|review|edited|accessed|retrieved|period|deadline|effective|expires|until|as of|\bborn|joined|\bsince|today|aktualis|geändert|änderung|bearbeitet|\bstand\b|abgerufen|registriert|\bseit\b|heute|mise? à jour|actualiz|atualiz|aggiorna|aktualiz|bijgewerkt|обновл|güncel|更新|수정|تحديث/i;
const OTHER_LABEL = /updated|modif|comment|related|event|current|today|teaser|widget/i;

/** How far from the title, or the end of its article, a byline stands. */
const BEFORE_TITLE = 250;
const AFTER_TITLE = 900;
const LONGEST_BYLINE = 160;

function dateInUrl(url: string): string | undefined {
  const path = (URL.parse(url)?.pathname ?? '').replace(/^\/web\/\d+/, '');
  const match = /[/_-]((?:19|20)\d\d)(?:[/_-](\d\d?)[/_-](\d\d?)|(\d\d)(\d\d))(?:[/_.-]|$)/.exec(path);
  return match ? isoDate(Number(match[1]), Number(match[2] ?? match[4]), Number(match[3] ?? match[5])) : undefined;
}

interface Candidate {
  date: string;
  start: number;
  /** The page says that it is the date of publication. */
  labelled: boolean;
}

function* visibleDates({ text, regions, signals }: Page, language: string, from: number): Generator<Candidate> {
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
  const refused: Span[] = [];
  for (const { start, end, label, value } of signals.dated) {
    if (end - start > LONGEST_BYLINE || !isMain(start)) continue;
    const [shown] = findDates(text.slice(start, end).replace(/\s/g, ' '), language);
    const date = parseDate(value, language) ?? shown?.date;
    const before = wordsBefore(start + (shown?.start ?? 0));
    const labelled = /publish|pubdate|entry-date|post-?_?date/i.test(label) || PUBLISHED.test(before);
    if (OTHER.test(before) || (!labelled && OTHER_LABEL.test(label)))
      refused.push({ start, end: start + (shown?.end ?? 0) });
    else if (date?.length === 10)
      yield { date, start, labelled: labelled || (label.startsWith('time') && signals.dated.length === 1) };
  }
  const offset = Math.max(0, from - BEFORE_TITLE);
  for (const { 0: line, index } of text.slice(offset, from + 30_000).matchAll(/[^\n]+/g)) {
    const start = offset + index;
    if (line.length > LONGEST_BYLINE || start === from || !/\d\d/.test(line) || !isMain(start)) continue;
    const found = findDates(line.replace(/\s/g, ' '), language);
    for (const { date, start: at, end } of found) {
      const before = wordsBefore(start + at);
      if (OTHER.test(before) || refused.some((span) => span.start <= start + at && start + at < span.end)) continue;
      const labelled = PUBLISHED.test(before) && at < 60;
      // A date in a sentence, or one end of a range, is about something else.
      const isProse =
        /\p{L}{2}[.!?。]$/u.test(line) || line.length - (end - at) > 80 || /\d\.? ?(?:[-–]|to|bis) ?$/.test(before);
      if (labelled || (!isProse && !/\p{L}{3}: ?$/u.test(before))) yield { date, start: start + at, labelled };
    }
  }
}

/**
 * The date on which a page says that it was published: in its metadata, else in a byline or its address. A date of
 * change, of a comment or of some event never stands in for it.
 */
export function publicationDate(page: Page, things: Thing[], urls: string[], heading?: Span): string | null {
  const { meta } = page.signals;
  const language = page.signals.language || meta.get('content-language') || meta.get('og:locale') || '';
  const inMeta = (names: RegExp) => [...meta].flatMap(([name, value]) => (names.test(name) ? [value] : []));
  const read = (values: unknown[]) =>
    // The Unix epoch is what a site prints for a missing date.
    values
      .map((value) => parseDate(value, language))
      .filter((date) => date && !/^(?:1970-01-01|1969-12-31)/.test(date));
  const stated = read([...things.map((thing) => thing.datePublished), ...inMeta(PUBLISHED_META)]);
  const whole = stated.find((date) => date?.length === 10);
  if (whole) return whole;

  const from = heading?.start ?? 0;
  const distance = ({ start }: Candidate) =>
    start < from ? (from - start) * 3 : Math.max(0, start - (heading?.end ?? 0));
  const visible = [...visibleDates(page, language, from)].sort((a, b) => distance(a) - distance(b));
  const near = visible.filter((candidate) => distance(candidate) < AFTER_TITLE);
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
  ];
  return found.find((date) => date?.startsWith(stated[0] ?? '')) ?? stated[0] ?? null;
}
