import { describe, expect, test } from 'vitest';
import { importMarkdown } from '../../src/formats/markdown/index.js';

const A = 'https://mill.example/q3';
const B = 'https://port.example/news';
const NAMES = { [A]: 'A', [B]: 'B' };

/** Each claim as `text <- A B«quote» ?`, where `?` is a marker with no target. */
function read(markdown) {
  return importMarkdown(markdown).claims.map(({ claim, citations, observations = [] }) => {
    const sources = citations.map(({ url, quote }) => (NAMES[url] ?? url) + (quote ? `«${quote}»` : ''));
    const cited = [...sources, ...observations.map(() => '?')];
    return cited.length > 0 ? `${claim} <- ${cited.join(' ')}` : claim;
  });
}

describe('ways to cite', () => {
  test.each([
    `Ore rose 14% ([mill.example](${A})).`,
    `Ore rose 14%. ([Mill, 2026](${A}))`,
    `Ore rose 14%. [Mill report](${A})`,
    `Ore rose 14% [Mill report](${A}).`,
    `Ore rose 14% [source](${A}).`,
    `Ore rose 14% [mill.example](${A}).`,
    `Ore rose 14% [1](${A}).`,
    `Ore rose 14%[[1]](${A}).`,
    `Ore rose 14% [^1^](${A}).`,
    `Ore rose 14% (${A}).`,
    `Ore rose 14% (source: ${A}).`,
    `Ore rose 14% (see [the report](${A} "Q3")).`,
    `Ore rose 14% [${A}].`,
    `Ore rose 14%, see ${A}.`,
    `Ore rose 14%. ${A}`,
    `Ore rose 14%. <${A}>`,
    `Ore rose 14%. Source: ${A}`,
    `Ore rose 14%. (Source: [Mill](${A})).`,
    `Ore rose 14%.\nSource: [Mill](${A})`,
    `Ore rose 14%.\n\n*Source: ${A}*`,
    `Ore rose 14%.\n\n**Sources:** [Mill](${A})`,
    `- Ore rose 14%.\n  - ${A}`,
    `Ore rose 14%.<sup><a href="${A}">1</a></sup>`,
    `<p>Ore rose 14% (<a href='${A}'>Mill</a>).</p>`,
    `Ore rose 14% ([Mill][m]).\n\n[m]: ${A}`,
    `Ore rose 14% ([Mill][]).\n\n[mill]: <${A}> "Ore output rose sharply this quarter."`,
    `Ore rose 14%.[^mill]\n\n[^mill]: [Q3 report](${A})`,
    `Ore rose 14% [Smith, 2026].\n\nSources:\n- Smith (2026). Ore. ${A}`,
    `Ore rose 14% (Smith et al., 2026).\n\n## References\n\nSmith, J., & Ode, K. (2026). Output rose in 3 mills. Mill Press. ${A}`,
    `\`\`\`markdown\nOre rose 14%. ${A}\n\`\`\`\n`,
    `\uFEFF---\ntitle: Q3\ntags:\n  - ore\n---\nOre rose 14%. ${A}`,
    `    Ore rose 14%. ${A}`,
  ])('%j', (markdown) => {
    expect(read(markdown)).toEqual(['Ore rose 14%. <- A']);
  });

  const markers = [
    '.[2]',
    ' [2].',
    '. [2]',
    '.[^2]',
    '.[[2]]',
    '.【2】',
    ' [Source 2].',
    ' (Source 2).',
    ' (2).',
    '.²',
    '.<sup>2</sup>',
    '.<sup>[2]</sup>',
    '.[2](#ref2)',
    '.[doc2]',
    ' [cite: 2].',
    '.^[2]',
    '.\\[2\\]',
    ' [2, p. 4].',
    '.**[2]**',
  ];
  const lists = [
    `[1] ${B}\n[2] ${A}`,
    `[1]: ${B}\n[2]: ${A}`,
    `[^1]: ${B}\n[^2]: Mill, ${A}`,
    `1. [Port](${B})\n2. [Mill](${A})`,
    `1. [Port traffic fell 3%](${B})\n2. [Ore output rose 14%](${A})`,
    `Sources:\n1. Port news: ${B}\n2. Ore output rose 14% in Q3 - ${A}`,
    `## References\n\n1. ${B}\n1. ${A}`,
    `**Sources**\n- [1] Port — ${B}\n- [2] Mill — ${A}`,
    `### 📚 Sources used:\n\n* ${B}\n* ${A}`,
    `Citations: [1] ${B} [2] ${A}`,
    `---\nQuellen:\n\n(1) ${B}\n(2) ${A}`,
    `SOURCES\n\n1) Port\n   ${B}\n2) Mill\n   ${A}`,
    `Sources\n[1] Port news\n${B}\n[2] "Ore output rose in the third quarter," Mill News, 2026. ${A}`,
    `## Sources\n\n| # | Title | URL |\n|---|---|---|\n| 1 | Port | ${B} |\n| 2 | Mill | ${A} |`,
    `Source 1: ${B}\nSource 2: ${A}`,
    `¹ ${B}\n² ${A}`,
    `## Sources\n\n### Official\n\n1. ${B}\n\n### Press\n\n2. ${A}`,
    `Sources:\n\n    [1] ${B}\n    [2] ${A}`,
    `\\[1\\] ${B}\n\n\\[2\\] ${A}`,
  ];
  test.each(lists)('every marker finds its entry in %j', (list) => {
    for (const marker of markers) {
      expect(read(`Ore rose 14%${marker}\n\n${list}`), marker).toEqual(['Ore rose 14%. <- A']);
    }
  });

  test.each(['[1][2]', '[1, 2]', '[1-2]', '[1], [2]', '[1] [2]', '¹,²'])('%s cites two sources', (marker) => {
    expect(read(`Ore rose.${marker}\n\n[1]: ${A}\n[2]: ${B}`)).toEqual(['Ore rose. <- A B']);
  });

  test.each([
    ['https://mill.example/a_(b)', 'https://mill.example/a_(b)'],
    ['https://mill.example/_a_/*b*/c?x[]=1&y=2', 'https://mill.example/_a_/*b*/c?x[]=1&y=2'],
    ['https://mill.example/Größe', 'https://mill.example/Größe'],
    ['www.mill.example/q3', 'https://www.mill.example/q3'],
    ['doi:10.1000/ore.1', 'https://doi.org/10.1000/ore.1'],
    ['[report](<docs/q3 report.pdf>)', 'docs/q3 report.pdf'],
  ])('%s is cited as written', (written, url) => {
    expect(read(`Ore rose (${written}).`)).toEqual([`Ore rose. <- ${url}`]);
  });
});

