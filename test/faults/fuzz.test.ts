import { readdirSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { SkillrailError } from '../../src/core/errors.js';
import { parseJson, stringifyJson } from '../../src/core/json-text.js';
import { LongNumber } from '../../src/core/numbers.js';
import { readSlackEvent } from '../../src/features/alerts/read/slack-event.js';
import { readWebhook } from '../../src/features/alerts/read/webhook.js';
import * as language from '../../src/language/index.js';
import { tokenize } from '../../src/tools/database/analysis/tokens.js';
import { fixture, post } from '../features/alerts/read/messages.js';
import { isLong, SEED } from './form.js';

// Past 2^53, a whole double is read back as a long number with the same digits.
expect.addEqualityTesters([
  (a, b) => (a instanceof LongNumber && typeof b === 'number' ? a.digits === String(b) : undefined),
]);

const { bindCode, bindSql, checkSql, evaluate, filterNames, LanguageError } = language;
const { parseCode, parseExpression, parseTemplate, renderSql, renderText, showSql } = language;
const runs = (short: number) => ({ seed: SEED, numRuns: isLong ? short * 5 : short });
const dialects = ['sqlite', 'postgres', 'mysql'] as const;
const words = (text: string) => text.trim().split(/\s+/);
const soup = (pieces: string[], maxLength = 12) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 20 },
        { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
      ),
      { maxLength, size: 'max' },
    )
    .map((parts) => parts.join(''));

/** The value, or undefined for a refusal of the kind that is shown to people. Anything else fails. */
function unlessRefused<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof LanguageError || error instanceof SkillrailError) return undefined;
    throw error;
  }
}

describe('expressions', () => {
  const literals = words(`0 1 2 -1 0.5 1e308 1e-9 200 "" "a" "%Y" "2026-02-30" "2026-12-25" "USD"
    "__proto__" "constructor" "length" true null [] a b a.b b[0]`);
  const operators = [...words('+ - * / // % ** == != < >= in and or'), 'not in'];
  const { expression } = fc.letrec((tie) => {
    const inner = tie('expression');
    const some = fc.array(inner, { maxLength: 2 }).map((items) => items.join(', '));
    const form = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
    return {
      expression: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...literals),
        form(
          (a, operator, b) => `(${a} ${operator} ${b})`,
          inner,
          fc.constantFrom(...operators),
          inner,
        ),
        form(
          (a, filter, args) => `(${a} | ${filter}(${args}))`,
          inner,
          fc.constantFrom(...filterNames),
          some,
        ),
        form((a, filter) => `(${a} | ${filter})`, inner, fc.constantFrom(...filterNames)),
        form((items) => `[${items}]`, some),
        form((a, key) => `${a}[${key}]`, inner, inner),
      ),
    };
  });
  const data = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));

  test('any well-formed expression parses, and over any data gives plain JSON or a refusal', () => {
    fc.assert(
      fc.property(expression, data, data, (source, a, b) => {
        const parsed = parseExpression(source);
        const before = JSON.stringify([a, b]);
        const value = unlessRefused(() => ({ is: evaluate(parsed, { a, b }) })) ?? {};
        expect(parseJson(stringifyJson(value))).toEqual(value);
        expect(Object.values(value)).not.toContain(undefined);
        expect(JSON.stringify([a, b])).toBe(before);
      }),
      runs(10_000),
    );
  });

  test('any text is a template or is refused, and text with no tag is itself', () => {
    const pieces = words(String.raw`{{ }} {{{ }}} {{~ ~}} {{a}} {{! -- \ " ' ( ) [ ] | . a 1 else as
      {{else}} {{/if}} {{/each}} @index this`);
    fc.assert(
      fc.property(soup([...pieces, ' ', '\n', '{{#if a}}', '{{#each b}}']), (source) => {
        const text = unlessRefused(() => renderText(parseTemplate(source), { a: 'A', b: [1, 2] }));
        expect(source.includes('{{') ? source : text).toBe(source);
      }),
      runs(5000),
    );
  });
});

