import { romanize } from '../text/romanize.js';
import type { Span } from '../text/span.js';
import { stem, synonymsOf, WORD } from '../text/words.js';
import type { Label } from './label.js';
import type { Table } from './table.js';

/** The rows that have one name in one label column. */
export interface NamedRows {
  table: Table;
  label: Label;
  rows: number[];
  /** The name as the data spells it. */
  spelling: string;
  /** The match is one word of a longer name: "Desk" for "Standing Desk". */
  isPart: boolean;
}

export interface NameMention extends Span {
  named: NamedRows[];
}

const MAX_NAME_WORDS = 8;
/** In a longer table, one word of a name is too ambiguous to select rows. */
const MAX_ROWS_FOR_PARTS = 200;
const KOREAN_SUFFIX = /(?<=[가-힣]{2})(?:지점|지역|본부|점|팀|시|부)$/;
const MAX_KOREAN_ENDING = 5;

/** Finds the rows that a text names. */
export class NameIndex {
  readonly #byKey = new Map<string, NamedRows[]>();

  constructor(tables: Table[]) {
    for (const table of tables) {
      for (const label of table.rows.length > 1 ? table.labels : []) {
        for (const row of table.rows) this.#addRow(table, label, row);
      }
    }
  }

  /**
   * Finds the row names in a text. A word for which `isCommon` is true has another meaning too, so
   * it must match the data's case exactly.
   */
  in(text: string, isCommon: (word: string) => boolean): NameMention[] {
    const words = [...text.matchAll(WORD)];
    const mentions: NameMention[] = [];
    for (const [index, { index: start }] of words.entries()) {
      if (start < (mentions.at(-1)?.end ?? 0)) continue;
      for (let length = Math.min(MAX_NAME_WORDS, words.length - index); length > 0; length--) {
        const mention = this.#mentionOf(words.slice(index, index + length), text, isCommon);
        if (!mention || cutsNumber(text, mention)) continue;
        mentions.push(mention);
        break;
      }
    }
    return mentions;
  }

  #mentionOf(
    words: RegExpExecArray[],
    text: string,
    isCommon: (word: string) => boolean,
  ): NameMention | undefined {
    const [first, last] = [words[0], words.at(-1)];
    if (!first || !last) return undefined;
    // "#1042" is the row whose id is 1042.
    const isTag = words.length === 1 && text[first.index - 1] === '#' && /^\d/.test(first[0]);
    const head = isTag
      ? '#'
      : words
          .slice(0, -1)
          .map(([word]) => `${word.toLowerCase()} `)
          .join('');
    for (const [ending, length] of endingsOf(last[0])) {
      const span = { start: first.index, end: last.index + length };
      const written = text.slice(span.start, span.end);
      const found = this.#byKey.get(head + ending) ?? this.#byKey.get(head + romanize(ending));
      const named = found?.filter(({ spelling, isPart }) => {
        if (words.length > 1 || isTag) return true;
        if (isPart) return spelling === written && !isCommon(written);
        return spelling === written || (!/^[A-Za-z]{1,2}$/.test(spelling) && !isCommon(written));
      });
      const isArticle =
        written === 'A' && /^A (?!(?:ha[sd]|is|was|and|rose|fell|grew)\b)[a-z]/.test(text);
      if (named?.length && !(isArticle && span.start === 0)) return { ...span, named };
    }
    return undefined;
  }

  #addRow(table: Table, label: Label, row: number): void {
    const name = label.cells[row] ?? '';
    const words = name.match(WORD) ?? [];
    if (words.length > MAX_NAME_WORDS || !/\p{L}/u.test(name)) return;
    const add = (key: string, spelling: string, isPart: boolean): void => {
      const all = this.#byKey.get(key) ?? [];
      const known = all.find((named) => named.label === label && named.isPart === isPart);
      if (!known) this.#byKey.set(key, [...all, { table, label, rows: [row], spelling, isPart }]);
      else if (known.rows.at(-1) !== row) known.rows.push(row);
    };
    add(words.join(' ').toLowerCase(), name, false);
    if (label.isKey) add(`#${words.at(-1)}`, name, false);
    if (table.rows.length > MAX_ROWS_FOR_PARTS) return;

    const [first = ''] = words;
    if (words.length === 1)
      for (const other of [...synonymsOf(stem(first)), romanize(first.toLowerCase())])
        add(other, name, false);
    const parts = words.length > 1 ? [first, words.at(-1) ?? ''] : [];
    for (const part of [...parts, name.replace(KOREAN_SUFFIX, '')])
      if (part !== name && /^(?:\p{L}{3,}|[가-힣]{2}|[A-Z])$/u.test(part))
        add(part.toLowerCase(), part, true);
  }
}

/** The forms of a word without its ending, each with the length of text that it covers. */
function endingsOf(word: string): [string, number][] {
  const lower = word.toLowerCase();
  if (!/[가-힣]/.test(word))
    return [lower, lower.replace(/s$/, ''), stem(lower)].map((it) => [it, word.length]);
  const shortest = Math.max(Math.min(2, word.length), word.length - MAX_KOREAN_ENDING);
  return Array.from({ length: word.length - shortest + 1 }, (_, cut) => [
    word.slice(0, word.length - cut),
    word.length - cut,
  ]);
}

/** Whether a span starts or ends inside a number, as the name "5 MP" would in "3.5 MP". */
function cutsNumber(text: string, { start, end }: Span): boolean {
  return [start - 2, end - 1].some((at) => /^\d[.,]\d$/.test(text.slice(at, at + 3)));
}
