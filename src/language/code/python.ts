import { HOLE } from '../evaluate/holes.js';
import { Scanner } from './scanner.js';

const OPENING = /(?:[rR][bBfF]?|[bBfF][rR]?|[uU])?(?:'''|"""|'|")/y;
const WORD = /\p{ID_Continue}+/uy;
const COMMENT = /#.*/y;
const NAMED_ESCAPE = /\\N\{[\w -]*\}/y;

/**
 * Rewrites holes as variables. A string with a hole becomes an f-string, which has the same
 * precedence and still joins with adjacent strings.
 */
export class PythonScanner extends Scanner {
  rewrite(): string {
    let out = '';
    while (!this.done) out += this.token();
    return out;
  }

  private token(): string {
    if (this.isAt(HOLE)) return this.variable();
    const opening = this.take(OPENING);
    if (opening) return this.string(opening);
    const comment = this.take(COMMENT);
    if (comment)
      return comment.replaceAll(HOLE, () => this.holes.take('value').replaceAll('\n', '\n#'));
    return this.take(WORD) ?? this.advance();
  }

  private string(opening: string): string {
    const start = this.at - opening.length;
    const prefix = opening.replace(/['"]/g, '').toLowerCase();
    const mark = opening.slice(prefix.length);
    const isRaw = prefix.includes('r');
    let body = '';
    while (!this.done && !this.isAt(mark)) {
      if (this.isAt(HOLE)) body += this.hole(prefix);
      else if (this.isAt('\\')) body += this.escape(isRaw);
      else if (!prefix.includes('f')) body += this.advance().replace(/[{}]/, '$&$&');
      else if (this.isAt('{{')) body += this.advance(2);
      else body += this.isAt('{') ? this.nested(() => this.field()) : this.advance();
    }
    const closing = this.advance(mark.length);
    const written = this.code.slice(start, this.at);
    return written.includes(HOLE) ? `${isRaw ? 'rf' : 'f'}${mark}${body}${closing}` : written;
  }

  private hole(prefix: string): string {
    if (prefix.includes('b')) {
      throw this.holes.fault('A {{ }} stands in a bytes literal.', 'Write "{{ }}".encode().');
    }
    this.advance();
    return `{${this.holes.take('text')}}`;
  }

  private escape(isRaw: boolean): string {
    const named = isRaw ? undefined : this.take(NAMED_ESCAPE);
    if (named) return named;
    const escapesNext = !['{', '}', HOLE].includes(this.code.charAt(this.at + 1));
    if (escapesNext) return this.advance(2);
    this.advance();
    return isRaw ? '\\' : '\\\\';
  }

  /** Reads an `{expression:format}` that the author wrote in an f-string. */
  private field(): string {
    let out = this.advance();
    for (let depth = 0; !this.done && !(depth === 0 && (this.isAt('}') || this.isAt(':')));) {
      const token = this.token();
      if (/^[([{]$/.test(token)) depth++;
      if (/^[)\]}]$/.test(token)) depth--;
      out += token;
    }
    while (!this.done && !this.isAt('}')) {
      if (this.isAt(HOLE)) out += this.hole('f');
      else out += this.isAt('{') ? this.nested(() => this.field()) : this.advance();
    }
    return out + this.advance();
  }
}
