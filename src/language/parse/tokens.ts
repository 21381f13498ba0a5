import { LanguageError } from '../runtime/errors.js';

export interface Token {
  kind: 'number' | 'string' | 'word' | 'symbol' | 'end';
  /** The token as written, so a string keeps its quotes and is never mistaken for an operator. */
  text: string;
  start: number;
  end: number;
}

export const NAME = String.raw`[\p{ID_Start}_]\p{ID_Continue}*`;

const SPACE = /\s*/y;
const patterns = [
  ['number', /\d+(?:_\d+)*(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+/iy],
  ['string', /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/sy],
  ['word', new RegExp(`@?${NAME}`, 'uy')],
  ['symbol', /[=!]==|[=!<>]=|\*\*|\/\/|&&|\|\||\.\.\/|\{\{|\}\}|[^"']/uy],
] as const;

/** Matches a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Tokens are read one at a time, because an expression may be followed by a template's text. */
export function readToken(source: string, from: number): Token {
  const start = from + (matchAt(SPACE, source, from)?.[0].length ?? 0);
  if (start >= source.length) return { kind: 'end', text: '', start, end: start };
  for (const [kind, pattern] of patterns) {
    const text = matchAt(pattern, source, start)?.[0];
    if (text) return { kind, text, start, end: start + text.length };
  }
  throw new LanguageError('This string is never closed.', start, `End it with ${source[start]}.`);
}

const controls: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** As in Python, an unknown escape keeps its backslash, so `"\d"` works in a pattern. */
export function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|[nrt\\"'])/g, (_, escape: string) =>
      escape.length > 1
        ? String.fromCharCode(parseInt(escape.slice(1), 16))
        : (controls[escape] ?? escape),
    );
}
