import { groupBy } from '../collections.js';
import { isContainer, type Json } from '../json.js';
import { readMarks, type MarkKind, type Mark } from './copy.js';

interface Word {
  /** The word in lower case, or a numeral's value, so that `1,200.0` equals `1200`. */
  normalized: string;
  start: number;
  end: number;
  /** The name of the field that holds the word. */
  field?: string | number;
}

/** A marked figure among the sources' words. */
interface MarkedFigure {
  at: number;
  length: number;
  doubt: MarkKind;
  /** How many of the surrounding words a quotation must repeat: before the figure, and in total. */
  needs: ContextMatch;
}

interface ContextMatch {
  before: number;
  all: number;
}

const SENTENCE_END = /[.!?。](?!\S)|\n/;
const WORD = /\d+(?:,\d{3})*(?:\.\d+)?|\p{L}+/gu;
const MIN_CONTEXT = 2;
const MAX_CONTEXT = 30;
/** Bounds the work when a table holds one number in every row. */
const MAX_UNMARKED = 500;

/** Finds marked figures in a text that repeats them, by the words around each figure. */
export class Quotations {
  readonly #words: Word[] = [];
  readonly #figures: MarkedFigure[] = [];
  readonly #marked: Map<string, MarkedFigure[]>;
  readonly #unmarked: Map<string, number[]>;

  constructor(sources: Json) {
    this.#read(sources);
    const wordAt = (at: number): string => this.#words[at]?.normalized ?? '';
    this.#marked = groupBy(this.#figures, ({ at }) => wordAt(at));
    const marked = new Set(this.#figures.map(({ at }) => at));
    const others = [...this.#words.keys()].filter(
      (at) => this.#marked.has(wordAt(at)) && !marked.has(at),
    );
    this.#unmarked = groupBy(others, wordAt);
  }

  /** Skips a figure if an unmarked occurrence in the sources matches its context better. */
  marksIn(text: string, field?: string | number): Mark[] {
    const words = wordsOf(text, field);
    return words.flatMap(({ normalized, start }, at): Mark[] => {
      const [best] = (this.#marked.get(normalized) ?? [])
        .map((figure) => ({ ...figure, match: this.#match(words, at, figure) }))
        .filter(({ match, needs }) => match.all >= needs.all && match.before >= needs.before)
        .sort((a, b) => b.match.all - a.match.all);
      if (!best) return [];
      const { length, doubt, match } = best;
      const unmarkedAt = this.#unmarked.get(normalized)?.slice(0, MAX_UNMARKED) ?? [];
      if (unmarkedAt.some((other) => this.#match(words, at, { at: other, length }).all > match.all))
        return [];
      return [{ start, end: words[at + length - 1]?.end ?? start, doubt }];
    });
  }

  /** Counts the matching words around the figure. `all` is -1 if the figure itself differs. */
  #match(words: Word[], at: number, figure: Pick<MarkedFigure, 'at' | 'length'>): ContextMatch {
    const shared = (first: number, step: 1 | -1): number => {
      let count = 0;
      for (let by = first; count < MAX_CONTEXT && words[at + by]; by += step, count++)
        if (words[at + by]?.normalized !== this.#words[figure.at + by]?.normalized) break;
      return count;
    };
    const after = shared(0, 1) - figure.length;
    if (after < 0) return { before: 0, all: -1 };
    const before = shared(-1, -1);
    const { field } = words[at] ?? {};
    const isSameField = typeof field === 'string' && field === this.#words[figure.at]?.field;
    return { before, all: before + after + (isSameField ? 0.5 : 0) };
  }

  #read(copy: Json, field?: string | number): void {
    if (isContainer(copy)) {
      for (const [key, child] of Object.entries(copy))
        this.#read(child, Array.isArray(copy) ? field : key);
      return;
    }
    const { text, marks } = readMarks(String(copy ?? ''));
    const words = wordsOf(text, field);
    for (const { start, end, doubt } of marks) {
      const isInside = (word: Word): boolean => word.end > start && word.start < end;
      const { length } = words.filter(isInside);
      const before = wordsOf(text.slice(0, start).split(SENTENCE_END).at(-1) ?? '').length;
      const after = wordsOf(text.slice(end).split(SENTENCE_END, 1).join()).length;
      const needs = {
        before: Math.min(MIN_CONTEXT, before),
        all: Math.min(MIN_CONTEXT, before + after),
      };
      const at = this.#words.length + words.findIndex(isInside);
      if (length > 0) this.#figures.push({ at, length, doubt, needs });
    }
    for (const word of words) this.#words.push(word);
  }
}

function wordsOf(text: string, field?: string | number): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index: start }) => ({
    normalized: /^\d/.test(word) ? String(Number(word.replaceAll(',', ''))) : word.toLowerCase(),
    start,
    end: start + word.length,
    field,
  }));
}
