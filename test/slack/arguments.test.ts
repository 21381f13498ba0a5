import fc from 'fast-check';
import { parseArguments } from '../../src/slack/listeners/arguments.js';
import { input, skill } from './samples.js';

const ticket = skill({
  name: 'ticket',
  inputs: [
    input('title'),
    input('owner', { type: 'user' }),
    input('post_to', { type: 'channel' }),
    input('notes', { type: 'text' }),
  ],
});

test.each([
  ['', {}],
  ['title=Printer', { title: 'Printer' }],
  ['Printer <@U01ANA|ana>', { title: 'Printer', owner: 'U01ANA' }],
  ['<@U01ANA> title=Printer', { title: 'Printer', owner: 'U01ANA' }],
  ['title="two words" notes=\'it\'s "fine"\'', { title: 'two words', notes: 'it\'s "fine"' }],
  ['title=“주간 보고” notes=‘don’t wait’', { title: '주간 보고', notes: 'don’t wait' }],
  ['title=”same curl”', { title: 'same curl' }],
  ["O'Brien", { title: "O'Brien" }],
  ['title=""', { title: '' }],
  ['"a=b"', { title: 'a=b' }],
  ['Title=x\u00a0post-to=<#C01OPS|ops>', { title: 'x', post_to: 'C01OPS' }],
  ['title=<#C01OPS|ops>', { title: '#ops' }],
  ['title=R&amp;D&lt;1&gt;&amp;lt;', { title: 'R&D<1>&lt;' }],
  ['<https://example.com/?a=1&amp;b=2>', { title: 'https://example.com/?a=1&b=2' }],
  ['<https://example.com/x|the plan>', { title: 'https://example.com/x' }],
  ['<http://example.com|example.com>', { title: 'example.com' }],
  ['<mailto:a@example.com|a@example.com>', { title: 'a@example.com' }],
  ['<!subteam^S1|@oncall>', { title: '@oncall' }],
  ['<!subteam^S123>', { title: 'S123' }],
  [
    'a b c the rest,  as typed',
    { title: 'a', owner: 'b', post_to: 'c', notes: 'the rest,  as typed' },
  ],
])('reads %s', (text, expected) => {
  expect(parseArguments(text, ticket)).toEqual(expected);
});

test.each([
  ['titel=x', 'ticket has no input "titel".', 'Did you mean "title"?'],
  ['title=a title=b', 'title is given twice.', 'Give it once.'],
  ['title="open', 'A quote is opened and never closed.', 'Close it at the end of the value.'],
  [
    'notes=x a b c d',
    'ticket takes 4 inputs, so "d" is one too many.',
    'Put quotes around a value that has spaces.',
  ],
])('refuses %s', (text, message, fix) => {
  expect(() => parseArguments(text, ticket)).toThrow(expect.objectContaining({ message, fix }));
});

test('any quoted text comes back as it was typed', () => {
  const typed = fc.string({ unit: 'grapheme' }).filter((text) => !/["“”»]/.test(text));
  fc.assert(
    fc.property(typed, (text) => {
      const sent = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
      expect(parseArguments(`title=“${sent}”`, ticket)).toEqual({ title: text });
    }),
    { seed: 1, numRuns: 500 },
  );
});
