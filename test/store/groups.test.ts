import { setImmediate as nextTurn } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Groups } from '../../src/store/groups.js';

const turns = async (count) => {
  for (let n = 0; n < count; n++) await nextTurn();
};

test('each item is run once, in order, and gets its own result or the error of its group', async () => {
  const bursts = fc.array(fc.record({ size: fc.nat(12), pause: fc.nat(3) }));
  const rules = fc.record({
    full: fc.option(fc.integer({ min: 2, max: 8 }), { nil: undefined }),
    overlaps: fc.boolean(),
  });
  const property = fc.property(bursts, rules, fc.nat(4), async (arrivals, { full, overlaps }, slowness) => {
    const ran = [];
    let [running, isAdding] = [0, false];
    const faults = [];
    const run = async (items) => {
      if (isAdding || items.length === 0) faults.push('started wrongly');
      if (running++ > 0 && !(overlaps && items.length >= full)) faults.push('overlapped');
      ran.push(items);
      await turns(slowness);
      running -= 1;
      if (items.includes(13)) throw 'unlucky';
      return items.map((item) => item * 2);
    };
    const groups = new Groups(run, { full, overlaps: () => overlaps });
    const results = [];
    for (const { size, pause } of arrivals) {
      isAdding = true;
      for (let n = 0; n < size; n++) results.push(groups.add(results.length).catch((error) => error));
      isAdding = false;
      await turns(pause);
    }
    const expected = () => ran.flatMap((items) => items.map((item) => (items.includes(13) ? 'unlucky' : item * 2)));
    expect(await Promise.all(results)).toEqual(expected());
    expect([ran.flat(), faults]).toEqual([[...results.keys()], []]);
  });
  await fc.assert(property);
});

test('what arrives in one turn shares a group, and `done` waits for all of it', async () => {
  const ran = [];
  const groups = new Groups(async (items) => {
    await turns(2);
    ran.push(items);
    return items;
  });
  for (const item of 'abc') void groups.add(item);
  await turns(1);
  void groups.add('d');
  await groups.done();
  expect(ran).toEqual([['a', 'b', 'c'], ['d']]);
});
