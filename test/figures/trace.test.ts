import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { traceFigures } from '../../src/figures/index.js';
import { notation } from './cases/notation.js';
import { reports } from './cases/reports.js';
import { results } from './cases/results.js';
import { shapes } from './cases/shapes.js';
import { subjects } from './cases/subjects.js';
import { tables } from './cases/tables.js';

const teams = tables['two teams'].data;
const trace = (answer, value = teams) =>
  traceFigures(answer, [{ name: 'rows', step: 'fetch', value }]);
const refusedIn = (answer, value) =>
  trace(answer, value)
    .filter(({ verdict }) => verdict !== 'traced')
    .map(({ text }) => text);

describe.each(
  Object.entries({ ...tables, ...shapes, ...notation, ...reports, ...subjects, ...results }),
)('%s', (_, { data, right, wrong }) => {
  test('every true answer is traced', () => {
    expect(right.filter((answer) => refusedIn(answer, data).length > 0)).toEqual([]);
  });

  test('every false answer is refused', () => {
    expect(wrong.filter((answer) => refusedIn(answer, data).length === 0)).toEqual([]);
  });
});

/** Lists the tracer's wrong verdicts on a file with one model-labelled data set per line. */
function mistakesIn(file) {
  const lines = readFileSync(new URL(`cases/${file}.jsonl`, import.meta.url), 'utf8').trim();
  const sets = lines.split('\n').map((line) => JSON.parse(line));
  return {
    accepted: sets.flatMap(({ data, wrong }) =>
      wrong.filter((it) => refusedIn(it, data).length === 0),
    ),
    refused: sets.flatMap(({ data, right }) =>
      right.filter((it) => refusedIn(it, data).length > 0),
    ),
  };
}

test('wordings that were written without sight of the tracer get their verdicts', () => {
  expect(mistakesIn('wordings')).toEqual({ accepted: [], refused: [] });
});

// Do not tune the tracer to these.
test.each([
  ['held-out-plain', 3, 3],
  ['held-out-free', 8, 12],
])('its mistakes on %s are as many as the manual says', (file, ...counts) => {
  const { accepted, refused } = mistakesIn(file);
  expect([accepted.length, refused.length]).toEqual(counts);
});

test('a figure names its cells and its calculation, and where it stands in the answer', () => {
  const cell = (row, column, value) => ({ source: 'rows', step: 'fetch', row, column, value });
  const web = [cell('Web', 'open', '73'), cell('Web', 'open_before', '60')];
  expect(trace('- **Core**: **41**건\n- Web grew by 13, or 21.7%.\n\n114 in all.')).toEqual(
    [
      { text: '41', start: 14, cells: [cell('Core', 'open', '41')] },
      { text: '13', start: 34, cells: web, calculation: '73 − 60' },
      { text: '21.7%', start: 41, cells: web, calculation: '(73 − 60) ÷ 60' },
      {
        text: '114',
        start: 49,
        cells: [cell('all 2 rows', 'open')],
        calculation: 'the sum of 2 rows',
      },
    ].map((figure) => ({ ...figure, path: [], verdict: 'traced' })),
  );
});

test.each([
  ['It lasted 2h30m.', '12', ['2', '30']],
  ['It lasted 2 hours 30 minutes.', '{"for":"2h30m0s"}', []],
  ['JPY977 or GBP455', '12', ['JPY977', 'GBP455']],
  ['[1,200 units] and [3,400건]', '1200 3400', []],
  ['1,200 units', '[1,200]', ['1,200']],
])('a figure that touches letters or a bracket is read: %s', (answer, given, refused) => {
  expect(refusedIn(answer, given)).toEqual(refused);
});

test.each([
  [
    'Core has 73 open.',
    '"73" does not fit the data: open for Core is 41; that number is open for Web.',
  ],
  [
    'Core rose to 41.',
    '"41" does not fit the data: open for Core is 41, which is 15, or 26.8% below open_before for Core (56).',
  ],
  [
    'Core has the most, at 41.',
    '"41" does not fit the data: it is not the largest, since open for Web is 73.',
  ],
  [
    'There are 73 in total.',
    '"73" does not fit the data: the total of open is 114; that number is open for Web.',
  ],
  ['Web has ninety open.', '"ninety" does not fit the data: open for Web is 73.'],
  ['Expect a fix in 90 minutes.', '"90" is not in the data.'],
])('a refusal says what the data does say: %s', (answer, problem) => {
  expect(trace(answer).map((figure) => figure.problem)).toEqual([problem]);
});

test('a figure in a structured answer has its path, and a long column is cited as a whole', () => {
  const rows = Array.from({ length: 100 }, (_, at) => ({ team: `T${at}`, open: at }));
  expect(trace({ totals: [{ open: 4950 }] }, rows)).toEqual([
    {
      text: '4950',
      path: ['totals', 0, 'open'],
      start: 0,
      verdict: 'traced',
      cells: [{ source: 'rows', step: 'fetch', row: 'all 100 rows', column: 'open' }],
      calculation: 'the sum of 100 rows',
    },
  ]);
});

test('in a long table, a round number that names no row is not found by chance', () => {
  const rows = Array.from({ length: 5000 }, (_, at) => ({ name: `Customer ${at}`, score: at }));
  expect(refusedIn('One score was 3,127, and Customer 700 scored 700.', rows)).toEqual([]);
  expect(refusedIn('One score was 300, and Customer 700 scored 800.', rows)).toEqual([
    '300',
    '800',
  ]);
});

test('whatever the answer and the data, each figure is where it says it is', () => {
  const words = Object.values({ ...tables, ...shapes }).flatMap(({ right }) =>
    right.join(' \n ').split(' '),
  );
  const answers = fc
    .array(fc.constantFrom(...words), { maxLength: 30 })
    .map((some) => some.join(' '));
  const known = Object.values({ ...tables, ...shapes }).map(({ data }) => data);
  fc.assert(
    fc.property(answers, fc.oneof(fc.jsonValue(), fc.constantFrom(...known)), (answer, data) => {
      for (const { text, start } of trace(answer, data)) {
        expect(text).not.toBe('');
        expect(answer.slice(start, start + text.length)).toBe(text);
      }
    }),
    { numRuns: 500 },
  );
});

describe("the manual's examples", () => {
  const page = readFileSync(new URL('../../docs/reference/figures.md', import.meta.url), 'utf8');

  test('get their verdicts', () => {
    const rows = [...page.matchAll(/^\| `([^`]+)` +\| (traced|untraced|contradicted) /gm)];
    const verdictsOf = (answer) => [...new Set(trace(answer).map(({ verdict }) => verdict))].join();
    expect(rows).toHaveLength(11);
    expect(rows.map(([, answer]) => verdictsOf(answer))).toEqual(rows.map((row) => row[2]));
  });

  test('pass in each notation', () => {
    const rows = [...page.matchAll(/^\| (`-?\d[^|]*)\| (`[^|]*)\|$/gm)];
    const quoted = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text);
    const refused = rows.map(([, given, answers]) =>
      quoted(answers).flatMap((answer) => refusedIn(answer, quoted(given).join(' and '))),
    );
    expect(refused).toEqual([[], [], [], []]);
  });
});
