import { createCapture } from '../../src/custody/digest.js';
import { importMarkdown } from '../../src/formats/markdown/index.js';
import { claim, finding, reportOf, source } from './reports.js';

const mill = createCapture({
  url: 'https://mill.example/reports/q3',
  text: `Third-quarter production\n\nThe Northfield mill ran all three lines from July, for the first time since the flood. Ore output rose 14% in the third quarter, to 4,800 tonnes. The new flotation process cut waste by a fifth. Recovery rates were unchanged at 91%.\n\nUnit costs fell 3% despite dearer power, and the company expects them to hold at that level until the spring.`,
});
const board = createCapture({
  url: 'https://safety.example/notices/114',
  text: 'Inspectors returned to the site on 12 October and examined the tailings dam. The east shaft is not cleared to reopen until the supports are replaced. A further inspection is planned for January.',
});

function cite(capture, text, quote = {}) {
  const start = capture.text.indexOf(text);
  const details =
    capture === mill
      ? { title: 'Third-quarter production report', publisher: 'Northfield Mining', source_type: 'primary' }
      : { title: 'Notice 114: east shaft', publisher: 'Mill Safety Board', publication_date: null };
  return source({
    url: capture.url,
    capture: capture.sha256,
    ...details,
    quote: { match: 'exact', text, start, end: start + text.length, ...quote },
  });
}

const answer = `## Production

Ore output at Northfield rose 14% in the third quarter, to 4,800 tonnes. A new flotation process cut waste by a fifth. The company says that "unit costs fell 8% despite dearer power".

## Safety and outlook

The east shaft has been cleared to reopen. Inspectors will return in January. What comes next?

- Exports through the port doubled over the year.
- Analysts expect the mill to be sold in 2027.
- Recovery rates held at 91%.`;

const judged = (label, score) => ({ support: { label, score } });
const results = [
  { sources: [cite(mill, 'Ore output rose 14% in the third quarter, to 4,800 tonnes.')] },
  { sources: [cite(mill, 'The new flotation process cut waste by a fifth.')] },
  {
    verdict: 'rejected',
    support: null,
    sources: [
      cite(mill, 'Unit costs fell 3% despite dearer power', {
        match: 'altered',
        cited: 'Unit costs fell 8% despite dearer power',
      }),
    ],
    findings: [
      finding('quote_altered', 'The quote says "8%" where the source says "3%".'),
      {
        ...finding('envelope_changed', 'The summariser changed this citation and did not say so.'),
        hop: 'Summariser',
        hop_id: 'c',
      },
    ],
  },
  {
    verdict: 'rejected',
    ...judged('contradicted', 0.01),
    sources: [
      cite(board, 'The east shaft is not cleared to reopen until the supports are replaced.', { match: 'located' }),
    ],
    findings: [finding('contradicted', 'The source says the opposite of the claim.')],
  },
  {
    flagged: true,
    ...judged('supported', 0.91),
    sources: [cite(board, 'A further inspection is planned for January.')],
    findings: [finding('undated', 'The source states no date of publication.')],
  },
  {
    verdict: 'unverified',
    support: null,
    sources: [
      {
        url: 'https://port.example/subscribers/traffic',
        quote: { match: 'unchecked', cited: 'Exports doubled in a year.' },
      },
    ],
    findings: [finding('source_unavailable', 'The page asks for a login (HTTP 403).')],
    exception: { reason: 'Checked against the print edition.', by: 'the research desk' },
  },
  {
    verdict: 'unverified',
    support: null,
    sources: [],
    findings: [finding('uncited', 'The sentence cites no source.')],
  },
  { verdict: 'quoted', support: null, sources: [cite(mill, 'Recovery rates were unchanged at 91%.')] },
];

const hop = (id, agent, parents, fields = {}) => ({
  id,
  agent,
  parents,
  signed: true,
  trusted: true,
  faults: [],
  signed_at: '2026-11-01T08:00:00Z',
  ...fields,
});
const hops = [
  hop('a', 'Web researcher', []),
  hop('b', 'Archive researcher', [], { signed: false, trusted: false, signed_at: undefined }),
  hop('c', 'Summariser', ['a', 'b'], { faults: ['envelope_changed'] }),
  hop('d', 'Writer', ['c']),
];

const { claims, skipped } = importMarkdown(answer, { file: 'answer.md' });

/** A report with every verdict, an altered quote, an exception and a faulty hop. */
export const showcase = {
  title: 'How did the Northfield mill do in the third quarter?',
  answer,
  captures: [mill, board],
  report: {
    ...reportOf(claims.map((each, at) => claim({ claim: each.claim, location: each.location, ...results[at] }))),
    skipped,
    custody: { hops },
  },
};

/** The same text in every field that another party fills in. */
export function filledWith(text) {
  const quote = { match: 'altered', text: `${text} a`, cited: `${text} b`, start: 0, end: text.length + 2 };
  const fields = {
    title: text,
    publisher: text,
    publication_date: text,
    retrieved_at: text,
    source_type: text,
    quote,
    evidence: [{ text, start: 900, end: 999 }],
  };
  const sources = [`javascript:${text}`, ` data:text/html,${text}`, `https://mill.example/${text}`].map((url) =>
    source({ url, ...fields }),
  );
  const findings = [{ ...finding('quote_altered', text), hop: text, hop_id: text }];
  const failed = { claim: text, verdict: 'rejected', sources, findings, location: { file: text, line: 1 } };
  const report = reportOf([claim(failed), claim({ ...failed, exception: { reason: text, by: text } })]);
  const custody = { hops: [hop(text, text, [], { key: text, signed_at: text, faults: ['bad_signature'] })] };
  return { title: text, answer: text, report: { ...report, skipped: [{ text, reason: text }], custody } };
}
