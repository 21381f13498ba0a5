import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { marked } from 'marked';
import { filterNames } from '../../src/language/index.js';
import { faultOf, seeded, valueOf } from './support.js';

const scope = {
  context: { now: '2026-12-25T00:30:00+09:00', timezone: 'Asia/Seoul' },
  rows: [
    { name: 'b', total: 10, owner: { id: 1 } },
    { name: 'c', total: null, owner: { id: 1 } },
    { name: 'a', total: 9, owner: { id: 2 } },
  ],
};

test.each([
  ['rows | map("owner.id") | unique | join("-")', '1-2'],
  ['rows | sort("total") | map("name") | join', 'a, b, c'],
  ['rows | sort("total", "desc") | map("name") | join', 'b, a, c'],
  ['[2, 10, 1] | sort("desc")', [10, 2, 1]],
  ['rows | where("name", "a") | length', 1],
  ['rows | where("total") | reverse | take(1) | map("name")', ['a']],
  ['[rows | sum("total"), rows | min("total"), rows | max("name")]', [19, 9, 'c']],
  ['[[] | sum, [] | max, [] | first, [1, 2] | last]', [0, null, null, 2]],
  ['" Ab " | trim | upper + ("C" | lower)', 'ABc'],
  ['"a.a" | replace("a", "$&")', '$&.$&'],
  ['["😀😀😀" | truncate(2), "ab" | truncate(2)]', ['😀…', 'ab']],
  [
    '[" a  b" | split, "a,,b" | split(",")]',
    [
      ['a', 'b'],
      ['a', '', 'b'],
    ],
  ],
  ['["abc" | starts_with("ab"), "abc" | ends_with("ab")]', [true, false]],
  ['[12 | string, "a" | json]', ['12', '"a"']],
  ['[1.005 | round(2), -2.5 | round, -0.2 | round, -3 | abs]', [1.01, -3, 0, 3]],
  ['" 1,234.5 " | number', 1234.5],
  [
    '[-1234.5 | currency, 1234.5 | currency("KRW"), 9.6 | currency("USD", 0)]',
    ['-$1,234.50', '₩1,235', '$10'],
  ],
  ['[0.1234 | percent, 0.5 | percent(2), -0.00001 | percent]', ['12.3%', '50.00%', '0%']],
  ['1234567.891 | thousands', '1,234,567.89'],
  ['context.now | date', '2026-12-25'],
  ['"2026-12-24T15:30:00Z" | date("%a %-d %b %Y, %I:%M %p")', 'Fri 25 Dec 2026, 12:30 AM'],
  ['"2026-12-24 15:30:00+00" | date("%-m월 %d일 %H시")', '12월 25일 00시'],
  ['"2026-12-24 23:30" | date', '2026-12-24'],
  ['context.now | add_days(7)', '2027-01-01T00:30:00+09:00'],
  ['"2028-01-31" | add_months(1)', '2028-02-29'],
  ['["2026-12-27" | start_of_week, context.now | start_of_month]', ['2026-12-21', '2026-12-01']],
  ['"2026-12-25T01:00:00+09:00" | date("%d %H:%M", "America/New_York")', '24 11:00'],
  ['"2026-12-25" | date("%d", "America/New_York")', '25'],
  ['"2026-12-20" | days_until(context.now)', 5],
  [
    'rows | take(2) | table(["name", "total"])',
    '| name | total |\n| --- | ---: |\n| b | 10 |\n| c |  |',
  ],
  ['[] | table', '(no rows)'],
])('%s', (source, expected) => {
  expect(valueOf(source, scope)).toEqual(expected);
});

test.each([
  ['"1,5" | number', /not a number/],
  ['"" | number', /not a number/],
  ['["1"] | sum', /Expected a number but got text/],
  ['[1, "a"] | sort', /Cannot order/],
  ['rows | sort("name", "down")', /"asc" or "desc"/],
  ['rows | take(-1)', /at least 0/],
  ['"2026-02-30" | date', /not a real date/],
  ['context.now | date("YYYY-MM-DD")', /format is not understood/],
  ['context.now | date("%d", "Asia/Nowhere")', /time zone is not known/],
  ['context.now | add_days(1e12)', /outside the years/],
  ['rows | table(["nmae"])', /no column/],
])('%s is refused', (source, message) => {
  expect(faultOf(() => valueOf(source, scope)).message).toMatch(message);
});

test('a day later is the same time on the clock, across a change of clocks', () => {
  const newYork = { context: { timezone: 'America/New_York' } };
  expect(valueOf('"2026-03-07T12:00:00-05:00" | add_days(1)', newYork)).toBe(
    '2026-03-08T12:00:00-04:00',
  );
  expect(valueOf('"2026-03-07T02:30:00-05:00" | add_days(1)', newYork)).toBe(
    '2026-03-08T03:30:00-04:00',
  );
});

test('dates are in UTC when there is no zone', () => {
  expect(valueOf('"2026-12-25T00:30:00+09:00" | date')).toBe('2026-12-24');
});

test('the text in a table cell stays text', () => {
  const pieces = fc.constantFrom(
    ...'|\\`*_~[]()<>!&#a '.split(''),
    '\n',
    '&amp;',
    'http://a.b',
    'www.a.b',
    'a@b.co',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      const [table] = marked.lexer(valueOf('rows | table', { rows: [{ a: `(${text})`, b: 1 }] }));
      const [[cell, neighbour]] = table.rows;
      expect(cell.tokens.filter(({ type }) => type !== 'text' && type !== 'escape')).toEqual([]);
      expect(cell.tokens.map((token) => token.text).join('')).toBe(
        `(${text})`.replace(/\s+/g, ' '),
      );
      expect(neighbour.text).toBe('1');
    }),
    seeded,
  );
});

test('the reference lists every filter', () => {
  const page = readFileSync(
    new URL('../../docs/reference/expressions.md', import.meta.url),
    'utf8',
  );
  expect(filterNames.filter((name) => !new RegExp(`\`${name}[(\`]`).test(page))).toEqual([]);
});
