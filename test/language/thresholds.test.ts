import { parseExpression, thresholdsOf } from '../../src/language/index.js';

test.each([
  ['context.calls > 60 and tool != "x"', [60]],
  ['5 <= context["calls"] or not (context.calls == 9.5)', [5, 9.5]],
  ['context.user.id == "U1" and arguments.calls > 3', []],
  ['context.calls + 1 > 60', undefined],
  ['context.calls > arguments.most', undefined],
  ['1 < context.calls < 60', undefined],
  ['context.calls > "60"', undefined],
  ['context[arguments.name] > 60', undefined],
  ['(context | json) == "{}" or context.calls > 60', undefined],
])('the thresholds of %s are %j', (source, expected) => {
  expect(thresholdsOf(parseExpression(source), ['context', 'calls'])).toEqual(expected);
});
