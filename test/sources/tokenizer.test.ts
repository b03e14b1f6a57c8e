import * as fc from 'fast-check';
import { Parser, Tokenizer } from 'htmlparser2';
import { expect, it, vi } from 'vitest';
import { SkippingTokenizer } from '../../src/sources/html/events.js';

function eventsOf(html, tokenizer) {
  const events = [];
  const names = 'onopentagname onattribute ontext onclosetag oncomment onprocessinginstruction'.split(' ');
  const handler = Object.fromEntries(names.map((name) => [name, (...values) => events.push([name, ...values])]));
  new Parser(handler, { decodeEntities: false, Tokenizer: tokenizer }).end(html);
  return events;
}

it('replaces a method that htmlparser2 still has and calls', () => {
  expect(Tokenizer.prototype.fastForwardTo).toHaveLength(1);
  const skip = vi.spyOn(SkippingTokenizer.prototype, 'fastForwardTo');
  eventsOf('<a href="far">Some text</a>', SkippingTokenizer);
  expect(skip.mock.calls).toEqual(expect.arrayContaining([['"'.charCodeAt(0)], ['<'.charCodeAt(0)]]));
  skip.mockRestore();
});

it("gives the stock tokenizer's events for any markup, whole or broken", async () => {
  const pieces = `< > </ /> " ' = - ? ! &amp; é text <p <a\thref= <script> </script> <title> </title> <!-- --> <![CDATA[ ]]> <? <!doctype`;
  const markup = fc.array(fc.constantFrom(' ', ...pieces.split(' ')), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.property(markup, (parts) => {
      expect(eventsOf(parts.join(''), SkippingTokenizer)).toEqual(eventsOf(parts.join(''), Tokenizer));
    }),
    { numRuns: 2000 },
  );
});
