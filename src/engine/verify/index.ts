import type { Verify } from '../../catalog/skill.js';
import { isObject, type Json } from '../../core/json.js';
import { count, listOf } from '../../core/wording.js';
import { countFigures, unsupportedFigures } from './figures.js';

const MOST_FIGURES_NAMED = 10;
const CLOSING_MARKS = /(?:[\s#\]】\p{Extended_Pictographic}]|\uFE0F){1,20}$/u;

/** What is wrong with an answer, a sentence each. `given` is all that its model was shown. */
export function problemsWith(answer: Json, given: string, verify: Verify): string[] {
  const text = textOf(answer);
  const figures = verify.numbers ? unsupportedFigures(text, given) : [];
  const missing = verify.sections.filter((section) => !hasSection(text, section));
  const { length } = Array.from(typeof answer === 'string' ? answer : JSON.stringify(answer));
  const { maxLength = Infinity } = verify;
  return [
    figures.length > 0 && `It states ${named(figures)}, which the step was not given.`,
    ...missing.map((section) => `It has no section "${section}".`),
    length > maxLength &&
      `It is ${count(length, 'character')} long, and may be at most ${count(maxLength, 'character')}.`,
  ].filter((problem) => problem !== false);
}

/** What an answer with no problems has passed, such as "3 figures" and "length". */
export function checksPassed(answer: Json, { numbers, sections, maxLength }: Verify): string[] {
  return [
    numbers && count(countFigures(textOf(answer)), 'figure'),
    sections.length > 0 && count(sections.length, 'section'),
    maxLength !== undefined && 'length',
  ].filter((check) => check !== false);
}

/** Every key and value of a structured answer, each on its own line. */
function textOf(answer: Json): string {
  if (Array.isArray(answer)) return answer.map(textOf).join('\n');
  return isObject(answer) ? textOf(Object.entries(answer)) : String(answer);
}

/** A line that is the name alone, or the name and a colon, whatever marks it as a heading. */
function hasSection(text: string, name: string): boolean {
  const title = (line: string): string =>
    line
      .normalize('NFKC')
      .replace(/[*_]/g, '')
      .replace(/(?<!\S):[a-z\d+-]+:/g, '')
      .replace(/^[^\p{L}]+/u, '')
      .replace(CLOSING_MARKS, '')
      .trim()
      .toLowerCase();
  const wanted = title(name);
  return text
    .split('\n')
    .map(title)
    .some((line) => line === wanted || line.startsWith(`${wanted}:`));
}

function named(figures: string[]): string {
  const shown = figures.slice(0, MOST_FIGURES_NAMED).map((figure) => `"${figure}"`);
  const others = figures.length - shown.length;
  return listOf(others > 0 ? [...shown, count(others, 'other figure')] : shown);
}
