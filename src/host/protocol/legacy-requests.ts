import { z } from 'zod';
import { base64, parseRequest } from './requests.js';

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
