import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import { compareNumbers, isNumber } from '../../core/numbers.js';
import { shorten } from '../../core/text.js';
import { count } from '../../core/wording.js';

const LONGEST_SHOWN = 400;

/**
 * How a value differs from what a test expects, one entry a place. A map need name only the keys
 * that matter, a list must be whole, and `$contains` and `$lacks` look inside text.
 */
export function differences(path: string, expected: Json, actual: Json | undefined): string[] {
  if (isObject(expected) && ('$contains' in expected || '$lacks' in expected))
    return textDifferences(path, expected, actual);
  if (isObject(expected) && isObject(actual)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      differences(path ? `${path}.${key}` : key, value, actual[key]),
    );
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    if (expected.length === actual.length)
      return expected.flatMap((item, index) =>
        differences(`${path}[${index}]`, item, actual[index]),
      );
    const heading = `${path}: expected ${count(expected.length, 'item')}, got ${actual.length}`;
    return [diff(heading, expected.map(show), actual.map(show))];
  }
  const isSame =
    isNumber(expected) && isNumber(actual)
      ? compareNumbers(expected, actual) === 0
      : expected === actual;
  return isSame ? [] : [changeBetween(path, expected, actual)];
}

/** Text of several lines is compared by the line. */
export function changeBetween(
  heading: string,
  was: Json | undefined,
  is: Json | undefined,
): string {
  if (typeof was !== 'string' || typeof is !== 'string')
    return diff(heading, [show(was)], [show(is)]);
  if (/\n/.test(was + is)) return diff(heading, was.split('\n'), is.split('\n'));
  // Long texts that begin alike would look the same when cut.
  let shared = 0;
  while (shared < was.length && was[shared] === is[shared]) shared++;
  const from = (text: string): string =>
    shared < LONGEST_SHOWN / 2 ? text : `…${text.slice(shared - LONGEST_SHOWN / 4)}`;
  return diff(heading, [show(from(was))], [show(from(is))]);
}

function textDifferences(path: string, expected: JsonObject, actual: Json | undefined): string[] {
  const pieces = (key: string): string[] =>
    [expected[key] ?? []].flat().map((piece) => (typeof piece === 'string' ? piece : show(piece)));
  if (typeof actual !== 'string') return [diff(path, [show(expected)], [show(actual)])];
  const absent = pieces('$contains').filter((piece) => !actual.includes(piece));
  const present = pieces('$lacks').filter((piece) => actual.includes(piece));
  const faults = [
    ...absent.map((piece) => `- text that contains ${show(piece)}`),
    ...present.map((piece) => `- text that lacks ${show(piece)}`),
  ];
  if (faults.length === 0) return [];
  return [[path, ...faults, ...actual.split('\n').map((line) => `+ ${line}`)].join('\n')];
}

/** `-` is what was expected and `+` what came, between the lines that both start and end with. */
function diff(heading: string, expected: string[], actual: string[]): string {
  const shared = Math.min(expected.length, actual.length);
  let [start, end] = [0, 0];
  while (start < shared && expected[start] === actual[start]) start++;
  while (start + end < shared && expected.at(-1 - end) === actual.at(-1 - end)) end++;
  const marked = (mark: string, lines: string[]): string[] =>
    lines.map((line) => `${mark} ${line || '(empty line)'}`);
  return [
    heading,
    ...marked(' ', expected.slice(Math.max(0, start - 1), start)),
    ...marked('-', expected.slice(start, expected.length - end)),
    ...marked('+', actual.slice(start, actual.length - end)),
  ].join('\n');
}

function show(value: Json | undefined): string {
  return shorten(stringifyJson(value) ?? '(nothing)', LONGEST_SHOWN);
}
