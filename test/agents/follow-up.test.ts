import { describe, expect, test } from 'vitest';
import { settle, understand } from '../../src/agents/research/follow-up.js';

const turn = (question, ...claims) => ({ question, claims });

describe('a follow-up question', () => {
  test.each([
    ['When was Puffin built?', 'How many cars does she take?', 'How many cars does Puffin take?'],
    [
      'When was the cooperative founded?',
      'How many members does it have?',
      'How many members does the cooperative have?',
    ],
    ['When was Puffin built?', 'What is its speed?', "What is Puffin's speed?"],
    ['When was Puffin built?', 'And Dunlin?', 'When was Dunlin built?'],
    ['When was Puffin built?', 'How long does it take to cross?', 'How long does it take to cross?'],
    ['When was Puffin built?', 'Is it true that dogs travel free?', 'Is it true that dogs travel free?'],
    ['When was Puffin built?', 'Does Dunlin charge her batteries?', 'Does Dunlin charge her batteries?'],
  ])('after "%s", "%s" is read as "%s"', (first, next, expected) => {
    expect(understand(next, [turn(first)])).toMatchObject({ question: expected });
  });

  test('after a question that asked for a name, a pronoun means the answer', () => {
    const earlier = turn('Which ferry is electric?', 'Kittiwake is the first electric ferry.');
    expect(understand('When was it built?', [earlier])).toEqual(turn('When was Kittiwake built?', ...earlier.claims));
  });

  test('two tasks on one subject are not ambiguous', () => {
    const earlier = [turn('When was Puffin built?', 'a'), turn('What does Puffin carry?', 'b')];
    expect(understand('Is it diesel?', earlier)).toEqual(turn('Is Puffin diesel?', 'a', 'b'));
  });

  test.each([
    ['2', 'Dunlin'],
    ['the first', 'Puffin'],
    ['I mean dunlin.', 'Dunlin'],
    ['Kittiwake', 'Kittiwake'],
  ])('an ambiguous one is settled by the reply "%s"', (reply, subject) => {
    const { referents } = understand('When was it built?', [turn('What do Puffin and Dunlin carry?')]);
    expect(referents.map((referent) => referent.subject)).toEqual(['Puffin', 'Dunlin']);
    expect(settle('When was it built?', referents, reply).question).toBe(`When was ${subject} built?`);
  });
});
