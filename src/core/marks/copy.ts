// A marked copy is a value in which each untraced figure is wrapped in Unicode noncharacters. The
// copy is passed along beside the real value, and is used only for what people read.
import type { Figure } from '../figure.js';
import { isContainer, mapItems, type Json } from '../json.js';
import { isNumber, toNumber, type Numeric } from '../numbers.js';

export type MarkKind = Exclude<Figure['verdict'], 'traced'>;

/** A figure's place in a text. */
export interface Mark {
  start: number;
  end: number;
  doubt: MarkKind;
}

const OPENS_TEXT = '\uFDD0';
/** A marked number is a string in the copy. This opener records that it was a number. */
const OPENS_NUMBER = '\uFDD1';
const CLOSES = { untraced: '\uFDD2', contradicted: '\uFDD3' };
const WRAPPER = /[\uFDD0-\uFDD3]/g;
const MARKED_NUMBER = /^\uFDD1(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)[\uFDD2\uFDD3]$/i;

const bareValues = new WeakMap<object, Json>();

/** The marked copy of a model's answer. */
export function markAnswer(answer: Json, figures: Figure[], depth = 0): Json {
  const doubted = figures.filter(({ verdict }) => verdict !== 'traced');
  if (doubted.length === 0) return answer;
  const marks = doubted.map(({ text, start, verdict }) => ({
    start,
    end: start + text.length,
    doubt: verdict as MarkKind,
  }));
  if (typeof answer === 'string') return writeMarks(answer, marks);
  if (isNumber(answer)) return markWhole(answer, worstOf(marks));
  return mapItems(answer, (child, key) =>
    markAnswer(
      child,
      doubted.filter(({ path }) => path[depth] === key),
      depth + 1,
    ),
  );
}

export function markWhole(value: Numeric | string, doubt: MarkKind): string {
  return `${typeof value === 'string' ? OPENS_TEXT : OPENS_NUMBER}${String(value)}${CLOSES[doubt]}`;
}

/** Wraps each mark's text. Where marks overlap, the first wins. */
export function writeMarks(text: string, marks: Mark[]): string {
  let [copy, done] = ['', 0];
  for (const { start, end, doubt } of marks.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    copy += text.slice(done, start) + markWhole(text.slice(start, end), doubt);
    done = end;
  }
  return copy + text.slice(done);
}

/**
 * Splits a copy into text and marks. A figure that lost its opener is marked from the previous
 * wrapper.
 */
export function readMarks(copy: string): { text: string; marks: Mark[] } {
  const marks: Mark[] = [];
  let [start, removed] = [0, 0];
  const text = copy.replace(WRAPPER, (wrapper, offset: number) => {
    const at = offset - removed++;
    if (wrapper === CLOSES.untraced) marks.push({ start, end: at, doubt: 'untraced' });
    if (wrapper === CLOSES.contradicted) marks.push({ start, end: at, doubt: 'contradicted' });
    start = at;
    return '';
  });
  return { text, marks };
}

/** Removes the marks from a copy. A value with none is returned as the same object. */
export function bare(copy: Json): Json {
  if (typeof copy === 'string')
    return MARKED_NUMBER.test(copy) ? toNumber(copy.slice(1, -1)) : copy.replace(WRAPPER, '');
  if (!isContainer(copy)) return copy;
  let value = bareValues.get(copy);
  if (value === undefined) {
    value = Object.values(copy).some(hasMarks) ? mapItems(copy, bare) : copy;
    bareValues.set(copy, value);
  }
  return value;
}

export function hasMarks(copy: Json): boolean {
  return !Object.is(bare(copy), copy);
}

export function marksOf(copy: Json): Mark[] {
  return markedTexts(copy).flatMap(({ marks }) => marks);
}

/** Each text or number in a copy that has marks. */
export function markedTexts(copy: Json): { text: string; marks: Mark[] }[] {
  if (!hasMarks(copy)) return [];
  return isContainer(copy) ? Object.values(copy).flatMap(markedTexts) : [readMarks(String(copy))];
}

export function worstOf(marks: { doubt: MarkKind }[]): MarkKind {
  return marks.some(({ doubt }) => doubt === 'contradicted') ? 'contradicted' : 'untraced';
}
