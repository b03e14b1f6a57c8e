import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkFigures } from '../../src/verify/support/figures/index.js';
import { matchFigures } from '../../src/verify/support/figures/match.js';

const messages = (claim, evidence) => checkFigures(claim, evidence).map(({ message }) => message);

/** Each row: the evidence, a claim that it bears out, and claims that it does not. */
const CASES = {
  spellings: [
    ['Output rose 14%.', 'Output rose fourteen per cent.', 'Output rose 41%.', 'Output rose 1.4%.'],
    ['It has 2,500 staff.', 'It has two thousand five hundred staff.', 'It has 25,000 staff.', 'It has 2.500 staff.'],
    ['It has 12 500 staff.', 'It has 12,500 staff.', 'It has 500 staff.'],
    ['Der Umsatz betrug 1.234,5 Euro.', 'Sales were €1,234.5.', 'Sales were €1.2345.'],
    ['It has ١٤ mills.', 'It has 14 mills.', 'It has 15 mills.'],
    ['It sold two dozen pumps.', 'It sold 24 pumps.', 'It sold two pumps.'],
    ['Two thirds of staff agreed.', 'About 67% of staff agreed.', 'Three quarters of staff agreed.'],
    ['50% of staff agreed.', 'Half of staff agreed.', 'A third of staff agreed.'],
    [
      'It came 4th in the race.',
      'It came fourth in the race.',
      'It came fifth in the race.',
      'It came first in the race.',
    ],
    ['The firm owns three mills.', 'The firm owns 3 mills.', 'The firm owns one mill.'],
    ['The pipe is 2½ inches wide.', 'The pipe is 2.5 inches wide.', 'The pipe is 2 inches wide.'],
    ['It holds 10² cells.', 'It holds 100 cells.', 'It holds 102 cells.', 'It holds 10 cells.'],
    ['Light moves at 3 × 10^8 m/s.', 'Light moves at 300 million m/s.', 'Light moves at 3 × 10^9 m/s.'],
    ['The low was −5 °C.', 'The low was minus five degrees Celsius.', 'The low was 5 °C.'],
    ['The balance was -$40.', 'The balance was $-40.', 'The balance was $40.'],
    ['Version 2.3.1 fixes it.', 'It is fixed in v2.3.1.', 'It is fixed in 2.3.2.', 'It is fixed in v2.4.1.'],
    ['The B-52 flew.', 'The B52 flew.', 'The B-29 flew.'],
    ['It opens at 14:30.', 'It opens at 2:30 pm.', 'It opens at 2:30 am.', 'It opens at 3 pm.'],
  ],
  'units and scales': [
    ['Revenue was $4,200 million.', 'Revenue was $4.2bn.', 'Revenue was $4.2 million.', 'Revenue was €4.2 billion.'],
    ['It raised USD 5m.', 'It raised five million dollars.', 'It raised $5.', 'It raised £5m.'],
    ['The road is 16 km long.', 'The road is 10 miles long.', 'The road is 16 miles long.', 'The road is 16 m long.'],
    ['The dose is 0.5 g.', 'The dose is 500 mg.', 'The dose is 0.5 mg.', 'The dose is 500 g.'],
    ['Water boils at 100 °C.', 'Water boils at 212 °F.', 'Water boils at 100 °F.'],
    ['It took 24 months.', 'It took two years.', 'It took 24 years.', 'It took 24 days.'],
    ['Rates rose 50 basis points.', 'Rates rose 0.5 percentage points.', 'Rates rose 50%.', 'Rates rose 0.5%.'],
    ['It draws 5 MW.', 'It draws 5,000 kilowatts.', 'It draws 5 mW.', 'It draws 5 MWh.'],
    ['It closed 14 mills.', 'It closed 14.', 'It closed 14% of mills.'],
    ['It ships 5 to 10 million tonnes.', 'It ships at least 5 million tonnes.', 'It ships 5 tonnes.'],
  ],
  rounding: [
    ['It cost $4,213,000.', 'It cost $4.2 million.', 'It cost $4.3 million.', 'It cost $4,214,000.'],
    ['It rose 14.3%.', 'It rose 14%.', 'It rose 15%.', 'It rose 14.4%.'],
    ['It has 312 staff.', 'It has about 300 staff.', 'It has 300 staff.', 'It has about 400 staff.'],
    ['It has 2.4 million users.', 'It has 2,400,000 users.', 'It has 2 million users.', 'It has 2.43 million users.'],
  ],
  comparisons: [
    [
      'Buyers must be at least 21.',
      'Buyers must be 21 or older.',
      'Buyers must be at least 18.',
      'Buyers must be under 21.',
    ],
    ['Files may hold 500 MB.', 'Files may hold up to 500 MB.', 'Files may hold up to 600 MB.'],
    ['Staff over 70 get a pension.', 'Staff above 70 get a pension.', 'Staff over 65 get a pension.'],
    ['Apply before 1 May.', 'Apply before May 1st.', 'Apply before 1 June.'],
    ['It has 512 staff.', 'It has more than 500 staff.', 'It has more than 512 staff.', 'It has under 500 staff.'],
    ['It has 490 staff.', 'It has nearly 500 staff.', 'It has nearly 400 staff.', 'It has 500+ staff.'],
    ['It has over 500 staff.', 'It has at least 400 staff.', 'It has fewer than 600 staff.', 'It has over 600 staff.'],
    ['It has 47 reviews and 9 stars.', 'It has under 50 reviews.', 'It has under 47 reviews.'],
    ['It has 512 staff.', 'It has no more than 600 staff.', 'It does not have more than 500 staff.'],
  ],
  dates: [
    ['It opened on 2021-03-04.', 'It opened on March 4th, 2021.', 'It opened on 3 April 2021.', 'It opened in 2012.'],
    ['It opened on 4 March 2021.', 'It opened in Q1 2021.', 'It opened in May 2021.', 'It opened in Q2.'],
    ['It opened on 4 March 2021.', 'It opened on Thursday.', 'It opened on Friday.'],
    ['It opened in March 2021.', 'It opened in 2021.', 'It opened on 4 March 2021.'],
    ['It opened in 1994.', 'It opened in the 1990s.', 'It opened in the 1980s.', 'It opened in the 19th century.'],
    ['It opened in 1994.', 'It opened before 2000.', 'It opened after 1994.', 'It opened around 1990.'],
    ['Output rose in Q3.', 'Output rose in the third quarter.', 'Output rose in the fourth quarter.'],
    ['It ran in 2019–20.', 'It ran from 2019 to 2020.', 'It ran until 2021.'],
    ['It ran from 5 to 7 June 2020.', 'It ended on June 7, 2020.', 'It ended on June 8, 2020.'],
  ],
  arithmetic: [
    ['Output went from 80 to 100 tonnes.', 'Output rose 25%.', 'Output rose 20%.', 'Output fell 20%.'],
    ['Staff went from 100 to 80.', 'Staff fell by 20%.', 'Staff fell by 25%.', 'Staff rose 25%.'],
    ['Sales went from $3 million to $5 million.', 'Sales rose by $2 million.', 'Sales rose to $2 million.'],
    ['The rate went from 4% to 6%.', 'The rate rose 2 percentage points.', 'The rate rose 3 percentage points.'],
    ['A has 30 pumps and B has 12 pumps.', 'They have 42 pumps in total.', 'A has 42 pumps.'],
    ['Of 200 staff, 50 staff left.', '25% of staff left.', '30% of staff left.'],
    ['Output went from 40 to 80 tonnes.', 'Output doubled.', 'Output tripled.'],
    ['She ruled from 1816 to 1828.', 'She ruled for 12 years.', 'She ruled for 13 years.'],
  ],
  'the right value in the wrong place': [
    ['Output rose 14% while costs fell 3%.', 'Costs fell 3%.', 'Output rose 3%.'],
    ['Staff grew from 10 to 12.', 'Staff grew to 12 from 10.', 'Staff grew from 12 to 10.'],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, rows) => {
  test.each(rows)('%s bears out: %s', (evidence, right, ...wrong) => {
    expect(messages(right, evidence)).toEqual([]);
    for (const claim of wrong) expect(messages(claim, evidence), claim).not.toEqual([]);
  });
});

