import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SendMessageRequest } from '@a2a-js/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { audit } from '../../src/api/index.js';
import { recordOf, sealBundle } from '../../src/custody/bundle.js';
import { openReceipt, signReceipt } from '../../src/custody/receipt.js';
import { connect, startHost } from '../../src/host/index.js';
import { verdictsOf } from '../../src/verify/hop-receipt.js';
import { scripted } from '../host/harness/index.js';
import { envelope, portEnvelope, SOURCES, URL_PORT, URL_Q3 } from '../mill.js';
import { agent, folder, research, write } from './chains.js';
import { filesWith, MARKED, MARKER, recordsIn } from './hosted.js';

function documents(text = MARKED) {
  const docs = folder();
  mkdirSync(join(docs, 'mill'));
  const path = join(docs, 'mill', 'q 3.txt');
  writeFileSync(path, text);
  return { docs, path, url: pathToFileURL(path).href };
}
const { docs, path, url: FILE } = documents();
const SOURCES_BY_NAME = [docs, { url: URL_Q3, title: 'Seams', text: `${MARKED} It is dry.` }, SOURCES[1]];

/** Records an answer that has a claim on the port beside what is given. */
async function answer(records, { text = '', data = [], sources = SOURCES_BY_NAME }) {
  const hop = await agent('writer', { keyring: records.keyring, sources });
  await hop.receive({ text: '', data: [portEnvelope(), ...data] });
  const emission = await hop.answer({ text });
  await records.keep(emission);
  return emission.taskId;
}
const quoting = (name, words = MARKED) => `It says "${words}" ([source](<${name}>)).`;

async function verdicts(records, id) {
  const { problems, report } = await audit(await records.export(id), records);
  expect(problems).toEqual([]);
  return report.claims.map(({ claim, verdict }) => (claim ? verdict : 'erased'));
}

test.each([
  ['mill/q 3.txt', FILE],
  ['./mill/q%203.txt#top', FILE],
  [path, FILE],
  ['Seams', URL_Q3],
])('a source that is cited as %s is audited, looked up, rechecked and erased by its URL', async (name, source) => {
  const home = folder();
  const records = await recordsIn(home);
  const id = await answer(records, { text: quoting(name) });
  expect(await verdicts(records, id)).toEqual(['quoted', 'quoted']);
  expect(await records.answers(source)).toMatchObject([{ claims: [{ claim: expect.stringContaining(MARKER) }] }]);
  const { sources } = await records.recheck(id, { offline: true, sources: SOURCES_BY_NAME });
  expect(sources[1]).toMatchObject({ url: source, status: 'unchanged' });
  await records.erase({ source });
  expect([filesWith(MARKER, home), await verdicts(records, id)]).toEqual([[], ['quoted', 'erased']]);
});

test.each([
  ['a path that led nowhere', { text: quoting('../mill/q 3.txt'), sources: SOURCES }],
  ['an envelope with a path for its URL', { data: [envelope({}, { url: 'q 3.txt', supporting_excerpt: MARKED })] }],
  ['an envelope with no claim', { data: [{ citation_contract_version: '1.0', confidence: 1, at: FILE, MARKED }] }],
  ['a misnamed field', { data: [envelope({ sources: [{ link: FILE, quote: MARKED }] })] }],
  ['an unknown field', { data: [portEnvelope({ see_also: { url: FILE, quote: MARKED } })] }],
])('erasing reaches a source that is named only in %s', async (_, given) => {
  const home = folder();
  const records = await recordsIn(home);
  const id = await answer(records, given);
  await records.erase({ source: FILE });
  expect([filesWith(MARKER, home), await verdicts(records, id)]).toEqual([[], ['quoted', 'erased']]);
});

test('erasing spares a file of the same name, and a page that only links to the source', async () => {
  const records = await recordsIn(folder());
  const words = `The kiln is described at ${FILE} in full.`;
  const namesake = await answer(records, {
    text: quoting('mill/q 3.txt', 'Ore is dear.'),
    sources: [documents('Ore is dear.').docs],
  });
  const linking = await answer(records, {
    data: [portEnvelope({ claim: 'The kiln is described.' }, { supporting_excerpt: words })],
    sources: [{ url: URL_PORT, text: `${SOURCES[1].text} ${words}` }],
  });
  const { answers } = await records.erase({ source: FILE });
  expect(answers).toMatchObject([{ task_id: linking, erased: 0 }]);
  expect([(await verdicts(records, namesake))[1], await verdicts(records, linking)]).toEqual([
    'quoted',
    ['quoted', 'quoted'],
  ]);
});

test('erasing finds the path in the log of a task that has no record', async () => {
  const home = folder();
  const host = await startHost({ agents: [scripted], db: join(home, 'tasks.db'), port: 0 });
  onTestFinished(() => host.close());
  const parts = [{ text: 'Check.' }, { data: { claim: MARKED, url: 'mill/q 3.txt' } }];
  const message = { messageId: 'm', role: 'ROLE_USER', parts };
  const { id } = await (await connect(host.url)).sendMessage(SendMessageRequest.fromJSON({ message }));
  const records = await recordsIn(home);
  expect((await records.erase({ source: FILE })).tasks).toEqual([id]);
  expect(filesWith(MARKER, home)).toEqual([]);
});

test("the last hop cannot put another's capture under a name of its own choosing", async () => {
  const { emission, signer } = await write(await research([envelope()]));
  const record = recordOf(emission);
  const [honest] = record.report.claims;
  const sources = [{ ...honest.sources[0], url: 'https://ministry.example/report' }];
  record.report.claims.push({ ...honest, envelope: undefined, sources });
  const { body } = await openReceipt(record.receipts.pop());
  record.receipts.push((await signReceipt(signer, { ...body, verdicts: verdictsOf(record.report) })).jws);
  const { problems } = await audit(await sealBundle(record, signer));
  expect(problems).toMatchObject([{ code: 'quote', claim: 1 }]);
});
