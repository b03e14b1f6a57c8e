import * as z from 'zod';
import { envelopeJsonSchema } from '../src/contract/envelope.js';
import { capturePartSchema, voucherSchema } from '../src/custody/capture-part.js';
import { receiptSchema } from '../src/custody/receipt.js';

/** What a receiver accepts, so members that it does not know are allowed. */
const accepted = (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input' });

/** The files of schema/, by name. */
export const publishedSchemas = {
  'envelope-1.0': envelopeJsonSchema(),
  'capture-1': accepted(capturePartSchema),
  'voucher-1': accepted(voucherSchema),
  'receipt-1': accepted(receiptSchema),
};
