import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readDocument } from '../../src/sources/index.js';
import { accepts, textsOf } from './documents.js';

const read = (html, url = 'https://mill.example/q3', contentType = 'text/html') =>
  readDocument(Buffer.from(html), { url, contentType });
const BODY = '<p>Ore output rose 14% in the third quarter.</p>';
const linked = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

describe('text', () => {
  it('is laid out as a browser shows it', async () => {
    const { text } = await read(
      '<title>T</title><style>p{}</style><h1>Q3</h1><p>O<b>re</b>\n rose<br>14&nbsp;%<script>x</script><li>a<li>b',
    );
    expect(text).toBe('Q3\n\nOre rose\n14\u00A0%\n\na\n\nb');
  });

  it('keeps exponents apart from digits, and lets a quote skip footnote marks', async () => {
    const page = await read(
      '<p>It holds 10<sup>2</sup> tonnes<sup><a href="#n">7</a></sup> of CO<sub>2</sub> on the 1<sup>st</sup> or 2<sup>n</sup> day.',
    );
    expect(accepts(page, 'It holds 10² tonnes of CO2 on the 1st')).toBe(true);
    for (const quote of ['It holds 102 tonnes', 'or 2n day']) expect(accepts(page, quote)).toBe(false);
  });

  it('marks what is not the main text', async () => {
    const page =
      await read(`<style>.x{display:none}@media print{.y{display:none}}</style><nav>Menu</nav>${BODY}<p style="display: none">A</p>
      <p hidden>B</p><p class="x">C</p><p class="y hidden md:block">D</p><div id="comments"><p>Wrong!</div><code><span class="comment">// E</span></code>`);
    expect(['navigation', 'hidden', 'comment'].map((kind) => textsOf(page, kind))).toEqual([
      ['Menu'],
      ['A', 'B', 'C'],
      ['Wrong!'],
    ]);
  });

  it('restates each cell with its caption and headers, through merged and empty cells', async () => {
    const page = await read(`<table><caption>Results, in thousands</caption>
      <tr><th rowspan=2>Item<th colspan=2>Year<tr><th>2025<th>2026
      <tr><td rowspan=2>Revenue<td><p>4,200</p><td><div>3,900</div><tr><td><td>10</table>`);
    expect(textsOf(page, 'table_row')).toEqual([
      'Results, in thousands. Item: Revenue; Year 2025: 4,200; Year 2026: 3,900',
      'Results, in thousands. Item: Revenue; Year 2026: 10',
    ]);
    expect(page.text).toContain('Revenue | 4,200 | 3,900');
  });

  it.each([
    [
      'a declaration after 1,024 bytes',
      Buffer.from(`<!--${' '.repeat(2000)}--><meta charset=windows-1250><p>Ci\xea\xbfar`, 'latin1'),
      'Ciężar',
    ],
    ['Windows-1252 with none', Buffer.from('<p>\x93Caf\xe9\x94', 'latin1'), '“Café”'],
    ['UTF-8 under a stale declaration', Buffer.from('<meta charset=iso-8859-1><p>“Café”'), '“Café”'],
    ['UTF-8 with a byte order mark, beside entities', Buffer.from('\uFEFF<p>à &eacute; 😀'), 'à é 😀'],
    ['UTF-16', Buffer.from('\uFEFF<p>“Café”', 'utf16le'), '“Café”'],
  ])('decodes %s', async (_, bytes, text) => expect((await read(bytes)).text).toBe(text));

  it('has sorted regions inside it, whatever the tags', async () => {
    const tags = 'p h1 table tr td th caption nav sup a pre time article del'.split(' ');
    const piece = fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), 'word ', '12', '<br>');
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), async (pieces) => {
        const { text, regions } = await read(BODY + pieces.join(''));
        expect(text.split('word').length - 1).toBe(pieces.filter((one) => one === 'word ').length);
        for (const [index, { start, end }] of regions.entries()) {
          expect(start >= (regions[index - 1]?.start ?? 0) && start < end && end <= text.length).toBe(true);
        }
      }),
    );
  });

  it('is refused past the limit of nesting', () => expect(read('<div>'.repeat(6000))).rejects.toThrow('nested'));
});

