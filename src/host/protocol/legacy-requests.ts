import { z } from 'zod';
import { base64, count, message, parseRequest, struct } from './requests.js';

const file = z
  .object({ bytes: base64.optional(), uri: z.string().optional() })
  .refine(({ bytes, uri }) => (bytes === undefined) !== (uri === undefined), 'must have exactly one of bytes and uri');

const part = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('file'), file }),
  z.object({ kind: z.literal('data') }),
]);

const strings = z.array(z.string()).nullish();
const send = z.object({
  message: z.object({ parts: z.array(part), extensions: strings, referenceTaskIds: strings }),
  configuration: z.object({ acceptedOutputModes: strings, blocking: z.boolean().nullish() }).nullish(),
});

/** Checks what the SDK's translator of version 0.3 takes on trust. The rest is checked after translation. */
export function checkLegacySend(params: unknown, nesting: number): void {
  parseRequest(send, params, nesting);
}

const hasOne = (fields: object) => Object.keys(fields).length === 1;

/** Over HTTP+JSON, 0.3 has the JSON form of its protobuf messages. */
const protoPart = message({
  text: z.string().optional(),
  file: message({ fileWithBytes: base64.optional(), fileWithUri: z.string().optional() })
    .refine(hasOne, 'must have exactly one of fileWithBytes and fileWithUri')
    .optional(),
  data: message({ data: z.looseObject({}) }).optional(),
}).refine(hasOne, 'must have exactly one of text, file and data');
const protoMessage = message({
  messageId: z.string(),
  contextId: z.string().optional(),
  taskId: z.string().optional(),
  role: z.literal(['ROLE_USER', 1], 'must be ROLE_USER'),
  content: z.array(protoPart),
  metadata: struct,
  extensions: strings,
});
// The field is `request` in protobuf, and `message` in JSON.
const protoSend = message({
  message: protoMessage.optional(),
  request: protoMessage.optional(),
  configuration: message({
    acceptedOutputModes: strings,
    blocking: z.boolean().optional(),
    historyLength: count(0),
  }).optional(),
  metadata: struct,
});

/** The same for any body of HTTP+JSON. */
export function checkLegacyRest(body: unknown, nesting: number): z.output<typeof protoSend> {
  return parseRequest(protoSend, body, nesting);
}
