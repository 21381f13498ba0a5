import { groupBy } from '../core/collections.js';
import type { Figure } from '../core/figure.js';
import { mapLeaves, mapStrings, type Json } from '../core/json.js';
import { isNumber } from '../core/numbers.js';
import { valueContaining, type TracedAnswer } from '../core/trace.js';

const GAP = '?';
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

/**
 * Removes earlier answers' untraced figures from a value made from those answers, so that a wrong
 * figure cannot confirm itself. If the value holds an answer verbatim, only that text changes. If a
 * step reworked the answer, the figure is removed everywhere in the value.
 */
export function withoutUntraced(value: Json, traces: TracedAnswer[]): Json {
  const reworked: Figure[] = [];
  let rest = value;
  for (const { answer, figures } of traces) {
    const untraced = figures.filter(({ verdict }) => verdict !== 'traced');
    for (const inText of groupBy(untraced, ({ path }) => JSON.stringify(path)).values()) {
      const written = valueContaining(answer, inText[0]);
      const text = typeof written === 'string' ? written.trim() : '';
      const blanked = typeof written === 'string' ? withGaps(written, inText).trim() : '';
      let isFound = false;
      // A text with no letters is skipped here, since it would also match inside longer numbers.
      if (/\p{L}/u.test(blanked)) {
        rest = mapStrings(rest, (held) => {
          isFound ||= held.includes(text);
          return held.replaceAll(text, () => blanked);
        });
      }
      if (!isFound) reworked.push(...inText);
    }
  }
  return reworked.length > 0 ? withoutAny(rest, reworked) : rest;
}

function withGaps(text: string, figures: Figure[]): string {
  return figures.reduceRight(
    (rest, { start, text: { length } }) => rest.slice(0, start) + GAP + rest.slice(start + length),
    text,
  );
}

function withoutAny(value: Json, figures: Figure[]): Json {
  const valueOf = (written: string): number => Number(written.replaceAll(',', ''));
  const numbers = new Set(figures.flatMap(({ text }) => text.match(NUMBER) ?? []).map(valueOf));
  const words = new Set(figures.map(({ text }) => text).filter((text) => !/\d/.test(text)));
  return mapLeaves(value, (leaf) => {
    if (isNumber(leaf)) return numbers.has(Math.abs(Number(leaf))) ? null : leaf;
    if (typeof leaf !== 'string') return leaf;
    const text = leaf.replace(NUMBER, (found) => (numbers.has(valueOf(found)) ? GAP : found));
    return [...words].reduce((rest, word) => rest.replaceAll(word, GAP), text);
  });
}
