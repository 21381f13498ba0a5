import { MAX_NESTING } from '../parse/parser.js';
import { matchAt } from '../parse/tokens.js';
import type { LanguageError } from '../runtime/errors.js';

/** Dependencies a program's values in the order of its holes. */
export interface Holes {
  /** Returns the name of a variable that holds the next value, or its text. */
  take(as: 'value' | 'text'): string;
  /** Makes an error located at the next value. */
  fault(message: string, fix: string): LanguageError;
}

// oxlint-disable-next-line no-control-regex
const TOUCHES_WORD = /(?<=[\p{ID_Continue}\0]).|.\p{ID_Continue}/suy;

/** A cursor over a program that has a `HOLE` for each value. */
export class Scanner {
  protected readonly code: string;
  protected readonly holes: Holes;
  protected at = 0;
  private nesting = 0;

  constructor(code: string, holes: Holes) {
    this.code = code;
    this.holes = holes;
  }

  protected get done(): boolean {
    return this.at >= this.code.length;
  }

  protected isAt(text: string): boolean {
    return this.code.startsWith(text, this.at);
  }

  /** Consumes what a sticky pattern matches here. */
  protected take(pattern: RegExp): string | undefined {
    const text = matchAt(pattern, this.code, this.at)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }

  protected advance(length = 1): string {
    return this.code.slice(this.at, (this.at += length));
  }

  /** Reads code inside a string, and limits the nesting. */
  protected nested(read: () => string): string {
    if (++this.nesting > MAX_NESTING)
      throw this.holes.fault(
        `The code's strings nest more than ${MAX_NESTING} deep.`,
        'Simplify them.',
      );
    const text = read();
    this.nesting--;
    return text;
  }

  /** Consumes a hole outside any string. */
  protected variable(): string {
    if (matchAt(TOUCHES_WORD, this.code, this.at)) {
      throw this.holes.fault(
        'A {{ }} is joined to a name or a number in the code.',
        'It becomes a variable, so set it apart, or put it inside a string.',
      );
    }
    this.advance();
    return this.holes.take('value');
  }
}
