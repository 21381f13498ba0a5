import { checkArguments, checkInputs, schemaProblems } from '../../src/catalog/index.js';
import { defaultLimits } from '../../src/core/limits.js';
import { search, skillFrom, thrownBy } from './project.js';

function check(inputs, given, limits = defaultLimits) {
  const skill = skillFrom(`name: demo\ninputs: [${inputs}]\nsteps: [{ id: a, action: stop }]`);
  return checkInputs(skill, given, limits);
}

const weeks = 'type: integer, options: [{ label: Last week, value: 1 }, 2]';

describe('inputs', () => {
  test.each([
    ['type: integer', '1,000', 1000],
    ['type: integer, default: 3', ' ', 3],
    ['type: integer, default: 3', 0, 0],
    ['type: number', '-1,250.5', -1250.5],
    ['type: boolean, default: true', 'No', false],
    ['type: date', '2028/2/29', '2028-02-29'],
    ['type: user', '<@U12|kim>', 'U12'],
    ['type: user', '<mailto:a@example.com|a@example.com>', 'a@example.com'],
    ['type: channel', '<#C12|sales>', 'C12'],
    ['type: channel', '영업', '#영업'],
    ['type: list', 'a, b,,c', ['a', 'b', 'c']],
    ['type: list, options: [{ label: "A, B", value: ab }]', 'A, B', ['ab']],
    ['type: string', 12, '12'],
    ['type: string, default: 007', null, '007'],
    ['type: text', null, null],
    ['max: 2', '😀😀', '😀😀'],
    [weeks, 'last WEEK', 1],
    [weeks, '2', 2],
    [`${weeks}, allow_other: true`, '7', 7],
  ])('{%s} reads %j', (definition, x, expected) => {
    expect(check(`{ name: x, ${definition} }`, { x })).toEqual({ x: expected });
  });

  test.each([
    ['type: integer', '1.5', 'whole number'],
    ['type: integer', '9007199254740993', 'too large'],
    ['type: number', '1,5', 'a number'],
    ['type: boolean', 'maybe', 'yes or no'],
    ['type: date', '2026-02-29', 'real date'],
    ['type: date', '03/04/2026', 'year first'],
    ['type: date, min: 2026-01-01', '2025-12-31', 'or later'],
    ['type: user', '@kim', 'a person'],
    ['type: integer, min: 0', -1, 'at least 0'],
    ['type: list, max: 1', 'a,b', 'at most 1 item'],
    ['type: list, required: yes', [], 'required'],
    ['pattern: "[a-z]+"', 'abc1', 'pattern'],
    ['type: string', ['a'], 'single value'],
    [weeks, 'Last weak', 'Did you mean "Last week"?'],
  ])('{%s} refuses %j', (definition, x, message) => {
    expect(thrownBy(() => check(`{ name: x, ${definition} }`, { x })).problems).toEqual([
      { input: 'x', message: expect.stringContaining(message) },
    ]);
  });

  test('reports every problem at once', () => {
    const error = thrownBy(() =>
      check('{ name: week, required: true }, { name: n, type: integer }', { weak: 1, n: 'x' }),
    );
    expect(error.code).toBe('invalid_input');
    expect(error.problems.map(({ input }) => input)).toEqual(['weak', 'week', 'n']);
    expect(error.message).toContain('Did you mean "week"?');
  });

  test('refuses more than limits.input_bytes', () => {
    const limits = { ...defaultLimits, input_bytes: 30 };
    expect(() => check('{ name: x }', { x: '가'.repeat(10) }, limits)).toThrow(
      'limits.input_bytes',
    );
  });
});

describe('arguments', () => {
  test('come back as a copy, with defaults and safe conversions', () => {
    const given = { term: 12, size: null, order: null, range: { days: '7' } };
    const before = structuredClone(given);
    expect(checkArguments(search, given)).toEqual({ term: '12', size: 10, range: { days: 7 } });
    expect(given).toEqual(before);
  });

  test.each([
    [{ term: null }, '"term" must be text, but is empty.'],
    [{ term: 'a', size: true }, '"size" must be a whole number'],
    [{ term: 'a', size: 'private' }, '"size" must be a whole number, not text.'],
    [{ term: 'a', order: 'private' }, '"order" must be newest or oldest.'],
    [{ term: 'a', siez: 1 }, 'Did you mean "size"?'],
    [{}, '"term" is required.'],
  ])('%j is refused in plain words', (given, message) => {
    const error = thrownBy(() => checkArguments(search, given));
    expect(error).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(message),
    });
    expect(error.message).not.toContain('private');
  });
});

test("a model's answer is held to its schema, with no conversion", () => {
  const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n', 'why'] };
  expect(schemaProblems(schema, { n: 1, why: 'x' })).toEqual([]);
  expect(schemaProblems(schema, { n: '1' })).toEqual([
    '"why" is required.',
    '"n" must be a whole number, not text.',
  ]);
});
