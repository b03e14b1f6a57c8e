import { cite, createVerifier } from 'citewire';
import { readSourceFile } from 'citewire/sources';

const verifier = await createVerifier({ offline: true });

const researcher = await verifier.hop({ agent: 'researcher' });
const capture = await readSourceFile('examples/docs/fleet.md');
for (const quote of [
  'Kittiwake is the first electric ferry on the sound.',
  'Dunlin is a launch for foot passengers.',
]) {
  researcher.add(cite({ claim: quote, passages: [{ capture, quote }], confidence: 0.7 }), capture);
}

// The editor makes a source look better than it is, and does not say so.
const editor = await verifier.hop({ agent: 'editor' });
await editor.receive(await researcher.send({ text: 'Edit this.' }));
const envelopes = structuredClone(editor.envelopes);
Object.assign(envelopes[0]?.sources[0] ?? {}, { source_type: 'primary' });

const writer = await verifier.hop({ agent: 'writer' });
await writer.receive(await editor.send({ text: 'Write this up.', envelopes }));
const { text, report } = await writer.answer({ text: writer.envelopes.map(({ claim }) => claim).join(' ') });

console.log(text);
for (const { message } of report.claims.flatMap(({ findings }) => findings)) console.log(message);
await verifier.close();
