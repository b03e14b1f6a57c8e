const sentence = (n: number) => `Output at mill ${n} rose ${n % 90}% in the third quarter, its owner said.`;
const url = (n: number) => `https://mill.example/reports/${n}`;
const quote = (n: number) => `Output rose ${n % 90}% in Q3.`;
const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n + 1));

const envelope = (n: number) => ({
  citation_contract_version: '1.0',
  claim: sentence(n),
  sources: [
    {
      url: url(n),
      publisher: 'Mill',
      title: 'Q3',
      publication_date: '2026-10-02',
      retrieved_at: '2026-11-01T08:00:00Z',
      supporting_excerpt: quote(n),
      source_type: 'secondary',
    },
  ],
  confidence: 0.9,
});

function gemini(count: number) {
  let end = 0;
  const sentences = times(count, (n) => `Café ${sentence(n)}${n % 5 ? ' ' : '\n\n'}`);
  const groundingSupports = sentences.map((text, at) => {
    const startIndex = end;
    end += Buffer.byteLength(text);
    return { segment: { startIndex, endIndex: end, text }, groundingChunkIndices: [at] };
  });
  const groundingMetadata = { groundingChunks: times(count, (n) => ({ web: { uri: url(n) } })), groundingSupports };
  return { candidates: [{ content: { parts: [{ text: sentences.join('') }] }, groundingMetadata }] };
}

/** For each format, a text that holds a given count of claims. */
export const INPUTS: Record<string, (count: number) => string> = {
  'Markdown, inline links': (count) =>
    times(count, (n) => `${sentence(n)} ([mill.example](${url(n)}))${n % 5 ? ' ' : '\n\n'}`).join(''),
  'Markdown, source list': (count) =>
    `${times(count, (n) => `- ${sentence(n)}[${n}]`).join('\n')}\n\nSources:\n${times(count, (n) => `[${n}] Q3 report, ${url(n)}`).join('\n')}`,
  'Markdown, one paragraph': (count) => times(count, (n) => `${sentence(n)} (${url(n)})`).join(' '),
  'Markdown, table': (count) =>
    `| Mill | Output | Source |\n|-|-|-|\n${times(count, (n) => `| ${n} | ${n % 90} t | ${url(n)} |`).join('\n')}`,
  CSV: (count) => `claim,url,quote\n${times(count, (n) => `"${sentence(n)}",${url(n)},${quote(n)}`).join('\n')}`,
  'JSON Lines': (count) =>
    times(count, (n) => JSON.stringify({ claim: sentence(n), url: url(n), quote: quote(n) })).join('\n'),
  Envelopes: (count) => JSON.stringify(times(count, envelope), null, 2),
  'A2A task': (count) => {
    const parts = [{ text: times(count, sentence).join('\n\n') }, ...times(count, (n) => ({ data: envelope(n) }))];
    return JSON.stringify({ id: 't', status: { state: 'TASK_STATE_COMPLETED' }, artifacts: [{ parts }] });
  },
  Gemini: (count) => JSON.stringify(gemini(count)),
};
