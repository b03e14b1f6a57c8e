import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Finder } from '../../src/text/finder.js';
import { fold, unfold } from '../../src/text/fold.js';
import { locateQuote, plainText, sameWords } from '../../src/text/index.js';

const locate = (text, quote, regions = undefined) => locateQuote({ text, regions }, quote);
const accepted = (text, quote) => ['exact', 'normalized'].includes(locate(text, quote).match);

describe('typography and layout are forgiven', () => {
  test.each([
    ['The mill’s eﬃcient pro-\n  cess cut waste.', "The mill's efficient process cut waste."],
    ['A well-\nknown mill', 'A well-known mill'],
    ['A pro\u00ADcess and a pro\u00AD\ncess', 'A process and a process'],
    ['She said “no” — twice', `She said 'no' - twice`],
    ['It rose—fast', 'It rose -- fast'],
    ['From 10–20 kg to −5 °C', 'From 10-20 kg to -5°C'],
    ['R&amp;D isn&#x27;t cheap', "R&D isn't cheap"],
    [
      'Ore **rose** _sharply_ at [the mill](https://mill.example/a_(b) "t") in `Q3`.',
      'Ore rose sharply at the mill in Q3.',
    ],
    ['Ore <strong>rose</strong> 14\\%', 'Ore rose 14%'],
    ['Rules:\n- wear boots\n* sign in', 'Rules: wear boots sign in'],
    ['Rules:\n- wear boots\n- sign in', 'Rules: - wear boots - sign in'],
    ['Ore\n> rose\n> again', 'Ore rose again'],
    ['Ore | 14 | 15', 'Ore 14 15'],
    ['Cafe\u0301 au\u00A0lait', 'Café au lait'],
    ['Less CO₂ now', 'Less CO2 now'],
    ['The ore rose', 'the ore rose'],
    ['東京は\n晴れ（１４％）', '東京は晴れ(14%)'],
    ['Ore rose.[3][4] It then fell', 'Ore rose. It then fell'],
    ['Ore rose', '“Ore rose.”'],
    ['Ore rose', '... Ore rose …'],
  ])('%j holds %j', (source, quote) => {
    expect(locate(`Before. ${source}`, quote)).toEqual({ match: 'normalized', start: 8, end: 8 + source.length });
  });

  test.each([
    ['“The mill is safe,” it said.', 'The mill is safe.'],
    ['The mill is safe. It is open.', 'The mill is safe,'],
    ['The mill is safe; it is open.', 'The mill is safe,'],
  ])('%j may be closed as %j', (source, quote) => expect(accepted(source, quote)).toBe(true));

  test('a quote may skip a page header, and the span still covers both halves', () => {
    const text = 'The pro-\nMill Journal 12\ncess cut waste.';
    expect(accepted(text, 'The process cut waste.')).toBe(false);
    expect(locate(text, 'The process cut waste.', [{ kind: 'interruption', start: 9, end: 25 }])).toEqual({
      match: 'normalized',
      start: 0,
      end: text.length,
    });
  });

  test('the main text wins over a menu that repeats it', () => {
    const regions = [{ kind: 'outside_main', reason: 'navigation', start: 0, end: 8 }];
    expect(locate('Ore rose\n\nOre rose today.', 'Ore rose', regions)).toEqual({ match: 'exact', start: 10, end: 18 });
  });

  test.each([
    ['大阪は雨でした。', '阪は雨'],
    ["The mill's output", 'The mill'],
    ['Die CHL-Saison beginnt', 'Saison beginnt'],
    ['Output rose—again', 'Output rose'],
    ['Output doubled² last year', 'Output doubled'],
    ['In 2020, 300 came', '300 came'],
  ])('%j may be cut to %j', (source, quote) => expect(locate(source, quote).match).toBe('exact'));
});