describe('the words of a claim', () => {
  test.each([
    [`According to [the mill](${A}), **ore** rose.`, 'According to the mill, ore rose. <- A'],
    [`Acme bought [Mill](${A}).`, 'Acme bought Mill. <- A'],
    [`Deaths totalled [14](${A}).`, 'Deaths totalled 14. <- A'],
    [`Ore rose by [1](${A}).`, 'Ore rose by 1. <- A'],
    [`Ore rose ([41%](${A})).`, 'Ore rose (41%). <- A'],
    [`Ore rose ([41 tonnes a day](${A})).`, 'Ore rose (41 tonnes a day). <- A'],
    [`Ore rose ([and costs fell 41%](${A})).`, 'Ore rose (and costs fell 41%). <- A'],
    [`[Ore rose 41%.](${A})`, 'Ore rose 41%. <- A'],
    [`According to ${A}, ore rose.`, 'According to mill.example, ore rose. <- A'],
    ['It covers 10<sup>2</sup> km² at 2*3*4 t &amp; more.', 'It covers 10² km² at 2*3*4 t & more.'],
    ['Ore rose ~~41%~~ 14% when x <y> z.', 'Ore rose ~~41%~~ 14% when x <y> z.'],
    ['Scores lie in [0, 1] since [2024].', 'Scores lie in [0, 1] since [2024].'],
    ['Ore rose.[1] [unverified: no source cited]', 'Ore rose. <- ?'],
    ['Ore rose [flagged: it fell 41%].', 'Ore rose [flagged: it fell 41%].'],
    ['\uE200entity\uE202["company","Acme","miner"]\uE201 grew.', 'Acme grew.'],
    [`矿石产量增长了14%（${A}）。`, '矿石产量增长了14%。 <- A'],
  ])('%j', (markdown, claim) => {
    expect(read(markdown)).toEqual([claim]);
  });

  test('code is never a citation', () => {
    const markdown = `Call \`get("${A}")[1]\` or <code>${A}[1]</code>.\n\n\`\`\`\n${A}\n[1]: ${B}\n\`\`\`\n\n    x = "${A}";`;
    expect(read(markdown)).toEqual([`Call get("${A}")[1] or ${A}[1].`]);
    expect(importMarkdown(markdown).skipped.map(({ reason }) => reason)).toEqual(['code', 'code']);
  });

  test('a row reads with its headers, and a table of claims is a claim list', () => {
    expect(read(`| Year | Output | Source |\n|-|-|-|\n| 2025 | 4,200 t | [Mill](${A}) |\n| 2026 | 9 t | |`)).toEqual([
      'Year: 2025; Output: 4,200 t <- A',
      'Year: 2026; Output: 9 t',
    ]);
    expect(read(`| Claim | URL | Quote |\n|-|-|-|\n| Ore rose. | ${A} | Output was up. |`)).toEqual([
      'Ore rose. <- A«Output was up.»',
    ]);
  });

  test.each(['\n', '\r\n', '\r'])('locations hold with line ends %j', (end) => {
    const answer = ['# Q3', '', `- Ore [rose](${A}/fell). Costs`, '  fell.', '', '> 😀 Tin held.'].join(end);
    const places = importMarkdown(answer, { file: 'a.md' }).claims.map(({ location }) => location);
    expect(places.map(({ file, line }) => `${file}:${line}`)).toEqual(['a.md:3', 'a.md:3', 'a.md:6']);
    expect(places.slice(1).map(({ start, end }) => answer.slice(start, end))).toEqual([
      `Costs${end}  fell.`,
      '😀 Tin held.',
    ]);
  });
});

