import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect } from '../../../core/sql.js';
import { blockCommentEnd, SQL_LETTER, SQL_SPACE, sqlGrammars } from '../../../language/index.js';

/** A token, split as the database does. Placeholders and variables count as numbers. */
export interface Token {
  kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol';
  /** For a quoted name or a string, what is between the quotes. */
  text: string;
  /** The whitespace before the token, with comments replaced by spaces. */
  gap: string;
  written: string;
  start: number;
}

/** The SQL cannot be split into tokens. */
export class LexicalError extends SkillrailError {
  constructor(
    readonly what: string,
    readonly offset: number,
    sql: string,
  ) {
    super('denied', `The SQL has a syntax error on line ${lineAt(sql, offset)}: ${what}.`, {
      fix: 'Correct the SQL.',
    });
  }
}

type Patterns = Record<'comment' | Token['kind'], RegExp>;

const sticky = (source: string): RegExp => new RegExp(source, 'y');

const WORD = sticky(`[${SQL_LETTER}][${SQL_LETTER}\\d$]*`);
const WORD_CHARACTER = new RegExp(`[${SQL_LETTER}\\d$]`);
const NUMBER = /0x[\da-f]+|(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?/iy;
const SPACE = sticky(`${SQL_SPACE}+`);

function enclosed(dialect: SqlDialect): Pick<Patterns, 'comment' | 'string' | 'quoted'> {
  const { lineComment, string, quotedName } = sqlGrammars[dialect];
  return { comment: sticky(lineComment), string: sticky(string), quoted: sticky(quotedName) };
}

const patterns: Record<SqlDialect, Patterns> = {
  sqlite: {
    ...enclosed('sqlite'),
    number: NUMBER,
    word: WORD,
    symbol: /[-+*/%<>=!~&|(),.;?:@]/y,
  },
  postgres: {
    ...enclosed('postgres'),
    number: new RegExp(String.raw`\$\d+|${NUMBER.source}`, 'iy'),
    word: WORD,
    symbol: /[-+*/%<>=!~&|(),.;?:@#^[\]]/y,
  },
  mysql: {
    ...enclosed('mysql'),
    // A name may start with digits, so whole numbers are read as words. A variable may end in a dot.
    number: sticky(
      String.raw`(\d+\.\d*|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+|@@?[${SQL_LETTER}\d$.]*`,
    ),
    word: sticky(`[${SQL_LETTER}\\d$]+`),
    symbol: /[-+*/%<>=!~&|(),.;?:^]/y,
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
  const fault = (what: string): LexicalError => new LexicalError(what, at, sql);

  const blockComment = (): string | undefined => {
    if (!sql.startsWith('/*', at)) return undefined;
    if (dialect === 'mysql' && match(/\/\*M?!/iy)) {
      throw new SkillrailError('denied', 'MySQL runs what is inside a /*! */ comment.', {
        fix: 'Write that SQL outside the comment, where it can be analysed.',
      });
    }
    const end = blockCommentEnd(sql, at, dialect);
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

  // SQLite stops reading at a NUL, even inside a comment.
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
    const previous = tokens.at(-1);
    if (dialect === 'postgres' && kind === 'string' && previous?.kind === 'string') {
      const areJoined = gap.includes('\n') && previous.written[0] === "'" && text[0] === "'";
      if (!areJoined) throw fault('two strings have no || between them');
    }
    tokens.push({ kind, text: unquote(kind, text), gap, written: text, start: at });
    gap = '';
    at += text.length;
  }
  return tokens;
}

export function lineAt(sql: string, offset: number): number {
  return sql.slice(0, offset).split('\n').length;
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
