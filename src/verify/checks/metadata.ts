import type { Observation } from '../../contract/report.js';
import { fileNameOf, hostOf } from '../../contract/url.js';
import { wordsOf } from '../../text/words.js';
import { instantOf, lastDayOf } from '../dates.js';
import type { SourceCheck } from './check.js';
import { LEEWAY } from './dates.js';

/** Names agree if most of the shorter stands in the longer, as a title does with and without its site's name. */
function namesAgree(a: string, b: string): boolean {
  const [shorter, longer] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length) as [string[], string[]];
  const initials = longer.map((word) => word[0]).join('');
  if (shorter.length === 1 && (initials.includes(shorter[0] as string) || longer.join('') === shorter[0])) return true;
  const held = new Set(longer);
  return shorter.filter((word) => held.has(word)).length > shorter.length / 2;
}

function mismatch(field: string, cited: string, stated: string): Observation {
  return {
    code: 'metadata_mismatch',
    message: `The ${field} is given as "${cited}", but the source says "${stated}".`,
  };
}

export const sameTitle: SourceCheck = ({ citation: { title, url, retrieved_at }, captures: [capture] }) => {
  const stated = capture?.title;
  // Outside an envelope a "title" is often a link's label or a bare domain.
  if (!title || !retrieved_at || !stated || title === stated) return;
  return title === fileNameOf(url) || namesAgree(title, stated) ? undefined : mismatch('title', title, stated);
};

export const samePublisher: SourceCheck = ({ citation: { publisher, url }, captures: [capture] }) => {
  const stated = capture?.publisher;
  if (!publisher || !stated || publisher === stated || publisher === 'unknown') return;
  if (publisher.replace(/^www\./, '') === hostOf(url) || namesAgree(publisher, stated)) return;
  return mismatch('publisher', publisher, stated);
};

export const sameDate: SourceCheck = ({ citation: { publication_date: cited }, captures: [capture] }) => {
  const stated = capture?.publication_date;
  if (!cited || !stated || cited === stated) return;
  const apart = Math.max(instantOf(cited) - lastDayOf(stated), instantOf(stated) - lastDayOf(cited));
  return apart > LEEWAY ? mismatch('publication date', cited, stated) : undefined;
};
