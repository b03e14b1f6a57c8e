import type { Claim } from '../../contract/claim.js';
import { jsonIn, looksLikeEnvelope } from '../../contract/recognise.js';
import type { Skipped } from '../../contract/report.js';
import { holdsEnvelope, wrappedIn } from '../../custody/envelopes-in.js';
import { checkNesting, entriesIn, isProtocolData, proseBeside } from '../entries.js';
import { preview, records } from '../loose.js';
import { importMarkdown } from '../markdown/index.js';
import { readPart } from './replay.js';

/** What an answer says besides its envelope parts. */
export interface Said {
  /** The envelopes within its text, files and other data. */
  wrapped: Record<string, unknown>[];
  claims: Claim[];
  skipped: Skipped[];
}

/** Hundreds of pages. A longer file of plain text is a log, and reading it as prose would hold up the host for seconds. */
const LONGEST_PLAIN_TEXT = 1_000_000;

const cites = (entry: object): entry is Claim => 'citations' in entry && (entry as Claim).citations.length > 0;

/**
 * Reads an answer that a hop is about to sign. A Markdown file is prose like the answer's own. A log, or a record
 * with a field named `claim`, asserts nothing, so in any other part only what cites a source is a claim.
 */
export function importOutgoing(text: string, parts: readonly unknown[], envelopes: readonly unknown[]): Said {
  const textAsData = jsonIn(text);
  const isData = holdsEnvelope([textAsData]);
  const prose = importMarkdown(isData ? '' : text);
  const claims = prose.claims as Claim[];
  const skipped = prose.skipped ?? [];
  const values: unknown[] = [];

  const readProse = (content: string, isWhole: boolean, file?: string) => {
    const found = (importMarkdown(content).claims as Claim[]).filter((claim) => isWhole || cites(claim));
    // Offsets would be taken for those of the answer's text.
    for (const { location, ...claim } of found)
      claims.push(file ? { ...claim, location: { file, line: location?.line } } : claim);
    return found.length > 0;
  };
  const readData = (value: unknown, file?: string) => {
    checkNesting(value);
    const rows = entriesIn(value, file ? { file } : undefined).filter(cites);
    if (rows.length === 0 && !holdsEnvelope([value])) return false;
    values.push(value);
    for (const row of rows) claims.push(row);
    readProse(proseBeside(value), true, file);
    return true;
  };

  if (isData) readData(textAsData);
  for (const part of records(parts).flatMap(readPart)) {
    if ('file' in part) skipped.push({ text: part.file, reason: 'file part' });
    else if ('data' in part) {
      const others = [part.data].flat().filter((value) => !looksLikeEnvelope(value));
      const isRead = others.map((value) => readData(value) || isProtocolData(value)).includes(true);
      if (others.length > 0 && !isRead) skipped.push({ text: preview(part.data), reason: 'data part' });
    } else if (part.fromFile) {
      const { name, isMarkdown } = part.fromFile;
      const json = jsonIn(part.text);
      const isProse = isMarkdown || part.text.length <= LONGEST_PLAIN_TEXT;
      const isRead = json ? readData(json, name) : isProse && readProse(part.text, isMarkdown, name);
      if (!isRead) skipped.push({ text: name, reason: 'file part' });
    }
  }
  return { wrapped: wrappedIn([...envelopes, values]), claims, skipped };
}