describe('a digit, sign, unit, exponent or word is never forgiven', () => {
  test.each([
    ['It is 10² m wide', 'It is 102 m wide'],
    ['It fell to -5 degrees', 'It fell to 5 degrees'],
    ['It fell to 5 degrees', 'It fell to -5 degrees'],
    ['It fell to -5 degrees', '5 degrees'],
    ['It fell by -$5 a share', '$5 a share'],
    ['A dose of 1.5 mg', 'A dose of 15 mg'],
    ['A dose of 1.5 mg', '5 mg'],
    ['A dose of .5 mg', '5 mg'],
    ['A dose of 1.5 mg', 'A dose of 1.'],
    ['A dose of 5 mg/kg', 'A dose of 5 mg'],
    ['Rooms 1, 500 and 7', 'Rooms 1,500 and 7'],
    ['From 10-20 people', 'From 1020 people'],
    ['From 10-\n20 people', 'From 1020 people'],
    ['From 10–20 people', '20 people'],
    ['It is 1e-5 wide', 'It is 1e5 wide'],
    ['It is 2*3 wide', 'It is 23 wide'],
    ['Output rose 141 tonnes', 'Output rose 14'],
    ['Output rose 14%', 'Output rose 14'],
    ['Output was 10 000 tonnes', 'Output was 10'],
    ['It cost $5 million', 'It cost $5'],
    ['An area of 5 m² each', 'An area of 5 m'],
    ['It draws 5 mW now', 'It draws 5 MW now'],
    ['It draws 5 mW now', 'MW now'],
    [`It is 5' long`, 'It is 5" long'],
    ['It is unsafe to enter', 'safe to enter'],
    ['It is **un**safe to enter', 'safe to enter'],
    ['It is un-\nsafe to enter', 'safe to enter'],
    ['An Anti-Smoking league', 'Smoking league'],
    ['It is safe\n\nonly by day.', 'It is safe.'],
    ['It is non-toxic paint', 'toxic paint'],
    ["The mill can't open", 'The mill can'],
    ['She was not able to win', 'She was notable to win'],
    ['He will re-sign today', 'He will resign today'],
    ['The mill is ~~open~~ shut', 'The mill is open shut'],
    ['The mill is safe only by day.', 'The mill is safe.'],
    ['The mill is safe, unless it rains.', 'The mill is safe.'],
    ['The mill is safe (by day).', 'The mill is safe.'],
    ['The mill is safe?', 'The mill is safe.'],
    ['The mill is open', 'The mill is оpen'],
    ['Un café noir', 'Un cafe'],
    ['A p\n> 0.05 result', 'A p 0.05 result'],
    ['Use items[0] here', 'Use items here'],
    ['共有三十五人', '五人'],
    ['增长了145%', '45%'],
    ['Ore rose.', '.'],
    ['Ore rose.', '  '],
  ])('%j does not hold %j', (source, quote) => expect(accepted(source, quote)).toBe(false));

  test('a stop cannot end a quote where only the page ends', () => {
    const text = 'It is safe\n\nMill Journal\n\nonly by day.';
    expect(locate(text, 'It is safe.', [{ kind: 'interruption', start: 12, end: 24 }]).match).toBe('altered');
  });

  test('an ellipsis shows what it left out', () => {
    expect(locate('The mill is not cleared to reopen.', 'The mill is ... cleared to reopen.')).toEqual({
      match: 'elided',
      start: 0,
      end: 34,
      omitted: ['not'],
    });
  });

  test('a loose quote is shown beside the nearest passage', () => {
    const text = 'It rained. Mill Safety Board (MSB) approved it. Then it snowed.';
    const { match, start, end } = locate(text, 'MSB approved it.');
    expect([match, text.slice(start, end)]).toEqual(['altered', '(MSB) approved it.']);
    expect(locate(text, 'Profits doubled across every quarry.')).toEqual({ match: 'not_found' });
  });
});

