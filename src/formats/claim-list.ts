import type { Citation, Claim } from '../contract/claim.js';
import { isRecord } from '../contract/recognise.js';
import type { Location, Observation } from '../contract/report.js';
import { SOURCE_TYPES } from '../contract/source-type.js';
import { type Fields, records, string } from './loose.js';
import { describeSource, invalidClaim } from './submission.js';
import { isoDate } from './typed-date.js';

const NAMES = {
  claim: 'claim claims claimtext statement assertion sentence text',
  url: 'url urls sourceurl citationurl link sourcelink uri href source citation',
  quote: 'quote quotes quotation excerpt supportingexcerpt supportingquote sourcequote quotetext quotedtext',
  title: 'title sourcetitle',
  publisher: 'publisher',
  publication_date: 'publicationdate',
  retrieved_at: 'retrievedat',
  source_type: 'sourcetype',
  confidence: 'confidence',
};
export type Column = keyof typeof NAMES;

/** Of two headers for one column, the lower rank wins: `url` over `source`. */
const COLUMNS = new Map(
  Object.entries(NAMES).flatMap(([column, names]) =>
    names.split(' ').map((name, rank) => [name, { column: column as Column, rank }] as const),
  ),
);

/** The column that a header or key names, however it is cased, spaced or annotated. */
export function columnOf(header: string): { column: Column; rank: number } | undefined {
  return (
    COLUMNS.get(header) ??
    COLUMNS.get(
      header
        .slice(0, 100)
        .toLowerCase()
        .replace(/\([^()]*\)|[^a-z\d]/g, ''),
    )
  );
}

function byColumn(fields: Fields): Partial<Record<Column, unknown>> {
  const row: Partial<Record<Column, unknown>> = {};
  const ranks: Partial<Record<Column, number>> = {};
  for (const key of Object.keys(fields)) {
    const named = columnOf(key);
    if (!named || fields[key] === null || named.rank > (ranks[named.column] ?? Infinity)) continue;
    row[named.column] = fields[key];
    ranks[named.column] = named.rank;
  }
  return row;
}

/** A message has a `text` too, so that key makes a claim only beside a `url`. */
export const isClaimRow = (value: Fields): boolean =>
  Object.keys(value).some(
    (key) => columnOf(key)?.column === 'claim' && !Array.isArray(value[key]) && (key !== 'text' || 'url' in value),
  );

const PLACEHOLDER = /^(?:n\/?a|#n\/a|none|null|nan|[-–—])$/i;
const filled = (value: unknown) => (PLACEHOLDER.test(string(value)?.trim() ?? '') ? undefined : string(value)?.trim());

/** The addresses in a cell: bare, in angle brackets, as a Markdown link or as a spreadsheet's formula. */
function urlsOf(cell: string): string[] {
  const wrapped = /^=HYPERLINK\("([^"]+)"|^\[[^\]]*\]\((\S+)\)$|^<(\S+)>$/i.exec(cell);
  if (wrapped) return [wrapped[1] ?? wrapped[2] ?? wrapped[3]] as string[];
  return cell
    .split(/(?:[,;|]?\s{1,9}(?:\| )?|[;|])(?=https?:\/\/)/)
    .map((url) => url.replace(/^www\./, 'https://www.'));
}

type Complain = (path: string, expected: string) => void;

function citationsOf(fields: Fields, row: ReturnType<typeof byColumn>, complain: Complain): Citation[] {
  const cells = [row.url ?? []].flat();
  if (cells.some((cell) => typeof cell !== 'string')) complain('url', 'a URL or a file name');
  if (row.quote !== undefined && typeof row.quote !== 'string') complain('quote', 'text');
  const urls = cells.flatMap((cell) => (filled(cell) ? urlsOf(filled(cell) as string) : []));
  const details: Partial<Citation> = {};
  const quote = filled(row.quote);
  // Quote marks typed around the whole cell are not the source's.
  if (quote) details.quote = /^["“„«]([^"“”„«»]+)["”“»]$/.exec(quote)?.[1] ?? quote;
  if (quote && (urls.length > 1 || fields.shared === true)) details.shared = true;
  for (const name of ['title', 'publisher'] as const) if (filled(row[name])) details[name] = filled(row[name]);
  for (const name of ['publication_date', 'retrieved_at'] as const) {
    const date = filled(row[name]);
    if (date && isoDate(date)) details[name] = isoDate(date);
    else if (date) complain(name, `a date that reads only one way, such as 2026-10-02, not "${date}"`);
  }
  if (fields.publication_date === null) details.publication_date = null;
  const type = filled(row.source_type)?.toLowerCase().replace(/[ _]/, '-');
  const knownType = SOURCE_TYPES.find((each) => each === type);
  if (knownType) details.source_type = knownType;
  else if (type) complain('source_type', `one of ${SOURCE_TYPES.join(', ')}`);
  if (fields.opaque === true) details.opaque = true;
  return urls.map((url) => describeSource({ url, ...details }));
}

function confidenceOf(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  const text = typeof value === 'string' ? filled(value) : value === undefined ? undefined : 'NaN';
  if (text === undefined) return undefined;
  return Number(text.normalize('NFKC').replace(',', '.').replace(/\s?%$/, '')) / (text.endsWith('%') ? 100 : 1);
}

/** One entry of a claim list: `{ claim, url, quote? }`, or a `Claim` with its `citations`. */
export function readClaimRow(fields: Fields, location?: Location): Claim {
  const row = byColumn(fields);
  const text = string(row.claim)?.trim();
  if (!text) return invalidClaim(JSON.stringify(fields), 'The field "claim" must be the text of one claim.', location);
  const observations = records(fields.observations).filter(
    ({ code, message }) => (code === 'dangling_marker' || code === 'invalid_claim') && string(message),
  ) as unknown as Observation[];
  const complain: Complain = (path, expected) =>
    observations.push({ code: 'invalid_claim', message: `The field "${path}" must be ${expected}.`, path });

  const citations = citationsOf(fields, row, complain);
  for (const [at, each] of [fields.citations ?? []].flat().entries()) {
    const source = isRecord(each) ? each : { url: each };
    const cited = citationsOf(source, byColumn(source), (path, form) => complain(`citations[${at}].${path}`, form));
    if (cited.length === 0) complain(`citations[${at}]`, 'a URL, or an object with a "url"');
    for (const citation of cited) citations.push(citation);
  }
  const claim: Claim = { claim: text, citations };
  const confidence = confidenceOf(row.confidence);
  if (confidence !== undefined && confidence >= 0 && confidence <= 1) claim.confidence = confidence;
  else if (confidence !== undefined) complain('confidence', 'a number from 0 to 1');
  const place = isRecord(fields.location) && !location?.file ? (fields.location as Location) : location;
  if (place) claim.location = place;
  if (observations.length > 0) claim.observations = observations;
  return claim;
}
