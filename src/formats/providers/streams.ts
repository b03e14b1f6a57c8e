import { isRecord } from '../../contract/recognise.js';
import { type Fields, field, list, record, records } from '../loose.js';
import { type Item, unreadable } from '../submission.js';
import { type Join, joinCandidates, joinCompletion, joinMessage, joinResponse } from './deltas.js';

interface Stream {
  /** Whether a value is an event of this kind. `alone` says that it is the whole input. */
  has(value: Fields, alone: boolean): boolean;
  /** Whether a value carries on the response that these events began. */
  continues(value: Fields, events: Fields[]): boolean;
  join: Join;
}

const typed = (pattern: RegExp) => (value: Fields) => typeof value.type === 'string' && pattern.test(value.type);
const isMessageEvent = typed(/^(?:(?:message|content_block)_(?:start|delta|stop))$/);
const isResponseEvent = typed(/^response\./);
const isKeepAlive = typed(/^(?:ping|keepalive)$/);
const isFinished = (piece: Fields) => Boolean(field(piece, 'finishReason'));

/** Perplexity puts an empty delta beside the message of a whole response. Azure opens with a chunk of no choices. */
const isChunk = ({ object, choices }: Fields) =>
  Array.isArray(choices) &&
  (object === '' ||
    object === 'chat.completion.chunk' ||
    object === 'chat.completion.done' ||
    records(choices).some((choice) => choice.delta && !(choice.message && isFinished(choice))));

const STREAMS: Stream[] = [
  {
    has: isMessageEvent,
    continues: (value) => isMessageEvent(value) && value.type !== 'message_start',
    join: joinMessage,
  },
  {
    has: isResponseEvent,
    continues: (value, events) => isResponseEvent(value) && value.type !== 'response.created' && !joinResponse(events),
    join: joinResponse,
  },
  {
    has: isChunk,
    continues(value, events) {
      const last = record(events.at(-1));
      const opens = value.id && last.id && value.id !== last.id;
      return isChunk(value) && !opens;
    },
    join: joinCompletion,
  },
  {
    // A chunk has the shape of a whole response. One that is given alone and has no id is taken for that, trimmed.
    has: (value, alone) =>
      Array.isArray(value.candidates) &&
      (Boolean(field(value, 'responseId')) || (!alone && !records(value.candidates).every(isFinished))),
    continues(value, events) {
      const last = record(events.at(-1));
      const [id, lastId] = [field(value, 'responseId'), field(last, 'responseId')];
      if (id && lastId) return id === lastId;
      return list(value.candidates).length > 0 && !records(last.candidates).some(isFinished);
    },
    join: joinCandidates,
  },
];

const isOtherDelta = typed(/^(?:(?:content|text)-delta|citation-start|AIMessageChunk)$/);

/** A piece of a stream that is not read: of Cohere, the AI SDK, LangChain, Bedrock or Gemini's Interactions API. */
const isOtherEvent = (value: Fields) =>
  isOtherDelta(value) ||
  (value.lc !== undefined && list(value.id).at(-1) === 'AIMessageChunk') ||
  value.contentBlockDelta !== undefined ||
  (typeof value.event_type === 'string' && /^(?:text-generation|(?:content|step)\.delta)$/.test(value.event_type));

/**
 * Puts the response that a provider's stream adds up to in the place of its events. Read one at a time they would give
 * pieces of sentences without their citations, so a stream that cannot be added up is refused.
 */
export function* joinStreams(items: Item[], alone: boolean): Generator<Item> {
  for (let at = 0; at < items.length; at++) {
    const item = items[at] as Item;
    const { value, location } = item;
    const fields = isRecord(value) && !('claim' in value) ? value : undefined;
    if (fields && isOtherEvent(fields))
      throw unreadable("this provider's stream is not read. Give the final response.", location);
    const stream = fields && STREAMS.find(({ has }) => has(fields, alone));
    if (!stream) {
      yield item;
      continue;
    }
    const events = [fields];
    for (; at + 1 < items.length; at++) {
      const next = record(items[at + 1]?.value);
      if (stream.continues(next, events)) events.push(next);
      else if (!isKeepAlive(next)) break;
    }
    const response = stream.join(events);
    if (!response) {
      const cause = 'the stream that starts here is not whole. Give all of its events, or the final response.';
      throw unreadable(cause, location);
    }
    yield { value: response, location };
  }
}
