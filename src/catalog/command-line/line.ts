import { findOption, readInputValue, readScalar, splitList } from '../inputs/value.js';
import type { Input, Skill } from '../skill.js';
import { inputMeant, inputNamed } from './names.js';
import { splitWords, type Name, type Value, type Word } from './words.js';

/** Removes the markup that a transport, such as Slack, has added to a value. */
export type Decode = (text: string, input?: Input) => string;

/** An input's value, and the index of the word after it. */
export interface Taken {
  value: string;
  next: number;
}

const MOST_WORDS_IN_A_LABEL = 12;
const LATIN_OF_ANY_WIDTH = /^[!-~！-～‐‑−ー、]+$/;

/** A typed line's words, and how far a value that starts at one of them goes. */
export class Line {
  readonly words: Word[];

  constructor(
    readonly text: string,
    readonly skill: Skill,
    readonly decode: Decode = (value) => value,
  ) {
    this.words = splitWords(text, (name) => !!inputMeant(skill, name));
  }

  valueWord(index: number): Value | undefined {
    const word = this.words[index];
    return word?.kind === 'value' ? word : undefined;
  }

  /** The words from one index up to another, as they were typed. */
  typed(from: number, to: number): string {
    const [before, after] = [this.words[from - 1]?.outer, this.words[to]?.outer];
    const [first, last] = [this.words[from], this.words[to - 1]].map((word) =>
      word?.outer && word.outer !== before && word.outer !== after ? word.outer : word,
    );
    return this.text.slice(first?.at, last?.end).replaceAll('\u00A0', ' ');
  }

  /** `--no-cache` names the boolean `cache`. */
  inputOf(name: Name): Input | undefined {
    return inputNamed(this.skill, name.text) ?? this.#negated(name);
  }

  /** Whether the word names an input, or tries to, in a way that prose does not. */
  isPair(index: number): boolean {
    const word = this.words[index];
    if (word?.kind !== 'name' || (word.sign === ':' && !word.isDashed)) return false;
    return !!(this.inputOf(word) ?? inputMeant(this.skill, word.text));
  }

  /** The value of the name at this index. Undefined if it needs one and has none. */
  named(input: Input, index: number): Taken | undefined {
    const name = this.words[index] as Name;
    const next = index + 1;
    const word = this.valueWord(next);
    if (!inputNamed(this.skill, name.text) && this.#negated(name)) return { value: 'no', next };
    if (!name.sign && input.type === 'boolean' && !this.fits(input, next)) {
      return { value: 'yes', next };
    }
    if (input.type === 'text' && !word?.quote && this.words[next] && !this.isPair(next)) {
      return this.prose(input, next, this.nextPair(next, name.sign === ':'));
    }
    if (word) return this.value(input, next);
    return name.sign === '=' ? { value: '', next } : undefined;
  }

  /** The index of the next word that names an input, or else of the line's end. */
  nextPair(from: number, withColons = false): number {
    let index = from + 1;
    for (; index < this.words.length && !this.isPair(index); index++) {
      const word = this.words[index];
      if (withColons && word?.kind === 'name' && this.inputOf(word)) break;
    }
    return index;
  }

  prose(input: Input, from: number, next: number): Taken {
    const only = next === from + 1 ? this.valueWord(from) : undefined;
    const isOneValue = only && (only.quote === 'closed' || (input.type !== 'text' && !only.quote));
    if (isOneValue) return { value: this.#clean(input, only), next };
    return { value: this.decode(this.typed(from, next), input), next };
  }

  /** One word, an option's label, a date, or a list for as long as its commas go on. */
  value(input: Input, from: number): Taken {
    const items: string[] = [];
    let next = from;
    do {
      const end = next + Math.max(1, this.phraseLength(input, next));
      items.push(this.#phrase(input, next, end));
      next = end;
    } while (input.type === 'list' && this.valueWord(next - 1)?.hasComma && this.valueWord(next));
    const value = items.join(',');
    const isBracketed = input.type === 'list' && !this.valueWord(from)?.quote;
    return { value: isBracketed ? value.replace(/^\[([^"'[\]]*)\]$/, '$1') : value, next };
  }

  fits(input: Input, index: number): boolean {
    return (
      !!this.valueWord(index) && 'value' in readInputValue(input, this.value(input, index).value)
    );
  }

  /** How many words from here make one of the input's options, or a date; 0 if none do. */
  phraseLength(input: Input, from: number): number {
    if (!input.options && input.type !== 'date') return 0;
    let longest = 0;
    for (let length = 1; length <= MOST_WORDS_IN_A_LABEL; length++) {
      const word = this.valueWord(from + length - 1);
      if (!word || (word.quote && length > 1)) break;
      const phrase = this.#phrase(input, from, from + length);
      const item = input.type === 'list' ? (splitList(input, phrase).at(-1) ?? '') : phrase;
      const isDate = input.type === 'date' && 'value' in readScalar('date', item);
      // A list's last item must be the one that has these words in it.
      const isWhole = item.split(' ').length >= length;
      if (isDate || (isWhole && findOption(input, item))) longest = length;
      if (word.quote) break;
    }
    return longest;
  }

  #phrase(input: Input, from: number, to: number): string {
    const words = this.words.slice(from, to) as Value[];
    return words
      .map((word) => this.#clean(input, word) + (word.hasComma && word !== words.at(-1) ? ',' : ''))
      .join(' ');
  }

  /** A keyboard that is left in full-width mode types `ｐａｙ－ａｐｉ` for `pay-api`. */
  #clean(input: Input, { text, quote }: Value): string {
    const value = this.decode(text, input);
    if (quote || !LATIN_OF_ANY_WIDTH.test(value)) return value;
    return value.replace(/[‐‑−ー]/g, '-').normalize('NFKC');
  }

  #negated({ text, sign }: Name): Input | undefined {
    const input = sign ? undefined : inputNamed(this.skill, /^no-(.+)/i.exec(text)?.[1] ?? '');
    return input?.type === 'boolean' ? input : undefined;
  }
}