describe('tables', () => {
  const table = [
    'Results (in thousands of dollars)',
    '',
    '| Item | 2025 | 2026 |',
    '|---|---|---|',
    '| Revenue | 4,200 | 5,100 |',
    '| Costs | 3,900 | (250) |',
    '| Margin | 7% | 9% |',
  ].join('\n');

  test.each([
    'Revenue was $4.2 million in 2025.',
    'Revenue was $5,100,000 in 2026.',
    'Revenue was $4.2 million in 2025 and $5.1 million in 2026.',
    'Costs were -$250,000 in 2026.',
    'The margin was 9% in 2026.',
    'Revenue rose by $900,000 from 2025 to 2026.',
  ])('bear out: %s', (claim) => expect(messages(claim, table)).toEqual([]));

  test.each([
    'Revenue was $4.2 billion in 2026.',
    'Revenue was $4.2 billion in 2025.',
    'Revenue was $4,200 in 2025.',
    'Revenue was $3.9 million in 2025.',
    'Revenue was €4.2 million in 2025.',
    'Revenue was $5.1 million in 2025 and $4.2 million in 2026.',
    'Revenue fell by $900,000 from 2025 to 2026.',
    'The margin was 7% in 2026.',
  ])('do not bear out: %s', (claim) => expect(messages(claim, table)).not.toEqual([]));

  test('a figure from the wrong column is shown beside the right one', () => {
    expect(messages('Revenue was $4.2 million in 2026.', table)).toEqual([
      'The claim says $4.2 million; the source says 5,100 (under "2026", in thousands). ' +
        'Its 4,200 (under "2025", in thousands) is a figure for something else.',
    ]);
  });
});

