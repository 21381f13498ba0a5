import { readFileSync } from 'node:fs';
import { unsupportedFigures } from '../../src/engine/verify/figures.js';
import { problemsWith } from '../../src/engine/verify/index.js';
import { development } from './corpus/development.js';
import { heldOut } from './corpus/held-out.js';

const passes = (answer, given) =>
  problemsWith(answer, given, { numbers: true, sections: [] }).length === 0;

function mistakesOn(corpus) {
  return {
    falseAccepts: corpus.flatMap(({ given, invented }) => invented.filter((a) => passes(a, given))),
    falseRefusals: corpus.flatMap(({ given, faithful }) =>
      faithful.filter((a) => !passes(a, given)),
    ),
  };
}

test('it makes no mistake on the cases that it was built with', () => {
  expect(mistakesOn(development)).toEqual({ falseAccepts: [], falseRefusals: [] });
});

test('its mistakes on the held-out cases are those that the manual counts', () => {
  expect(mistakesOn(heldOut)).toEqual({
    falseAccepts: [
      'We lost 43 accounts and won 17.',
      'Twenty accounts churned.',
      'MRR이 2.2% 증가했습니다.',
      'It should recover in 3 minutes.',
      '부산점 방문자는 오만 명입니다.',
    ],
    falseRefusals: [
      'MRR fell by $28,450.',
      'The window covers 2 hours.',
      '2개 지점을 집계했습니다.',
    ],
  });
});

test("the manual's examples pass", () => {
  const page = readFileSync(new URL('../../docs/checked-output.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| (`-?\d[^|]*)\| (`[^|]*)\|$/gm)];
  expect(rows.map(([, given, answer]) => passes(answer, given))).toEqual([true, true, true, true]);
});

test.each([
  ['It lasted 2h30m.', '12', ['2', '30']],
  ['It lasted 2 hours 30 minutes.', '{"for":"2h30m0s"}', []],
  ['JPY977 or GBP455', '12', ['977', '455']],
  ['[1,200 units] and [3,400건]', '1200 3400', []],
  ['1,200 units', '[1,200]', ['1,200']],
])('a figure that touches letters or a bracket is read: %s', (answer, given, unsupported) => {
  expect(unsupportedFigures(answer, given)).toEqual(unsupported);
});