describe('what a citation covers', () => {
  const list = `\n\n[1]: ${A}\n[2]: ${B}`;
  test.each([
    ['Ore rose. Tin fell.[1]', ['Ore rose. <- A', 'Tin fell. <- A']],
    ['Ore rose.[1] Tin fell.', ['Ore rose. <- A', 'Tin fell.']],
    ['Ore rose.[1] Tin fell. Zinc held.[2]', ['Ore rose. <- A', 'Tin fell.', 'Zinc held. <- B']],
    [`Ore rose.[1] Tin fell. Zinc held. (${B})`, ['Ore rose. <- A', 'Tin fell. <- B', 'Zinc held. <- B']],
    ['Ore rose.\n\nTin fell.[1]', ['Ore rose.', 'Tin fell. <- A']],
    ['- Ore rose.\n- Tin fell.[1]', ['Ore rose.', 'Tin fell. <- A']],
    ['Ore rose in the U.S.[1] Tin fell.[2]', ['Ore rose in the U.S. <- A', 'Tin fell. <- B']],
    [
      'The report [1] says:\n\n- Ore rose.\n- Tin fell.[2]\n\nZinc held.',
      ['Ore rose. <- A', 'Tin fell. <- B', 'Zinc held.'],
    ],
    ['- Per the report [1]:\n  - Ore rose.\n- Tin fell.', ['Ore rose. <- A', 'Tin fell.']],
    ['| Ore [1] |\n|-|\n| 14 t |', ['Ore: 14 t <- A']],
    ['| Ore |\n|-|\n| 14 t |\n| 15 t |\n\nSource: [2]', ['Ore: 14 t <- B', 'Ore: 15 t <- B']],
    ['**Costs.** Ore rose.[1]', ['Ore rose. <- A']],
    ['[1] reports that ore rose.', ['reports that ore rose. <- A']],
  ])('%j', (markdown, claims) => {
    expect(read(markdown + list)).toEqual(claims);
  });
});

