import type { Delivery, Submission } from '../../contract/claim.js';
import type { Parcel } from '../../contract/parcel.js';
import { jsonIn } from '../../contract/recognise.js';
import type { Location, Skipped } from '../../contract/report.js';
import { copiesOf } from '../../custody/envelopes-in.js';
import {
  checkNesting,
  type Entry,
  entriesIn,
  importAnswer,
  isProtocolData,
  isSignedEvidence,
  proseBeside,
  withEntries,
} from '../entries.js';
import { type Fields, preview, record } from '../loose.js';
import { Answer, type TextBlock } from '../providers/answer.js';
import { AGENT_STACK_URI, readExtensions } from '../providers/extensions.js';
import { mergeSubmissions } from '../submission.js';
import { withoutNotes } from './notes.js';
import { answersOf, type Carrier, dataOf, type Reply } from './replay.js';

const ENDS_SENTENCE = /[^\p{Lu}.]{2}[.!?\]]$/u;
const OPENS_SENTENCE = /^(?:\p{Lu}\p{Ll}|#+ )/u;

/** A bridge that has only text parts may send an envelope as its JSON. If that is broken, the text fails as a claim. */
const dataInText = (text: string) => (text.includes('"claim"') ? jsonIn(text) : undefined);

async function importCarriers(carriers: Carrier[], location?: Location): Promise<Submission> {
  const entries: Entry[] = [];
  const texts: Submission[] = [];
  const skipped: Skipped[] = [];
  const skip = (text: string, reason: string) => skipped.push({ text, reason, ...location });
  if (carriers.length === 0) skip('', 'task with no artifact or message');
  for (const { parts, metadata, fromUser } of carriers) {
    const answer = new Answer();
    const blocks: TextBlock[] = [];
    for (const part of parts) {
      const data = 'data' in part ? part.data : 'text' in part ? dataInText(part.text) : undefined;
      checkNesting(data);
      const hasEntries = entries.length < entriesIn(data, location, entries).length;
      if (!('text' in part) || hasEntries) answer.endParagraph();
      const beside = hasEntries && !fromUser && proseBeside(data);
      if (beside) blocks.push(answer.append(`${beside}\n\n`));
      if (hasEntries || isProtocolData(data)) continue;
      if ('file' in part) skip(part.file, 'file part');
      else if ('data' in part) skip(preview(data), 'data part');
      else if (fromUser) skip(part.text, 'instruction');
      else if (part.fromFile) blocks.push(answer.append(`\n\n${part.text}\n\n`));
      else {
        // Parts may be chunks cut anywhere, or whole sentences. Offsets in the metadata count no separator.
        const isNew = ENDS_SENTENCE.test(blocks.at(-1)?.text.slice(-3) ?? '') && OPENS_SENTENCE.test(part.text);
        if (isNew && !(AGENT_STACK_URI in record(metadata))) answer.endParagraph();
        blocks.push(answer.append(part.text));
      }
    }
    readExtensions(metadata, blocks, answer);
    texts.push(await importAnswer(answer, location));
  }
  const isCopy = copiesOf(carriers.flatMap(dataOf));
  const claims = entries.filter((entry) => !('envelope' in entry && isCopy(entry.envelope)));
  return withEntries(claims, withoutNotes(mergeSubmissions([...texts, { claims: [], skipped }])));
}

/** A reply that carries receipts or captures, with its text exactly as its sender signed it. */
function parcelOf({ ids, delivered }: Reply): Parcel | undefined {
  const data = delivered.flatMap(dataOf);
  if (!data.some(isSignedEvidence)) return undefined;
  const texts = delivered.map(({ parts }) =>
    parts.map((part) => ('text' in part && !part.fromFile ? part.text : '')).join(''),
  );
  return { ...ids, text: texts.filter(Boolean).join('\n\n'), data };
}

/** What a run of A2A objects answered, task by task. `locate` gives the place of the object that opened each. */
export async function importA2A(events: Fields[], locate: (event: number) => Location | undefined): Promise<Delivery> {
  const deliveries: Delivery[] = [];
  for (const reply of answersOf(events)) {
    const parcel = parcelOf(reply);
    deliveries.push({
      ...(await importCarriers(reply.carriers, locate(reply.first))),
      ...(parcel && { parcels: [parcel] }),
    });
  }
  return mergeSubmissions(deliveries);
}
