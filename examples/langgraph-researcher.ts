import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { cite, createVerifier, type Envelope, splitSentences } from 'citewire';
import { handOff, parcelOf } from 'citewire/a2a';
import { connect } from 'citewire/host';
import { readSourceFile } from 'citewire/sources';

// Start `citewire serve` first. Its writer needs no access to the documents: signed passages travel with the claims.
const writer = await connect(process.argv[2] ?? 'http://127.0.0.1:8420/agents/writer/');
const verifier = await createVerifier({ sources: 'examples/docs' });

const State = Annotation.Root({
  topic: Annotation<string>,
  envelopes: Annotation<Envelope[]>,
  answer: Annotation<string>,
});

const graph = new StateGraph(State)
  .addNode('research', async ({ topic }) => {
    const capture = await readSourceFile('examples/docs/fleet.md');
    const envelopes = splitSentences(capture.text).flatMap((span) => {
      const claim = capture.text.slice(span.start, span.end);
      return claim.startsWith(topic) ? cite({ claim, passages: [{ capture, ...span }], confidence: 0.9 }) : [];
    });
    return { envelopes };
  })
  .addNode('write', async ({ envelopes }) => {
    const hop = await verifier.hop({ agent: 'langgraph researcher' });
    for (const envelope of envelopes) hop.add(envelope);
    return { answer: parcelOf(await handOff(hop, writer, { text: 'Write this up.' })).text };
  })
  .addEdge(START, 'research')
  .addEdge('research', 'write')
  .addEdge('write', END)
  .compile();

console.log((await graph.invoke({ topic: 'Puffin' })).answer);
await verifier.close();
