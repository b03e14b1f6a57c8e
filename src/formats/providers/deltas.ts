import { type Fields, field, list, record, records } from '../loose.js';

/** Each function adds up the events of one response, or gives undefined if some are missing. */
export type Join = (events: Fields[]) => Fields | undefined;

const textOf = (pieces: unknown[]) => pieces.filter((piece) => typeof piece === 'string').join('');

/** Gathers the pieces of each block, choice or candidate. */
function byIndex(pieces: Fields[]): Fields[][] {
  const groups = new Map<unknown, Fields[]>();
  for (const piece of pieces) {
    const key = piece.index ?? 0;
    if (!groups.get(key)?.push(piece)) groups.set(key, [piece]);
  }
  return [...groups.values()];
}

/** OpenAI's last event repeats the whole response. */
export const joinResponse: Join = (events) => {
  const { type, response } = record(events.at(-1));
  const isWhole = type === 'response.completed' || type === 'response.incomplete';
  return isWhole && list(record(response).output).length > 0 ? record(response) : undefined;
};

export const joinMessage: Join = (events) => {
  const blocks = byIndex(events.filter(({ type }) => String(type).startsWith('content_block_')));
  if (events[0]?.type !== 'message_start' || !events.some(({ type }) => type === 'message_stop')) return undefined;
  if (blocks.some(([first]) => !first?.content_block)) return undefined;
  const content = blocks.map((pieces) => {
    const block = record(pieces[0]?.content_block);
    const deltas = pieces.map(({ delta }) => record(delta));
    const citations = [...list(block.citations), ...deltas.flatMap(({ citation }) => citation ?? [])];
    return { ...block, text: textOf([block, ...deltas].map(({ text }) => text)), citations };
  });
  return { content };
};

export const joinCompletion: Join = (events) => {
  const groups = byIndex(events.flatMap(({ choices }) => records(choices)));
  if (groups.length === 0 || !groups.every((pieces) => pieces.some((piece) => field(piece, 'finishReason'))))
    return undefined;
  const choices = groups.map((pieces) => {
    const deltas = pieces.map(({ delta }) => record(delta));
    const annotations = deltas.flatMap((delta) => list(delta.annotations));
    return { message: { content: textOf(deltas.map(({ content }) => content)), annotations } };
  });
  // Perplexity repeats its lists of sources beside the choices.
  const latest = (name: string) =>
    events.map((event) => field(event, name)).findLast((value) => list(value).length > 0);
  return { choices, citations: latest('citations'), searchResults: latest('searchResults') };
};

/** The offsets and indices of Gemini's grounding count through the whole stream. */
export const joinCandidates: Join = (events) => {
  const groups = byIndex(events.flatMap(({ candidates }) => records(candidates)));
  if (!groups.every((pieces) => pieces.some((piece) => field(piece, 'finishReason')))) return undefined;
  // A whole response keeps its parts, which its offsets count from.
  if (events.length === 1) return events[0];
  const candidates = groups.map((pieces) => {
    const parts = pieces.flatMap(({ content }) => records(record(content).parts)).filter(({ thought }) => !thought);
    const all = (name: string) => pieces.flatMap((piece) => list(field(field(piece, 'groundingMetadata'), name)));
    return {
      content: { parts: [{ text: textOf(parts.map(({ text }) => text)) }] },
      groundingMetadata: { groundingChunks: all('groundingChunks'), groundingSupports: all('groundingSupports') },
    };
  });
  return { candidates };
};
