import * as fc from 'fast-check';

export const A = 'https://mill.example/q3';
export const B = 'https://port.example/news';

export function envelope(claim = 'Ore rose 14%.', url = A) {
  const source = {
    url,
    publisher: 'Mill',
    title: 'Q3',
    publication_date: '2026-10-02',
    retrieved_at: '2026-11-01T08:00:00Z',
    supporting_excerpt: 'Output rose 14% in Q3.',
    source_type: 'secondary',
  };
  return { citation_contract_version: '1.0', claim, sources: [source], confidence: 0.9 };
}

/** Each claim as `[text, …urls]`. */
export const cited = ({ claims }) => claims.map(({ claim, citations }) => [claim, ...citations.map(({ url }) => url)]);

export const codes = ({ claims }) => claims.map(({ observations = [] }) => observations.map(({ code }) => code).join());

/** Sentences whose characters take one to four bytes, so that each offset unit counts them differently. */
export const sentence = fc
  .tuple(
    fc.constantFrom('Ore', 'Café output', 'Tin 😀', 'Zinc in 東京', 'Lead 𠮷'),
    fc.constantFrom('rose', 'fell'),
    fc.nat(999),
  )
  .map(([subject, verb, amount]) => `${subject} ${verb} ${amount}%.`);

export const url = fc.nat(30).map((id) => `https://mill.example/report?id=${id}`);

export const citedSentences = fc.array(fc.record({ claim: sentence, url }), { minLength: 1, maxLength: 12 });

/** Text that would act in Markdown, HTML, XML, a spreadsheet or a terminal. */
export const HOSTILE = [
  '<script>window.hacked = 1</script>',
  '</script><img src=x onerror="window.hacked = 1">',
  '"><svg onload=window.hacked=1>',
  '[click](javascript:window.hacked=1) ![x](https://evil.example/x.png)',
  '<https://evil.example> https://evil.example www.evil.example',
  '# Heading *a* _b_ `c` ~~d~~ | e | &amp; \\',
  '1. Item [1] [^1] [flagged: x]',
  '=HYPERLINK("https://evil.example", "x")',
  '@SUM(1) -2+3',
  ']]> <!-- \u001B[31m \u0000 \uD800 \uFFFF \u202E',
  'a\n\n---\n[1]: https://evil.example',
];