describe('SQL', () => {
  const pieces =
    words(String.raw`{{x}} {{x}} '{{x}}' '%{{x}}%' {{xs}} {{xs|join(',')}} ' '' " ${'`'} [ ] ( ) ,
      -- /* */ # $$ $a$ ? \ || = 1 e x _a ; .`).concat(
      ' ',
      ' ',
      '\n',
      ' IN (',
      ' LIKE ',
      ' AS ',
      ' DATE ',
      ' INTERVAL ',
      ' DAY ',
    );
  const MARK = 'ZZ';
  const hostile = soup(words(String.raw`' " \ -- /* */ ; ? $1 $$ ] ) {{x}}`), 5).map(
    (it) => MARK + it,
  );
  const bound = (source, x, dialect) =>
    unlessRefused(() => bindSql(renderSql(parseTemplate(source), { x, xs: [x, x] }), dialect));

  test('whatever the query, no value reaches its text or changes whether it is accepted', () => {
    fc.assert(
      fc.property(soup(pieces), hostile, fc.constantFrom(...dialects), (tail, x, dialect) => {
        const source = `SELECT ${tail}`;
        expect(bound(source, x, dialect)?.text).toBe(bound(source, MARK, dialect)?.text);
      }),
      runs(10_000),
    );
  });

  test('SQLite finds as many parameters in a statement as were bound', () => {
    const database = new Sqlite(':memory:');
    let accepted = 0;
    fc.assert(
      fc.property(soup(pieces, 6), hostile, (tail, x) => {
        const sql = bound(`SELECT ${tail}`, x, 'sqlite');
        let statement;
        try {
          statement = database.prepare(sql.text);
        } catch {
          return;
        }
        accepted += sql.parameters.length;
        statement.bind(sql.parameters.map(String));
      }),
      runs(10_000),
    );
    expect(accepted).toBeGreaterThan(50);
  });

  // At this length, a search that restarts at every character outlasts the test's time limit.
  const LENGTH = 500_000;
  const numberedTags = Array.from({ length: LENGTH / 5 }, (_, n) => `$a${n}$ `).join('');
  test.each([
    ['[', '['.repeat(LENGTH), 'sqlite', 'End it with ].'],
    ['$a1$', numberedTags, 'postgres', 'End it with $a0$.'],
    ['{{x}}', '{{x}}'.repeat(LENGTH / 5), 'mysql', 'always sent as data'],
    ['?', '? '.repeat(LENGTH / 4), 'mysql', 'bound for you'],
  ])('a very long run of %s is refused', (_, tail, dialect, fix) => {
    const template = parseTemplate(`SELECT ${tail}`);
    const sql = renderSql(template, { x: 1 });
    expect(checkSql(template, dialect)[0].fix).toContain(fix);
    expect(() => bindSql(sql, dialect)).toThrow(LanguageError);
    expect(showSql(sql)).toMatch(/^SELECT /);
  });

  test("a very long run of any marks in a model's SQL is read, or refused", () => {
    fc.assert(
      fc.property(
        soup(pieces, 3).filter(Boolean),
        fc.constantFrom(...dialects),
        (unit, dialect) => {
          const sql = `SELECT ${unit.repeat(100_000 / unit.length)}`;
          expect(unlessRefused(() => tokenize(sql, dialect)[0].text) ?? 'SELECT').toBe('SELECT');
        },
      ),
      runs(40),
    );
  });
});

test.each([
  ['python', 'f"{'],
  ['javascript', '`${'],
])('%s whose strings nest without end is refused', (name, opening) => {
  const code = parseCode(`{{x}}; ${`${opening} `.repeat(50_000)}`);
  expect(() => bindCode(code, { x: 1 }, name)).toThrow('nest more than 50 deep');
});

describe('alerts', () => {
  const names = readdirSync(new URL('../features/alerts/fixtures', import.meta.url)).map((file) =>
    file.replace('.json', ''),
  );
  const marks = [
    ...words(
      '* _ ~ ` ``` < > | &amp; &gt; : = , [ ] ( ) # @ <!here> <https://a.b| [FIRING:1] 한 😀',
    ),
    ...words('[RESOLVED] Triggered: Recovered: __proto__ constructor env:prod service=a Labels:'),
    ' ',
    '\n',
  ];
  const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), soup(marks));
  const placesIn = (node) =>
    Object.entries(node).flatMap(([key, child]) => [
      [node, key],
      ...(child && typeof child === 'object' ? placesIn(child) : []),
    ]);
  const damaged = (wanted: string[]) =>
    fc
      .tuple(
        fc.constantFrom(...wanted),
        fc.array(fc.tuple(fc.nat(), junk, fc.boolean()), { maxLength: 5 }),
      )
      .map(([name, changes]) => {
        const body = fixture(name);
        const places = placesIn(body);
        for (const [index, value, isAdded] of changes) {
          const [node, key] = places[index % places.length];
          const isText = typeof node[key] === 'string' && typeof value === 'string';
          node[key] = isAdded && isText ? node[key] + value : value;
        }
        return JSON.parse(JSON.stringify(body));
      });

  function expectWellFormed({ state, title, text, fingerprint, labels }) {
    expect(['firing', 'resolved']).toContain(state);
    const texts = [title, text, fingerprint, ...Object.values(labels)];
    expect(texts.filter((it) => typeof it !== 'string')).toEqual([]);
    expect(fingerprint).not.toBe('');
  }

  test('any Slack message is an alert or is ignored, and the same each time', () => {
    const senders = fc.constantFrom(
      ...words('Alertmanager Grafana Datadog PagerDuty Sentry Opsgenie'),
    );
    const invented = fc.tuple(soup(marks, 30), senders).map(([text, sender]) => post(text, sender));
    const messages = damaged(names.filter((name) => !name.startsWith('webhook')));
    fc.assert(
      fc.property(fc.oneof(messages, invented), (event) => {
        const reading = readSlackEvent(event);
        if (reading.kind === 'alert') expectWellFormed(reading.alert);
        expect(readSlackEvent(event)).toEqual(reading);
      }),
      runs(3000),
    );
  });

  test('any webhook body is an alert or is refused', () => {
    let alerts = 0;
    fc.assert(
      fc.property(damaged(names.filter((name) => name.startsWith('webhook'))), (body) => {
        const read = unlessRefused(() => readWebhook(body));
        if (!read) return;
        expect(read).not.toHaveLength(0);
        read.forEach(expectWellFormed);
        alerts++;
      }),
      runs(3000),
    );
    expect(alerts).toBeGreaterThan(100);
  });
});
