import fc from 'fast-check';
import { CodeSandbox } from '../../src/sandbox/code/index.js';

const MB = 1024 * 1024;
const sandbox = new CodeSandbox();
afterAll(() => sandbox.close());

const variables = {
  inputs: { week: 1, 이름: '가나' },
  context: { trigger: { message: 'Service: billing' }, user: { roles: ['admin'] } },
  steps: { fetch: { rows: [{ a: 1, b: null }], items: [7] } },
  item: { id: 5 },
  value_0: 2,
};

const runner =
  (language) =>
  (code, job = {}, signal = new AbortController().signal) =>
    sandbox.run(
      {
        language,
        code,
        variables,
        now: '2026-12-25T03:30:00+05:30',
        memoryBytes: 32 * MB,
        resultBytes: 32 * MB,
        ...job,
      },
      signal,
    );
const python = runner('python');
const javascript = runner('javascript');

const failure = (message, fix = /./) => ({
  code: 'failed',
  uncertain: false,
  message: expect.stringMatching(message),
  fix: expect.stringMatching(fix),
});
const memoryLimit = {
  code: 'limit_exceeded',
  message: 'The code needs more than 32 MB of memory.',
  fix: expect.stringContaining('limits.code_memory_bytes'),
};

describe('Python', () => {
  test.each([
    ['1 + 1', null],
    ['return', null],
    ['return value_0, 3  # a pair; nothing more', [2, 3]],
    ['if value_0: return {\r\n  "a": 1,  # )\r\n}\r\nreturn 0', { a: 1 }],
    ['return 1 + \\\n  2; x = 1', 3],
    ['def half(x):\n  # why\n\n  return x / 2\ndef one(): return 1\nreturn(half(one()))', 0.5],
    ['n = 0\ndef bump():\n  global n\n  n += 1\nbump()\nreturn n', 1],
    ['list = [1]\ntype = "x"\nreturn [list, type]', [[1], 'x']],
    ['max = 3\ndef f(): return max\nreturn f()', 3],
    ['print("ignored")\nreturn 1', 1],
    ['return [{1}, range(2), {"a": 1}.items(), 1e20]', [[1], [0, 1], [['a', 1]], 1e20]],
    ['return {1: True, "__monty_type__": "Date"}', { 1: true, __monty_type__: 'Date' }],
    ['return context.trigger.message.upper()', 'SERVICE: BILLING'],
    ['return [inputs.week, inputs["week"], inputs.get("no", 0), inputs.이름]', [1, 1, 0, '가나']],
    ['return [context.user["roles"][0], item.id, steps.fetch.items]', ['admin', 5, [7]]],
    ['row = steps.fetch.rows[0]\nreturn [row["a"], row.get("b"), len(row.items())]', [1, null, 2]],
    [`return f"{inputs.week:>{item.id}} inputs.week {{item.id}}"`, '    1 inputs.week {item.id}'],
    [
      `return ['date.today()', """\nreturn item.id\\"""", r'\\'#']`,
      ['date.today()', '\nreturn item.id"', "\\'#"],
    ],
  ])('%j gives %j', async (code, result) => {
    expect(await python(code)).toEqual(result);
  });

  test.each([
    ['datetime.now()', '2026-12-25T03:30:00'],
    ['datetime.today()', '2026-12-25T03:30:00'],
    ['dt.datetime.now()', '2026-12-25T03:30:00'],
    ['date.today() - timedelta(weeks=inputs.week)', '2026-12-18'],
    ['datetime.utcnow()', '2026-12-24T22:00:00'],
    ['datetime.now(timezone.utc)', '2026-12-24T22:00:00+00:00'],
    ['datetime.now(tz=timezone(timedelta(hours=9)))', '2026-12-25T07:00:00+09:00'],
    ['datetime.now().timestamp()', Date.UTC(2026, 11, 24, 22) / 1000],
    ['(datetime.now(timezone.utc)\n  .timestamp())', Date.UTC(2026, 11, 24, 22) / 1000],
    ['f"on {date.today()}"', 'on 2026-12-25'],
    ['{date.today(): [item.year for item in [date.today()]]}', { '2026-12-25': [2026] }],
    ['int(date.today().strftime("%V"))', 52],
  ])('the clock is the run’s in %j', async (expression, result) => {
    const imports =
      'import datetime as dt\nfrom datetime import date, datetime, timedelta, timezone';
    expect(await python(`${imports}\nreturn ${expression}`)).toEqual(result);
  });

  test.each([
    ['def f():\n  return 1 / 0\n\nreturn f()', /line 2: ZeroDivisionError/, /code/],
    ['x = 1\nif x\n  pass', /line 2: SyntaxError/, /code/],
    ['x = 1\nreturn [x,\n', /line 2: SyntaxError/, /code/],
    ['\nreturn inputs.nope', /line 2: KeyError.*nope/, /code/],
    ['def f(): return f()\nf()', /line 1: RecursionError/, /code/],
    ['return steps.fetch.rows[0].a', /line 1/, /brackets/],
    ['\nfrom collections import Counter', /line 2.*collections/, /with a dict/],
    ['def a(): return b()\ndef b(): return 1\na()', /line 1: NameError/, /above any function/],
    ['class A: pass', /line 1/, /dicts and functions/],
    ['return "{}".format(1)', /line 1/, /f-string/],
    ['return f"{value_0:,.2f}"', /line 1/, /currency filter/],
    ['return [float("nan")]', /line 1.*nan/, /finite/],
    ['return -float("inf")', /nan or inf/, /finite/],
    ['return {"f": lambda: 1}', /type function/, /Return text/],
    ['return {(1, 2): 3}', /key of type tuple/, /Return text/],
    ['return open("notes.txt")', /Open/, /no files/],
    ['import os\nreturn os.getenv("PATH")', /getenv/, /environment/],
    ['import socket', /socket/, /network/],
  ])('%j fails with a cause and a fix', async (code, message, fix) => {
    await expect(python(code)).rejects.toMatchObject(failure(message, fix));
  });

  test('half an emoji does not stop the code', async () => {
    expect(await python('return text', { variables: { text: 'a\ud83d' } })).toBe('a\uFFFD');
  });
});

