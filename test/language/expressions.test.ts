import fc from 'fast-check';
import { holds, LanguageError, parseExpression } from '../../src/language/index.js';
import { faultOf, seeded, valueOf } from './support.js';

const scope = {
  arguments: { limit: 50, query: 'SELECT * FROM EMPLOYEE_SALARY' },
  role: 'Admin',
  rows: [{ 매출: 3 }, { 매출: 4 }],
  skipped: null,
  secret: 'hunter2',
};

test.each([
  ['1 + 2 * 3', 7],
  ['10 - 2 - 3', 5],
  ['-2 ** 2', -4],
  ['2 ** 3 ** 2', 512],
  ['2 ** -1', 0.5],
  ['-7 // 2', -4],
  ['-7 % 3', 2],
  ['1_000 + 1e3 + .5', 2000.5],
  ['10 < arguments.limit <= 100', true],
  ['3 > 2 > 2', false],
  ['1 > 2 > nope', false],
  ['not "x" in ["a"]', true],
  ['role not\n  in ["admin", "dba",]', false],
  ['"employee_salary" in arguments.query', true],
  ['"ΟΔΟΣ" in "οδοσα"', true],
  ['"limit" in arguments', true],
  ['"toString" in arguments', false],
  ['1 in ["1"]', false],
  ['1 == "1"', false],
  ['[1, [2]] == [1, [2]]', true],
  ['rows[-1].매출 + rows[0]["매출"]', 7],
  ['rows | length > 1', true],
  ['rows | length + 1', 3],
  ['10 / 4 | round', 3],
  ['skipped or "none"', 'none'],
  ['skipped and skipped.rows', null],
  ['1 / 0 if skipped else "b" if true else "c"', 'b'],
  [String.raw`"a\n\d\"\u0041"`, 'a\n\\d"A'],
  ['nope.deep[0] | default(1)', 1],
  ['skipped.rows | length | default(0)', 0],
  ['rows[9] | default(1)', 1],
  ['0 | default(nope)', 0],
])('%s', (source, expected) => {
  expect(valueOf(source, scope)).toEqual(expected);
});

test.each([
  ['rowz', /`rowz` is not defined/, /Did you mean "rows"/],
  ['arguments.limt > 1', /no field `limt` in `arguments.limt > 1`/, /"limit"/],
  ['arguments.constructor', /no field/, /default/],
  ['__proto__', /not defined/, /default/],
  ['rows.length', /of a list/, /\| length/],
  ['secret > 100', /Cannot order text and a number/, /number/],
  ['secret | number', /not a number/, /digits/],
  ['skipped | length > 0', /got null/, /default/],
  ['1 in secret', /Cannot look for/, /list/],
  ['1 % 0', /Division by zero/, /Guard/],
  ['1 + nope | default(0)', /`nope` is not defined/, /default/],
  ['rows[nope] | default(0)', /`nope` is not defined/, /default/],
  ['rows | map("cost") | default([])', /no field `cost`/, /every item/],
  ['rows | lenght', /no filter "lenght"/, /"length"/],
])('%s is refused when it runs', (source, message, fix) => {
  const expression = parseExpression(source);
  const fault = faultOf(() => holds(expression, scope));
  expect(fault.message).toMatch(message);
  expect(fault.fix).toMatch(fix);
  expect(fault.message).not.toContain('hunter2');
});

test.each([
  ['a = 1', 2, /==/],
  ['a && b', 2, /"and"/],
  ['{{a}} > 1', 0, /leave out/],
  ['a == “x”', 5, /straight/],
  ['len(a)', 3, /filter/],
  ['a == "x', 5, /End it/],
])('%s is refused at its place', (source, offset, fix) => {
  expect(faultOf(() => parseExpression(source))).toMatchObject({
    offset,
    fix: expect.stringMatching(fix),
  });
});

test('truth is as in Python', () => {
  const truth = (x) => holds(parseExpression('x'), { x });
  expect([null, false, 0, '', [], {}].filter(truth)).toEqual([]);
  expect(['0', [0], { a: null }, -1].every(truth)).toBe(true);
});

test.each(['(', '[', 'not ', '-', '1 + ', '2 ** ', 'a.', 'a | ', 'a if b else '])(
  'a very long run of %j is refused, and overflows nothing',
  (unit) => {
    const fault = faultOf(() => parseExpression(`${unit.repeat(100_000)}a`));
    expect(fault.message).toMatch(/more than \d+/);
  },
);

test('a tree written with the fewest parentheses means what it does with all of them', () => {
  const powers = { or: 1, and: 2, '==': 4, '<': 4, '+': 5, '-': 5, '*': 6, '%': 6, '//': 6 };
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.nat(9).map((n) => ({ power: 9, few: `${n}`, all: `${n}` })),
      fc
        .tuple(tie('tree'), fc.constantFrom(...Object.keys(powers)), tie('tree'))
        .map(([a, operator, b]) => {
          const power = powers[operator];
          const left = wrap(a, power === 4 ? 5 : power);
          const few = `${left} ${operator} ${wrap(b, power + 1)}`;
          return { power, few, all: `(${a.all} ${operator} ${b.all})` };
        }),
      tie('tree').map((a) => ({ power: 3, few: `not ${wrap(a, 3)}`, all: `(not ${a.all})` })),
      tie('tree').map((a) => ({ power: 7, few: `-${wrap(a, 7)}`, all: `(-${a.all})` })),
    ),
  }));
  const wrap = (node, least) => (node.power < least ? `(${node.few})` : node.few);
  const outcome = (source) => {
    const expression = parseExpression(`[${source}]`);
    try {
      return holds(expression, {}) && valueOf(source);
    } catch (error) {
      return error.message.split(' in `')[0];
    }
  };
  fc.assert(
    fc.property(tree, ({ few, all }) => {
      expect(outcome(few)).toEqual(outcome(all));
    }),
    seeded,
  );
});

test('any sequence of tokens gives JSON, or an error at a place in the source', () => {
  const tokens = `rows role skipped 1 0 2.5 "a" ' ( ) [ ] , . | + - * / ** < == in not and if else
    default first sort sum date table round }} \\ 한 😀`.split(/\s+/);
  const outcome = (source) => {
    try {
      const value = valueOf(source, scope);
      return Object.is(value, JSON.parse(JSON.stringify(value))) || typeof value === 'object';
    } catch (error) {
      return error instanceof LanguageError && error.offset >= 0 && error.offset <= source.length;
    }
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 7 }), (words) => {
      expect(outcome(words.join(' '))).toBe(true);
    }),
    { ...seeded, numRuns: 5000 },
  );
});

test('any text can be written as a string', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(valueOf(`"${text.replace(/["\\]/g, '\\$&')}"`)).toBe(text);
    }),
    seeded,
  );
});