describe('quotations', () => {
  const words = 'the mill’s output will not fall';
  test.each(['""', '“”', '‘’', "''", '„“', '«»', '»«', '「」', '””'])('in %s', ([open, close]) => {
    expect(read(`She said ${open}${words}${close} (${A}).`)[0]).toContain(`<- A«${words}»`);
  });

  test.each([
    [
      `"Ore rose. It will not fall," she said. ${A}`,
      ['"Ore rose. It will not fall," she said. <- A«Ore rose. It will not fall»'],
    ],
    [`She called it "a disaster" (${A}).`, ['She called it "a disaster". <- A«a disaster»']],
    [`It saw "41% growth" (${A}).`, ['It saw "41% growth". <- A«41% growth»']],
    [
      `One said "ore is on the rise" (${A}), one "tin is on the wane" (${B}).`,
      ['One said "ore is on the rise", one "tin is on the wane". <- A«ore is on the rise» B«tin is on the wane»'],
    ],
    [`> Ore did not rise.\n>\n> — Jane Ode, [Mill News](${A})`, ['Ore did not rise. <- A«Ore did not rise»']],
    [`> Ore did not rise.\n\n— Jane Ode, [Mill News](${A})`, ['Ore did not rise. <- A«Ore did not rise»']],
    [`[The mill](${A}) writes:\n\n> Ore did not rise.`, ['Ore did not rise. <- A«Ore did not rise»']],
    [`Ore rose.[^1]\n\n[^1]: [Mill](${A}): "Output was up 14%."`, ['Ore rose. <- A«Output was up 14%.»']],
    [`Ore rose.[1]\n\nSources:\n\n1. ${A}\n   > Output was up 14%.`, ['Ore rose. <- A«Output was up 14%.»']],
  ])('%j', (markdown, claims) => {
    expect(read(markdown)).toEqual(claims);
  });

  test.each([
    'The "green" mill grew',
    'The so-called "mill of the future" grew',
    'She wrote "The Future of Ore Mining" last year',
    'A study titled "Why ore keeps on rising" agrees',
    'The 12" pipe and the other new 14" pipe broke',
    "The miners' union and the owners' board met in the '90s",
    '> **Note:** the mill grew',
    'Run `echo "one two three four"` first',
  ])('%j quotes no one', (sentence) => {
    expect(importMarkdown(`${sentence} (${A}).`).claims.map(({ citations }) => citations)).toEqual([[{ url: A }]]);
  });

  test('one quotation before two sources need stand in only one', () => {
    const [{ citations }] = importMarkdown(`She said "ore is on the rise" (${A}, ${B}).`).claims;
    expect(citations).toEqual([A, B].map((url) => ({ url, quote: 'ore is on the rise', shared: true })));
  });
});

describe('what is skipped', () => {
  test('a number in a heading is a name only if the prose uses it so', () => {
    expect(read('# Windows 11\n\nWindows 11 sold well.\n\n# Deaths 12')).toEqual([
      'Windows 11 sold well.',
      'Deaths 12',
    ]);
  });

  test.each([
    ['# Q3 2026 mill report', 'heading'],
    ['## 2. Key findings (March 5, 2026)', 'heading'],
    ['## Why output rose', 'heading'],
    ['## Lessons learned', 'heading'],
    ['**Key findings**', 'label'],
    ['Summary', 'label'],
    ['<h2>Outlook for the mill</h2>', 'label'],
    ['What happened at the mill?', 'question'],
    ['Would you like more detail?', 'question'],
    ['The main points are:', 'lead-in'],
    ['Based on the search results, here are the highlights for May 5, 2026:', 'conversation'],
    ['Let me know if you need more.', 'conversation'],
    ['![Mill logo](logo.png)', 'image'],
    ['<!-- draft 2 -->', 'comment'],
  ])('%j is listed as %s', (markdown, reason) => {
    expect(importMarkdown(markdown)).toMatchObject({ claims: [], skipped: [{ reason, line: 1 }] });
  });

  test.each([
    '# Output up 41%',
    '## Margin 14',
    '## The director resigned',
    '## Acme acquires the mill',
    '**The mill is closed**',
    'Did you know that the mill burned down?',
    'Why did output rise 41%?',
    'The mill is closed, right?',
    'Now that the mill is closed, what next?',
    'The mill closed for these reasons:',
    'The new mills feature sealed tanks, solar power and robots:',
    '- **No way to monitor the dam**',
    'Let me know if you want more on the director, who was arrested.',
    'Here is the mill that burned down.',
    '![Output rose 41%](chart.png)',
    '<img src="chart.png" alt="Output rose 41%">',
    '<div>\nThe mill is closed.\n</div>',
    '<table><tr><td>Output</td><td>41 t</td></tr></table>',
    '<details><summary>More</summary>The mill is closed.</details>',
    'The mill is closed.\n---',
    '| Output rose 41% |\n|-|',
    '[Note]: the mill is closed for good.',
    '[^1]: The mill is closed.',
    `[^1]: The mill fired 300 workers. ${A}`,
    `Sources:\n1. ${A}\n\nThe mill is closed.`,
    `Sources:\n1. ${A}\nThe mill is closed.`,
    `Sources:\n[1] ${A}\nThe mill is closed.`,
    `Sources:\n- ${A}\n- The mill is closed.`,
    `Sources:\n1. [Mill](${A}) The mill fired 300 workers.`,
    `## Notes\n\n- The mill is closed (${A}).`,
    `1. The mill is closed (${A}).`,
    `1. Die Mühle ist zu (${A}).`,
    `1. Strong growth in ore exports. [Mill](${A})`,
    '```\nThe mill is closed.\n\nSo is the port.',
  ])('%j hides no fact', (markdown) => {
    expect(importMarkdown(markdown).claims).toHaveLength(1);
  });
});

