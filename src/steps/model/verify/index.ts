import type { ModelStep, Verify } from '../../../catalog/compile/index.js';
import { isObject, type Json } from '../../../core/json.js';
import type { TracedAnswer } from '../../../core/trace.js';
import { count, listOf } from '../../../core/wording.js';
import type { ModelCall } from '../../../gateway/call.js';
import type { Tracer } from '../trace/tracer.js';

const MOST_FIGURES_NAMED = 10;
const CLOSING_MARKS = /(?:[\s#\]】\p{Extended_Pictographic}]|\uFE0F){1,20}$/u;

export function checkOf({ verify }: ModelStep, tracer: Tracer): ModelCall['check'] {
  if (!verify) return undefined;
  return async (answer) =>
    problemsWith(answer, verify, verify.numbers ? await tracer.trace(answer) : undefined);
}

/** What is wrong with an answer, a sentence each. People see these, so they quote none of the data. */
function problemsWith(answer: Json, verify: Verify, trace: TracedAnswer | undefined): string[] {
  const text = textOf(answer);
  const untraced = (trace?.figures ?? []).filter(({ verdict }) => verdict !== 'traced');
  const figures = [...new Set(untraced.map((figure) => figure.text))];
  const missing = verify.sections.filter((section) => !hasSection(text, section));
  const { length } = Array.from(typeof answer === 'string' ? answer : JSON.stringify(answer));
  const { maxLength = Infinity } = verify;
  return [
    trace?.failed
      ? 'Its figures could not be traced.'
      : figures.length > 0 && `It states ${named(figures)}, which its data does not support.`,
    ...missing.map((section) => `It has no section "${section}".`),
    length > maxLength &&
      `It is ${count(length, 'character')} long, and may be at most ${count(maxLength, 'character')}.`,
  ].filter((problem) => problem !== false);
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
