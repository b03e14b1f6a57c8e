import { parseArgs } from 'node:util';
import { exportBundle } from 'citewire';
import { openReceipt, signReceipt } from '#dist/custody/receipt.js';
import { auditBundle } from '#dist/verify/audit.js';
import { keyring, overTheWire, research, scene, verifierOf } from './scene.js';

const { values } = parseArgs({
  options: { claims: { type: 'string', default: '10000' }, rounds: { type: 'string', default: '4000' } },
});
const [claims, rounds] = [Number(values.claims), Number(values.rounds)];
const quantile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] as number;

async function timed(times: number[], work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  times.push(performance.now() - start);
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
      .map(({ capture, text }) => ({ ...(capture as unknown as object), text }));
    await timed(times.plain, () => signing.check({ claims: envelopes }, { vouched: vouched as never }));
    await timed(times.hop, async () => {
      const hop = await signing.hop({ agent: 'relay' });
      await hop.receive(parcel);
      if ((await hop.send({ text: 'Next.' })).report.summary.quoted !== 10) throw new Error('A claim failed.');
    });
    await timed(times.signatures, async () => signReceipt(signer, (await openReceipt(jws))?.body as never));
  }
  // On a busy machine, the fastest rounds are those that nothing interrupted.
  for (const share of [0.5, 0.1]) {
    const [plain = 0, hop = 0, signatures = 0] = Object.values(times).map((each) => quantile(each, share));
    const figures = {
      'checked alone': plain,
      'as a signed hop': hop,
      'added by custody': hop - plain,
      'of which the two receipts': signatures,
    };
    const line = Object.entries(figures).map(([name, ms]) => `${name} ${ms.toFixed(2)} ms`);
    console.log(`Ten claims, percentile ${share * 100}: ${line.join(', ')}`);
  }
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
  const before = process.cpuUsage();
  for (let round = 0; round < 3; round++) {
    await timed(times, async () => {
      const { intact, report } = await auditBundle(text, await keyring.trust());
      if (!intact || report.summary.quoted !== claims) throw new Error('The audit failed.');
    });
  }
  const { user, system } = process.cpuUsage(before);
  const cost = `${(quantile(times, 0.5) / 1000).toFixed(2)} s, with ${((user + system) / times.length / 1e6).toFixed(2)} s of processor time`;
  console.log(`${claims} claims, ${perSource} to a source, ${(text.length / 1e6).toFixed(0)} MB: audited in ${cost}`);
}

if (rounds > 0) {
  await hopCost();
  await chainSize();
}
for (const perSource of claims > 0 ? [10, claims] : []) await auditTime(perSource);