test('the finding shows both figures', () => {
  expect(checkFigures('Output rose 41%.', 'Output rose 14%.')).toEqual([
    { code: 'number_unmatched', message: 'The claim says 41%; the source says 14%.' },
  ]);
  expect(messages('Output rose 41%.', 'Output rose.')).toEqual(['The claim says 41%; the passage has no such figure.']);
});

test('markers, addresses and turns of speech are no figures', () => {
  expect(messages('One of the first mills is at https://mill.example/2021/7.[12]', 'It is an early mill.')).toEqual([]);
});

test('relative dates count from the day of publication', () => {
  const evidence = [{ text: 'The mill closed yesterday, having opened last year.', published: '2026-03-01' }];
  const matched = (claim) => matchFigures(claim, evidence).map(({ source }) => source?.text);
  expect(matched('It opened in 2025 and closed on 28 February 2026.')).toEqual(['last year', 'yesterday']);
  expect(matched('It closed on 27 February 2026.')).toEqual([undefined]);
});

test('any changed whole number is caught, and the same one never is', async () => {
  const form = fc.constantFrom(
    (n) => `${n}`,
    (n) => `${n}%`,
    (n) => `$${n.toLocaleString('en')}`,
    (n) => `${n} million`,
    (n) => `${n} km`,
  );
  const number = fc.integer({ min: 0, max: 9999 });
  await fc.assert(
    fc.property(form, number, number, (write, stated, claimed) => {
      const found = checkFigures(`The total was ${write(claimed)}.`, `The total was ${write(stated)}.`);
      expect(found.length > 0).toBe(claimed !== stated);
    }),
  );
});

test('any text bears out its own figures', async () => {
  const piece = fc.constantFrom(
    ...'1 20 3.5 1,000 2020 - – / % $ million km May Q3 over about to and from , . half third two ( ) 10² : B'.split(
      ' ',
    ),
    ' ',
    ' ',
    ' ',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const text = `It was ${pieces.join('').replace(/\s+/g, ' ')}`;
      expect(messages(text, text)).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});