describe('properties', () => {
  const word = fc.stringMatching(/^[a-zéüжλ]{2,8}$/u);
  const words = fc.array(word, { minLength: 3, maxLength: 30 });
  const dressed = fc.tuple(
    word,
    fc.constantFrom(
      (w) => w,
      (w) => `**${w}**`,
      (w) => `[${w}](https://mill.example/x)`,
      (w) => `${w[0]}-\n${w.slice(1)}`,
      (w) => w.normalize('NFD'),
      (w) => `&#${w.codePointAt(0)};${w.slice(1)}`,
    ),
    fc.constantFrom(' ', '\n', '\r\n', '\u00A0', '  \t'),
  );

  test('the offset map ascends, and a span folds to the part of the key that gave it', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (text) => {
        const folded = fold(text);
        const origins = [...folded.origins.subarray(0, folded.key.length)];
        expect(origins).toEqual(origins.toSorted((a, b) => a - b));
        fc.pre(origins.length > 0);
        const { start, end } = unfold(text, folded, 0, folded.key.length);
        expect(fold(text.slice(start, end)).key).toBe(folded.key);
      }),
    );
  });

  test('plain words are found in any dress', async () => {
    await fc.assert(
      fc.property(fc.array(dressed, { minLength: 1, maxLength: 20 }), (pieces) => {
        const source = pieces.map(([w, dress, gap]) => dress(w) + gap).join('');
        expect(accepted(`😀 7. ${source}`, pieces.map(([w]) => w).join(' '))).toBe(true);
        expect(sameWords(plainText(source), source)).toBe(true);
      }),
    );
  });

  test('a list of words is accepted only if the source holds it in a row', async () => {
    await fc.assert(
      fc.property(words, fc.nat(), fc.option(word), (list, at, other) => {
        const edited = list.toSpliced(at % list.length, 1, ...(other ? [other] : []));
        const there = ` ${list.join(' ')} `.includes(` ${edited.join(' ')} `);
        expect(accepted(list.join(' '), edited.join(' '))).toBe(there);
      }),
    );
  });

  test('the index finds what a scan finds', async () => {
    const text = (await fc.sample(fc.constantFrom('ab', 'ba', 'aab', 'c '), 6000)).join('');
    const finder = new Finder(text);
    await fc.assert(
      fc.property(fc.nat(text.length - 1), fc.integer({ min: 1, max: 40 }), (at, length) => {
        const needle = text.slice(at, at + length);
        expect([...finder.find(needle)]).toEqual(
          [...text.matchAll(new RegExp(`(?=${needle})`, 'g'))].map((m) => m.index),
        );
      }),
    );
  });
});

test('plain text keeps what is not markup', () => {
  expect(plainText('## Use `__init__` or *.js, 2*3 and snake_case_name **now**')).toBe(
    'Use __init__ or *.js, 2*3 and snake_case_name now',
  );
});

test.each([
  ['The dose was 0·5 mg a day.', '5 mg a day'],
  ['The dose was 0·5 mg a day.', 'The dose was 0'],
  ['Rates rose 1 ½ points.', 'Rates rose 1'],
  ['Rates rose 1 1/2 points.', 'Rates rose 1'],
  ['Rates rose 1 1/2 points.', '1/2 points'],
  ['Rates rose 1⁄2 point.', '2 point'],
  ['It cost $14 bn in all.', 'It cost $14'],
  ['Убыток составил 14 млн рублей.', 'Убыток составил 14'],
  ['增长了三点五倍。', '五倍'],
  ['增长了三点五倍。', '增长了三'],
  ['产量为两千吨。', '千吨'],
  ['气温为零下14度。', '14度'],
  ['利益は▲14億円だった。', '14億円だった'],
  ['利益は－14億円だった。', '14億円だった'],
  ['생산량은 14만 톤이다.', '생산량은 14'],
  ['ارتفع الإنتاج ١٤٪ اليوم', 'ارتفع الإنتاج ١٤'],
])('a number is whole in every notation: %s is not quoted by %s', (text, quote) => {
  expect(accepted(text, quote)).toBe(false);
  expect(accepted(text, text)).toBe(true);
});

test('the half space of Persian may be typed as a space or left out', () => {
  const spelt = (gap) => `می${gap}خواهم به خانه بروم`;
  for (const gap of ['', ' ']) {
    expect(accepted(spelt('\u200C'), spelt(gap))).toBe(true);
    expect(accepted(spelt(gap), spelt('\u200C'))).toBe(true);
  }
  expect(accepted('It is not\u200Cable.', 'It is not able.')).toBe(false);
});
