import { HOLE } from '../evaluate/holes.js';
import { matchAt } from '../parse/tokens.js';
import { Scanner } from './scanner.js';

const SPACE_OR_COMMENT = /\s+|\/\/.*|\/\*[^]*?\*\//y;
const WORD = /[\p{ID_Continue}$]+|\+\+|--/uy;
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const COLON = /\s*:/y;
/** After these tokens a slash starts a regular expression. After any other it divides. */
const BEFORE_OPERAND = /^(?:[^\p{ID_Continue}$)\]]?|return|typeof|case|in|of|else|yield|await)$/u;

/** Rewrites holes as variables. A string with a hole becomes a template literal. */
export class JavaScriptScanner extends Scanner {
  private previous = '';

  rewrite(): string {
    let out = '';
    while (!this.done) out += this.token();
    return out;
  }

  private token(): string {
    const skipped = this.take(SPACE_OR_COMMENT);
    if (skipped) {
      const lineStart = skipped.startsWith('//') ? '\n//' : '\n';
      return skipped.replaceAll(HOLE, () => this.holes.take('value').replaceAll('\n', lineStart));
    }
    this.previous = this.significantToken();
    return this.previous;
  }

  private significantToken(): string {
    if (this.isAt(HOLE)) return this.variable();
    if (this.isAt('"') || this.isAt("'") || this.isAt('`')) return this.string();
    const regex =
      this.isAt('/') && BEFORE_OPERAND.test(this.previous) ? this.take(REGEX) : undefined;
    if (regex?.includes(HOLE)) {
      throw this.holes.fault('A {{ }} stands in a regular expression.', 'Use new RegExp("{{ }}").');
    }
    return regex ?? this.take(WORD) ?? this.advance();
  }

  private string(): string {
    const start = this.at;
    const mayBeKey = this.previous === '{' || this.previous === ',';
    const mark = this.advance();
    let body = '';
    while (!this.done && !this.isAt(mark)) {
      if (this.isAt(HOLE))
        body += this.advance().replace(HOLE, () => `\${${this.holes.take('text')}}`);
      else if (this.isAt(`\\${HOLE}`)) body += this.advance().repeat(2);
      else if (this.isAt('\\')) body += this.advance(2);
      else if (mark !== '`') body += this.advance().replace(/[`$]/, '\\$&');
      else body += this.isAt('${') ? this.nested(() => this.substitution()) : this.advance();
    }
    const closing = this.advance() && '`';
    const written = this.code.slice(start, this.at);
    if (!written.includes(HOLE)) return written;
    const literal = `\`${body}${closing}`;
    return mayBeKey && matchAt(COLON, this.code, this.at) ? `[${literal}]` : literal;
  }

  /** Reads a `${expression}` that the author wrote in a template literal. */
  private substitution(): string {
    let out = this.advance(2);
    this.previous = '';
    for (let depth = 1; !this.done && depth > 0;) {
      const token = this.token();
      if (token === '{') depth++;
      if (token === '}') depth--;
      out += token;
    }
    return out;
  }
}
