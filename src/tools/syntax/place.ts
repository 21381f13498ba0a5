import type { SyntaxFault } from '../../core/syntax.js';

/** A parser's error. Lines and columns count from 1, and columns count characters. */
export interface ParseError {
  cause: string;
  line: number;
  /** Absent for the end of the line. */
  column?: number;
  fix?: string;
}

/** A place past the last character, where an unclosed bracket is noticed, is that character. */
export function offsetOf({ line, column = Infinity }: ParseError, text: string): number {
  const lines = text.split('\n');
  const before = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  const within = Array.from(lines[line - 1] ?? '')
    .slice(0, column - 1)
    .join('').length;
  return Math.max(0, Math.min(before + within, text.trimEnd().length - 1));
}

export function toFault(language: string, { cause, fix }: ParseError, offset: number): SyntaxFault {
  const words = cause.replace(/\.$/, '');
  return {
    message: `The ${language} has a syntax error: ${words}. ${fix ?? 'Correct it.'}`,
    offset,
  };
}
