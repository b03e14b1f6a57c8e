import * as z from 'zod';
import { envelopeJsonSchema } from '../src/contract/envelope.js';
import { bundleSchema, sealSchema } from '../src/custody/bundle.js';
import { capturePartSchema, voucherSchema } from '../src/custody/capture-part.js';
import { receiptSchema } from '../src/custody/receipt.js';
import { tombstoneSchema } from '../src/custody/tombstone.js';
import { citationRequestSchema } from '../src/verify/citation-request.js';

/** What a receiver accepts, so members that it does not know are allowed. */
const accepted = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input' });

/** The files of schema/, by name. */
export const publishedSchemas = {
  'envelope-1.0': envelopeJsonSchema(),
  'request-1.0': accepted(citationRequestSchema),
  'capture-1': accepted(capturePartSchema),
  'voucher-1': accepted(voucherSchema),
  'receipt-1': accepted(receiptSchema),
  'bundle-1': accepted(bundleSchema),
  'seal-1': accepted(sealSchema),
  'tombstone-1': accepted(tombstoneSchema),
};