describe('JavaScript', () => {
  test.each([
    ['1 + 1 // no return', null],
    ['console.log("ignored"); return value_0', 2],
    ['const item = 1; return [item, context.trigger.message]', [1, 'Service: billing']],
    ['return [new Set([1]), new Map([["a", 2n]]), { b: undefined }]', [[1], { a: 2 }, { b: null }]],
    ['return [Date.now(), new Date()]', [Date.UTC(2026, 11, 24, 22), '2026-12-24T22:00:00.000Z']],
    ['const d = new Date(); return [d.getDate(), d.getHours(), d.getMinutes()]', [25, 3, 30]],
    [
      'return [new Date(2026, 0, 1), new Date(0) instanceof Date]',
      ['2025-12-31T18:30:00.000Z', true],
    ],
    ['return [typeof process, typeof require, typeof fetch]', Array(3).fill('undefined')],
  ])('%j gives %j', async (code, result) => {
    expect(await javascript(code)).toEqual(result);
  });

  test.each([
    ['const a = null;\nreturn a.b;', /line 2: TypeError/, /code/],
    ['let a;\nlet = = 1;\nreturn a;', /line 2: SyntaxError/, /code/],
    ['throw "no"', /it threw "no"/, /code/],
    ['const f = () => f() + 1;\nf()', /stack overflow/, /code/],
    ['require("fs")', /line 1/, /tool step/],
    ['return { a: 0 / 0 }', /NaN/, /finite/],
    ['return 2 ** 53', /too large/, /String\(\)/],
    ['return [() => 1]', /type Function/, /Return text/],
    ['return Promise.resolve(1)', /type Promise/, /without timers or promises/],
    ['return new Date("soon")', /invalid date/, /Return text/],
  ])('%j fails with a cause and a fix', async (code, message, fix) => {
    await expect(javascript(code)).rejects.toMatchObject(failure(message, fix));
  });
});

describe.each([
  {
    language: 'python',
    hoard: 'return len(["x" * 2 ** 20 + str(i) for i in range(100)])',
    crumbs: 'a = []\nwhile True: a.append({"n": len(a)})',
    spin: 'while True: pass',
    leak: 'leaked = 1',
  },
  {
    language: 'javascript',
    hoard: 'return Array.from({ length: 100 }, () => new Uint8Array(2 ** 20)).length',
    crumbs: 'const a = []; for (;;) a.push({ n: a.length })',
    spin: 'for (;;);',
    leak: 'globalThis.leaked = 1',
  },
])('the limits of $language', ({ language, hoard, crumbs, spin, leak }) => {
  const run = runner(language);

  test('memory is bounded by the job’s setting', async () => {
    await expect(run(hoard)).rejects.toMatchObject(memoryLimit);
    await expect(run(crumbs)).rejects.toMatchObject(memoryLimit);
    expect(await run(hoard, { memoryBytes: 256 * MB })).toBe(100);
  });

  test('variables count toward memory', async () => {
    const job = { variables: { text: 'x'.repeat(40 * MB) } };
    await expect(run('return 1', job)).rejects.toMatchObject(memoryLimit);
  });

  test('an endless loop ends with the signal, while other code runs', async () => {
    const controller = new AbortController();
    const endless = run(spin, {}, controller.signal);
    expect(await run('return 1')).toBe(1);
    controller.abort('time is up');
    await expect(endless).rejects.toBe('time is up');
  });

  test('a job sees nothing of the one before', async () => {
    await run(leak);
    await expect(run('return leaked')).rejects.toMatchObject(failure(/not defined/));
  });

  test('any text comes back as it went in', async () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom('"', "'", '\\', '\n', '\0', '{', 'date.today()') }),
    );
    await fc.assert(
      fc.asyncProperty(fc.dictionary(text, text), async (data) => {
        expect(await run('return data', { variables: { data } })).toEqual(data);
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