describe('metadata', () => {
  it('gives the title without the site, and only a stated publisher', async () => {
    const named = await read(
      `<title>Q3 results | Mill Co</title><meta property="og:site_name" content="Mill Co">${BODY}`,
    );
    expect(named).toMatchObject({ title: 'Q3 results', publisher: 'Mill Co' });
    expect(await read(BODY)).toMatchObject({ title: null, publisher: null, publication_date: null });
  });

  it.each([
    [`<time datetime="2021-03-04">Thursday</time>${BODY}<footer>Data period: 1 May 2026</footer>`, '2021-03-04'],
    [`<h1>Q3</h1>${BODY}<footer>Data period: 1 May 2026</footer>`, null],
    [`<h1>Q3</h1><p>Data period: 1 May 2026</p>${BODY}`, null],
    [`<h1>Q3</h1><p>Last updated <time datetime="2026-05-01">1 May</time></p>${BODY}`, null],
    [`<h1>Q3</h1><p>The mill closed on 4 March 2021.</p>`, null],
    ['<h1>Q3</h1><li>The mill closed on 4 March 2021', null],
    ['<h1>Closures</h1><table><tr><th>Day<th>Mill<tr><td>2021-03-04<td>North</table>', null],
    [`<h1>Q3</h1>${BODY}<div class="comments"><time datetime="2026-05-01">1 May</time></div>`, null],
    [`<h1>Q3</h1><p>March 5</p>${BODY}<p>© 2026`, null],
    [`<h1>Q3</h1><p>03/04/2021</p>${BODY}`, null],
    [`<meta property="article:modified_time" content="2026-05-01">${BODY}`, null],
    [`<html lang="fr"><h1>Q3</h1><p>04/03/2021</p>${BODY}`, '2021-03-04'],
    [`<h1>Q3</h1><p>Updated 1 May 2026 | Published March 4th, 2021</p>${BODY}`, '2021-03-04'],
    [
      linked({ '@graph': [{ '@type': 'NewsArticle', datePublished: '2021-03-04T23:30:00-08:00' }] }) + BODY,
      '2021-03-04',
    ],
    [
      `<meta property="article:published_time" content="2021-03-05T02:10:00Z"><h1>Q3</h1><p>March 4, 2021</p>${BODY}`,
      '2021-03-04',
    ],
    ...[
      '4. März 2021',
      '4 de marzo de 2021',
      '4 марта 2021',
      '2021年3月4日',
      '2021. 03. 04.',
      '4 marca 2021',
      '4 مارس 2021',
    ].map((date) => [`<h1>Q3</h1><p>${date}</p>${BODY}`, '2021-03-04']),
  ])('dates %s as %s', async (html, date) => expect((await read(html)).publication_date).toBe(date));

  it("takes a date from the page's address, but not an archive's", async () => {
    expect((await read(BODY, 'https://mill.example/2021/03/04/q3')).publication_date).toBe('2021-03-04');
    expect(
      (await read(BODY, 'https://archive.example/web/20210304/https://mill.example/')).publication_date,
    ).toBeNull();
  });
});

describe('what stands in front of a page', () => {
  it.each([
    ['<div id="root"></div><script src="app.js"></script>', 'shell'],
    ['<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>', 'shell'],
    ['<nav>Home About</nav><div>Loading…</div><script></script>', 'shell'],
    ['<h1>Sign in</h1><form>Email <input> Password <input type="password"></form>', 'login'],
    [
      '<h1>Before you continue</h1><p>We use cookies and data to deliver our services.</p><button>Accept all</button>',
      'consent',
    ],
    ['<title>Just a moment...</title><p>Checking your browser before accessing mill.example.</p>', 'robots'],
  ])('refuses %s', (html, what) =>
    expect(read(html)).rejects.toMatchObject({ code: 'source_unavailable', message: expect.stringContaining(what) }),
  );

  it.each([
    [`${BODY}<p>Subscribe to continue reading.</p>`, false],
    [`${BODY}<div class="paywall"></div>`, false],
    [linked({ '@type': 'NewsArticle', isAccessibleForFree: false }) + BODY, false],
    ['<p>The board met and approved the plan.</p><div>We use cookies. <button>Accept all</button></div>', true],
    [`${BODY}<form><input type="password"></form><script></script>`, true],
    ['<p>We raised our output by 14%.</p><div>We use cookies. <button>Accept all</button></div>', true],
    [`${BODY}<p>Subscribe to our newsletter.</p>`, true],
  ])('reads %s as complete: %s', async (html, complete) => expect((await read(html)).complete).toBe(complete));
});

it('reads a q element with or without the marks that a browser draws', async () => {
  const page = await read('<p>He said <q>it is <b>open</b></q> today.</p>');
  for (const quote of ['He said "it is open" today.', 'He said it is open today.', 'it is open']) {
    expect(accepts(page, quote)).toBe(true);
  }
});

describe('an article in linked data', () => {
  const REST = 'Waste fell by half, and the port stayed open all winter.';
  const page = (articleBody, more = {}) => read(linked({ '@type': 'Article', articleBody, ...more }) + BODY);

  it.each([REST, `<p>${REST}</p>`])('is hidden text where the page shows less of it: %s', async (body) => {
    const { text, regions } = await page(body);
    expect(regions.map(({ reason, start, end }) => [reason, text.slice(start, end)])).toEqual([['hidden', REST]]);
  });

  it('is left out where the page shows as much, or locks it', async () => {
    expect((await page('Ore output rose 41%.')).text).not.toContain('41%');
    expect((await page(REST, { isAccessibleForFree: false })).text).not.toContain(REST);
  });
});

it("does not date a wiki's revision by the day on which its article was begun", async () => {
  const html = linked({ '@type': 'Article', datePublished: '2005-07-26' }) + BODY;
  expect((await read(html, 'https://wiki.example/w/index.php?title=Ore&oldid=7')).publication_date).toBeNull();
  expect((await read(html, 'https://wiki.example/wiki/Ore')).publication_date).toBe('2005-07-26');
});
