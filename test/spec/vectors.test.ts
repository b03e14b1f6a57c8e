import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publishedSchemas } from '../../scripts/published-schemas.js';
import { isCitationRequest, looksLikeEnvelope } from '../../src/contract/recognise.js';
import { captureDigest, openVoucher, vouchFor } from '../../src/custody/capture-part.js';
import { canonical, createCapture, digestOf, idOf } from '../../src/custody/digest.js';
import { envelopesIn } from '../../src/custody/envelopes-in.js';
import { fingerprintOf } from '../../src/custody/fingerprint.js';
import { Ledger } from '../../src/custody/ledger.js';
import { openReceipt, signReceipt } from '../../src/custody/receipt.js';
import { createSigner } from '../../src/custody/signature.js';
import { subjectOf } from '../../src/verify/subject.js';

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}.json`, import.meta.url), 'utf8'));
const vectors = (name) => read(`spec/vectors/${name}`);
const each = (cases) => test.each<ReturnType<typeof read>>(cases);
const { keys, captures, receipts, refused } = vectors('signatures');

test.each(Object.entries(publishedSchemas))('schema/%s.json is what the code accepts', (name, schema) => {
  expect(read(`schema/${name}`)).toEqual(schema);
});

each(vectors('canonical'))('canonical form: $name', (vector) => {
  const value = JSON.parse(vector.json);
  expect([canonical(value), digestOf(value)]).toEqual([vector.canonical, vector.digest]);
});

each(vectors('envelopes'))('envelope: $name', ({ value, kind, error, id, fingerprint }) => {
  expect(looksLikeEnvelope(value) ? 'envelope' : isCitationRequest(value) ? 'request' : null).toBe(kind);
  if (kind !== 'envelope') return;
  expect(subjectOf({ envelope: value }).observations?.[0]?.code ?? null).toBe(error);
  expect([idOf(value) ?? null, fingerprintOf(value)]).toEqual([id, fingerprint]);
});

each(vectors('wrapped'))('wrapped envelopes: $name', ({ data, envelopes }) => {
  expect(envelopesIn(data)).toEqual(envelopes);
});

each(captures)('capture: $name', async ({ key, signed_at, part, digest }) => {
  const capture = createCapture({ ...part.capture, text: part.text });
  expect(await vouchFor(capture, await createSigner(keys[key]), new Date(signed_at))).toEqual(part);
  expect(captureDigest(part)).toBe(digest);
  expect(await openVoucher(part.voucher, digest)).toEqual({ key: keys[key].x, signedAt: signed_at });
});

each(receipts)('receipt: $name', async ({ key, body, jws, id }) => {
  const receipt = { id, jws, body, key: keys[key].x };
  expect(await signReceipt(await createSigner(keys[key]), body)).toEqual(receipt);
  expect(await openReceipt(jws)).toEqual(receipt);
});

each(refused)('refused receipt: $name', async ({ jws }) => {
  expect(await openReceipt(jws)).toBeUndefined();
});

each(vectors('chains'))('chain: $name', async ({ parcel, input, faults }) => {
  const ledger = new Ledger(() => true);
  await ledger.receive({ ...parcel, messageId: parcel.message_id, taskId: parcel.task_id });
  expect(ledger.inputs).toEqual([input]);
  const found = ledger.trace().chain.faults;
  expect(found.map(({ hop, code, envelope }) => ({ agent: hop.signed ? hop.agent : null, code, envelope }))).toEqual(
    faults,
  );
});
