import type { Span } from '../../core/secrets/spans.js';

// Only Latin letters and digits continue a word, since Korean attaches particles to names.
const IN_WORD = /[\p{Script=Latin}\d]/u;

/** Finds any of the values as a whole word, in time independent of how many there are. */
export function wordsIn(values: string[]): (text: string) => Span[] {
  const known = new Set(values);
  const lengths = new Map<string, Set<number>>();
  for (const value of known) {
    const opening = value.slice(0, 2);
    lengths.set(opening, (lengths.get(opening) ?? new Set<number>()).add(value.length));
  }
  return (text) => {
    const spans: Span[] = [];
    const splitsWord = (at: number): boolean =>
      IN_WORD.test(text.charAt(at - 1)) && IN_WORD.test(text.charAt(at));
    for (let start = 0; start < text.length; start++) {
      for (const length of lengths.get(text.slice(start, start + 2)) ?? []) {
        const end = start + length;
        const isKnown = end <= text.length && known.has(text.slice(start, end));
        if (isKnown && !splitsWord(start) && !splitsWord(end)) spans.push({ start, end });
      }
    }
    return spans;
  };
}
