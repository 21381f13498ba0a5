import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect } from '../../../core/sql.js';

/**
 * Splits SQL exactly as its database does. The parser has its own ideas of where comments and
 * strings end (it takes MySQL's `1--1` for a comment), so it only ever sees these tokens.
 */
export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol';
  /** For a quoted name or a string, what is between the quotes. */
  text: string;
  /** The white space before it, with any comments blanked. */
  gap: string;
}

type Patterns = Record<'comment' | Token['kind'], RegExp>;

const LETTER = String.raw`A-Za-z_\u0080-\uffff`;
const WORD = new RegExp(`[${LETTER}][${LETTER}\\d$]*`, 'y');
const WORD_CHARACTER = new RegExp(`[${LETTER}\\d$]`);
const NUMBER = /0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/iy;
const SPACE = /[ \t\r\n\f]+/y;

const patterns: Record<SqlDialect, Patterns> = {
  sqlite: {
    comment: /--[^\n]*/y,
    string: /'[^']*(''[^']*)*'/y,
    quoted: /"[^"]*(""[^"]*)*"|`[^`]*(``[^`]*)*`|\[[^\]]*\]/y,
    number: NUMBER,
    word: WORD,
    symbol: /[-+*/%<>=!~&|(),.;?:@]/y,
  },
  postgres: {
    comment: /--[^\r\n]*/y,
    string: new RegExp(
      String.raw`[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*(?:''[^']*)*'|(\$(?:[${LETTER}][${LETTER}\d]*)?\$)[^]*?\1`,
      'y',
    ),
    quoted: /"[^"]*(""[^"]*)*"/y,
    number: /\$\d+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/iy,
    word: WORD,
    symbol: /[-+*/%<>=!~&|(),.;?:@#^[\]]/y,
  },
  mysql: {
    comment: /(#|--(?=[ \t\r\n\f]|$))[^\n]*/y,
    string: /'([^'\\]|\\[^]|'')*'|"([^"\\]|\\[^]|"")*"/y,
    quoted: /`[^`]*(``[^`]*)*`/y,
    // A name may start with digits, so whole numbers are read as words.
    number: /(\d+\.\d*|\.\d+)(e[+-]?\d+)?|\d+e[+-]?\d+/iy,
    word: new RegExp(`[${LETTER}\\d$]+`, 'y'),
    symbol: /[-+*/%<>=!~&|(),.;?:@^]/y,
  },
};
const KINDS = ['string', 'quoted', 'number', 'word', 'symbol'] as const;

export function tokenize(sql: string, dialect: SqlDialect): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  let gap = '';
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };
  const fault = (what: string): SkillrailError =>
    new SkillrailError(
      'denied',
      `The SQL has a syntax error on line ${sql.slice(0, at).split('\n').length}: ${what}.`,
      { fix: 'Correct the SQL.' },
    );

  const blockComment = (): string | undefined => {
    if (!sql.startsWith('/*', at)) return undefined;
    if (dialect === 'mysql' && match(/\/\*M?!/iy)) {
      throw new SkillrailError('denied', 'MySQL runs what is inside a /*! */ comment.', {
        fix: 'Write that SQL outside the comment, where it can be analysed.',
      });
    }
    const end = commentEnd(sql, at, dialect === 'postgres');
    if (end === undefined) throw fault('a comment is never closed');
    return sql.slice(at, end);
  };

  const nextToken = (): [Token['kind'], string] => {
    for (const kind of KINDS) {
      const text = match(patterns[dialect][kind]);
      if (!text) continue;
      if (kind === 'number' && WORD_CHARACTER.test(sql.charAt(at + text.length))) {
        throw fault(`a space is missing after ${text}`);
      }
      const invisible = kind === 'word' && /[\s\p{Cc}]/u.exec(text);
      if (invisible) throw fault(`${describe(invisible[0])} is not a plain space`);
      return [kind, text];
    }
    const isQuote = /['"]/.test(sql.charAt(at));
    throw fault(isQuote ? 'a quote is never closed' : `${describe(sql.charAt(at))} is unexpected`);
  };

  // SQLite stops reading at one, even inside a comment.
  if (sql.includes('\0')) {
    at = sql.indexOf('\0');
    throw fault(`${describe('\0')} is unexpected`);
  }

  while (at < sql.length) {
    const blank = match(SPACE) ?? match(patterns[dialect].comment) ?? blockComment();
    if (blank) {
      gap += blank.replace(/[^\n]+/g, ' ');
      at += blank.length;
      continue;
    }
    const [kind, text] = nextToken();
    // PostgreSQL joins strings on successive lines, and carries the first one's escapes over.
    if (dialect === 'postgres' && kind === 'string' && tokens.at(-1)?.kind === 'string') {
      throw fault('two strings have no || between them');
    }
    tokens.push({ kind, text: unquote(kind, text), gap });
    gap = '';
    at += text.length;
  }
  return tokens;
}

/** The same statement on the same lines, with nothing left that two lexers could read two ways. */
export function plainText(tokens: Token[], dialect: SqlDialect): string {
  const spell = ({ kind, text }: Token, index: number): string => {
    if (kind === 'string') return `'${text.replace(/['\\]/g, '_')}'`;
    if (kind === 'quoted') return quoteName(text, dialect);
    return text === '-' && tokens[index - 1]?.text === '-' ? ' -' : text;
  };
  return tokens.map((token, index) => token.gap + spell(token, index)).join('');
}

export function quoteName(name: string, dialect: SqlDialect): string {
  // SQLite reads a double-quoted name that matches no column as a string.
  const quote = dialect === 'postgres' ? '"' : '`';
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

export function isName(token: Token | undefined): token is Token {
  return token?.kind === 'word' || token?.kind === 'quoted';
}

/** Whether the token is this symbol, or this keyword, given in lower case. */
export function is(token: Token | undefined, text: string): boolean {
  return (token?.kind === 'word' || token?.kind === 'symbol') && token.text.toLowerCase() === text;
}

function commentEnd(sql: string, start: number, nests: boolean): number | undefined {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + '/*'.length;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(sql);
    if (!mark) return undefined;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

function unquote(kind: Token['kind'], text: string): string {
  if (kind !== 'string' && kind !== 'quoted') return text;
  const quote = text.slice(-1);
  const inside = text.slice(1, -1);
  return quote === ']' ? inside : inside.replaceAll(quote + quote, quote);
}

function describe(character: string): string {
  if (/[!-~]/.test(character)) return `"${character}"`;
  return `the character U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}
