import { parseArgs } from 'node:util';
import { exportBundle } from 'citewire';
import { openReceipt, signReceipt } from '#dist/custody/receipt.js';
import { auditBundle } from '#dist/verify/audit.js';
import { keyring, overTheWire, research, scene, verifierOf } from './scene.js';

const { values } = parseArgs({
  options: { claims: { type: 'string', default: '10000' }, rounds: { type: 'string', default: '2000' } },
});
const [claims, rounds] = [Number(values.claims), Number(values.rounds)];
const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1] as number;

/** Processor time, the collector's threads included, so that a busy machine changes it little. */
async function timed(times: number[], work: () => Promise<unknown>) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  times.push((user + system) / 1000);
}

/** The same ten claims, checked against the same passages, with and without a chain of custody. */
async function hopCost() {
  const first = await research(scene(10, 4));
  const { jws } = first.data.at(-1) as { jws: string };
  const [signer, signing] = [await keyring.signer(), await verifierOf()];
  const times = { plain: [] as number[], hop: [] as number[], signatures: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    const [parcel, copy] = [overTheWire(first), overTheWire(first).data as Record<string, never>[]];
    const envelopes = copy.filter(({ claim }) => claim).map((envelope) => ({ envelope }));
    const vouched = copy
      .filter(({ capture }) => capture)
      .map(({ capture, text }) => ({ ...(capture as object), text }));
    await timed(times.plain, () => signing.check({ claims: envelopes }, { vouched: vouched as never }));
    await timed(times.hop, async () => {
      const hop = await signing.hop({ agent: 'relay' });
      await hop.receive(parcel);
      if ((await hop.send({ text: 'Next.' })).report.summary.quoted !== 10) throw new Error('A claim failed.');
    });
    await timed(times.signatures, async () => signReceipt(signer, (await openReceipt(jws))?.body as never));
  }
  const [plain, hop] = [median(times.plain), median(times.hop)];
  console.log(`Ten claims: checked in ${plain.toFixed(2)} ms, and as a signed hop in ${hop.toFixed(2)} ms.`);
  console.log(
    `  Custody adds ${(hop - plain).toFixed(2)} ms. Opening one receipt and signing one: ${median(times.signatures).toFixed(2)} ms.`,
  );
}

async function chainSize() {
  const verifier = await verifierOf();
  let parcel = await research(scene(10, 4));
  for (let hops = 2; hops <= 64; hops++) {
    const hop = await verifier.hop({ agent: 'relay' });
    await hop.receive(overTheWire(parcel));
    parcel = await hop.send({ text: 'Next.' });
    if (Number.isInteger(Math.log2(hops))) console.log(`${hops} hops: ${JSON.stringify(parcel.data).length} bytes`);
  }
}

async function auditTime(perSource: number) {
  const setting = scene(claims, perSource);
  const hop = await (await verifierOf(setting.sources)).hop({ agent: 'writer' });
  await hop.receive(await research(setting));
  const answer = await hop.answer({ text: setting.envelopes.map(({ claim }) => claim).join('\n\n') });
  const text = JSON.stringify(await exportBundle(answer, keyring), null, 2);
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    await timed(times, async () => {
      const { intact, report } = await auditBundle(text, await keyring.trust());
      if (!intact || report.summary.quoted !== claims) throw new Error('The audit failed.');
    });
  }
  const size = `${(text.length / 1e6).toFixed(0)} MB`;
  console.log(`${claims} claims, ${perSource} to a source, ${size}: audited in ${(median(times) / 1000).toFixed(2)} s`);
}

if (rounds > 0) {
  await hopCost();
  await chainSize();
}
for (const perSource of claims > 0 ? [10, claims] : []) await auditTime(perSource);
