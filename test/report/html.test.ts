import * as fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { differenceOf } from '../../src/report/difference.js';
import { passageLink, renderHtmlReport } from '../../src/report/index.js';
import { HOSTILE } from '../formats/helpers.js';
import { claim, reportOf, source } from './reports.js';
import { filledWith, showcase } from './showcase.js';

const select = (view, selector) => Array.from(parseHTML(renderHtmlReport(view)).document.querySelectorAll(selector));
const shapeOf = (view) => select(view, '*').map((element) => `${element.localName} ${element.getAttributeNames()}`);

test.each(HOSTILE)('%j adds no element or attribute', (text) => {
  expect(shapeOf(filledWith(text))).toEqual(shapeOf(filledWith('plain')));
});

test('every claim is shown once, wherever its location points', async () => {
  const location = fc.option(fc.record({ start: fc.nat(40), end: fc.nat(40) }), { nil: undefined });
  await fc.assert(
    fc.property(fc.array(location), (locations) => {
      const report = reportOf(locations.map((each) => claim({ location: each })));
      const links = select({ report, answer: '# A\n\n- b\n- c\n\n> d e f g h\ni j' }, '.claim').map((link) =>
        link.getAttribute('href'),
      );
      expect(links.sort()).toEqual(locations.map((_, at) => `#claim-${at + 1}`).sort());
    }),
    { numRuns: 30 },
  );
});

test('a report of nothing does not read as a pass', () => {
  expect(select({ report: reportOf([]) }, '.summary')[0].textContent).toBe(
    'No claims were found, so nothing was checked.',
  );
});

test('surroundings come only from a capture that has the passage at its offsets', () => {
  const captures = showcase.captures.map(({ sha256, text }) => ({ sha256, text: `Moved. ${text}` }));
  expect(select({ ...showcase, captures }, '#claim-2 blockquote')[0].textContent).toBe(
    'The new flotation process cut waste by a fifth.',
  );
});

test('a difference keeps both texts whole, and passes over typography', async () => {
  const text = fc.stringMatching(/^[ab東’']([ab東’' \n]){0,30}$/);
  await fc.assert(
    fc.property(text, text, (cited, actual) => {
      const sides = Object.values(differenceOf(cited, actual));
      expect(sides.map((side) => side.map((stretch) => stretch.text).join(''))).toEqual([cited, actual]);
    }),
  );
  const { actual } = differenceOf("The mill's shaft is ... safe", 'The mill’s shaft is not safe');
  expect(actual.filter(({ differs }) => differs)).toEqual([{ text: 'not ', differs: true }]);
});

test.each([
  [
    'https://a.example/',
    { match: 'exact', text: 'Re-run, a & b' },
    'https://a.example/#:~:text=Re%2Drun%2C%20a%20%26%20b',
  ],
  ['https://a.example/#top:~:text=x', { match: 'exact', text: 'One\n\nTwo' }, 'https://a.example/#top:~:text=One,Two'],
  ['https://a.example/q.pdf', { match: 'exact', text: 'One', page: 3 }, 'https://a.example/q.pdf#page=3'],
  ['https://a.example/', { match: 'not_found', text: 'Nearest' }, 'https://a.example/'],
  ['javascript:alert(1)', { match: 'exact', text: 'One' }, undefined],
  ['file:///docs/q3.md', { match: 'exact', text: 'One' }, undefined],
])('the link to %s for %j', (url, quote, link) => {
  expect(passageLink(source({ url, quote }))).toBe(link);
});