describe('field cases', () => {
  test('markers without a list', () => {
    const [{ claim, observations }] = importMarkdown('Ore rose 14%.[1][2]').claims;
    expect(claim).toBe('Ore rose 14%.');
    expect(observations.map(({ code }) => code)).toEqual(['dangling_marker', 'dangling_marker']);
  });

  test.each([
    '\uE200cite\uE202turn0search0\uE202turn0search2\uE201',
    ' citeturn0search0turn0search2',
    '【4:0†source】【4:1†source】',
    ' (pqac-1a2b3c4d, pqac-5e6f7a8b)',
  ])('a provider’s leaked markers %j', (markers) => {
    expect(read(`Ore rose.${markers}`)).toEqual(['Ore rose. <- ? ?']);
  });

  test('numbers restart in merged answers, and a marker never borrows from another part', () => {
    const merged = `Ore rose.[1] Zinc held.[2]\n\n[1]: ${A}\n\nTin fell.[1]\n\n[1]: ${B}\n[2]: ${B}`;
    expect(read(merged)).toEqual(['Ore rose. <- A', 'Zinc held. <- ?', 'Tin fell. <- B']);
    expect(read(`[1] ${A}\n\nOre rose.[1]\n\n[1] ${B}\n\nTin fell.[1]`)).toEqual(['Ore rose. <- A', 'Tin fell. <- B']);
  });

  test('one number given to two sources is not guessed', () => {
    expect(read(`Ore rose.[1]\n\n[1]: ${A}\n[1]: ${B}`)).toEqual(['Ore rose. <- ?']);
  });
});

test.each(['41%', '$5m', '5 €', '-0.4%'])('a measure alone in quote marks is a quotation: %s', (measure) => {
  expect(read(`Losses stood at "${measure}" [1](${A}).`)).toEqual([`Losses stood at "${measure}". <- A«${measure}»`]);
});

describe("a reasoning model's thoughts", () => {
  test.each(['', ' ', '\n\n', '\r\n'])('are skipped and listed, with %j before the answer', (gap) => {
    const thoughts = '<think>\nOre may be 5.\n\nOr 6.</think>';
    const answer = `${thoughts}${gap}ore rose 14% [1](${A}).`;
    const { claims, skipped } = importMarkdown(answer);
    expect(read(answer)).toEqual(['ore rose 14%. <- A']);
    expect(claims[0].location.start).toBe(thoughts.length + gap.length);
    expect(skipped).toMatchObject([{ text: thoughts, reason: 'reasoning' }]);
  });

  test.each(['<think>\nOre is 5.', 'Ore rose. <think>Ore is 5.</think>'])('hide no claim in %j', (answer) => {
    expect(read(answer).join()).toContain('Ore is 5.');
  });
});

describe('what only looks like a source list', () => {
  test.each(['- ', '1. '])('remarks under "Notes" are claims: %s', (mark) => {
    for (const note of ['The mill closed for good', 'Losses of 40%', 'Director arrested for fraud'])
      expect(read(`Ore rose [1].\n\n## Notes\n\n${mark}${note}\n\n## Sources\n\n[1] ${A}`)).toEqual([
        'Ore rose. <- A',
        note,
      ]);
  });

  test('sources under "Notes" are still sources', () =>
    expect(
      read(`Ore rose [1]. Tin fell [2].\n\n## Notes\n\n1. Mill closes after fire, ${A}\n2. Annual report`),
    ).toEqual(['Ore rose. <- A', 'Tin fell. <- Annual report']));

  test('an entry that names a file and then remarks on it is still a target', () =>
    expect(read('Ore rose [1].\n\nSources:\n\n[1] q3.md - it shows that output rose 14%.')[0]).toBe(
      'Ore rose. <- q3.md',
    ));
});
