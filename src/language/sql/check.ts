import { sqlDialects, type SqlDialect } from '../../core/sql.js';
import { HOLE } from '../evaluate/holes.js';
import type { Template } from '../parse/template.js';
import { LanguageError, quote } from '../runtime/errors.js';
import { tokenize, type SqlToken } from './tokens.js';

/** A limit per query. Further errors are reported once these are fixed. */
const MAX_FAULTS = 100;
const CHOOSE_IN_TEMPLATE =
  'A {{ }} is always sent as data. Choose between fixed pieces of SQL with {{#if}}.';

const takingFrom = new Set(['EXTRACT', 'SUBSTRING', 'SUBSTR', 'TRIM', 'OVERLAY']);
const beforeNames = new Set(['.', 'JOIN', 'INTO', 'UPDATE', 'TABLE', 'AS']);
const afterSortKeys = new Set(', ) ; ASC DESC NULLS LIMIT OFFSET HAVING ORDER'.split(' '));

/**
 * Finds the errors that hold for any values. Without a dialect, only those common to all databases.
 */
export function checkSql({ pieces }: Template, dialect?: SqlDialect): LanguageError[] {
  const texts = pieces.map((piece) => {
    if (piece.kind === 'text') return piece.text;
    return piece.kind === 'value' ? HOLE : ' ';
  });
  const sourceOffset = (position: number): number => {
    for (const [index, { length }] of texts.entries()) {
      if (position < length) return (pieces[index]?.offset ?? 0) + position;
      position -= length;
    }
    return 0;
  };
  const dialects = dialect ? [dialect] : sqlDialects;
  const [faults = [], ...others] = dialects.map((each) => faultsIn(texts.join(''), each));
  const places = others.map((other) => new Set(other.map(({ offset }) => offset)));
  return faults
    .filter(({ offset }) => places.every((place) => place.has(offset)))
    .slice(0, MAX_FAULTS)
    .map(({ message, offset, fix }) => new LanguageError(message, sourceOffset(offset), fix));
}

function faultsIn(sql: string, dialect: SqlDialect): ReturnType<typeof faultsOf> {
  try {
    return faultsOf(tokenize(sql, dialect));
  } catch (error) {
    if (!(error instanceof LanguageError)) throw error;
    return [{ message: error.message, offset: error.offset, fix: error.fix ?? '' }];
  }
}

/** Offsets are into the text that was tokenized. */
export function faultsOf(tokens: SqlToken[]): { message: string; offset: number; fix: string }[] {
  return tokens.flatMap((token) => {
    const fault = faultOf(token);
    const offset =
      token.start + (token.kind === 'unclosed' ? 0 : Math.max(0, token.text.indexOf(HOLE)));
    return fault ? [{ message: fault[0], offset, fix: fault[1] }] : [];
  });
}

function closingOf(unclosed: string): string {
  if (unclosed.startsWith('$')) return unclosed.slice(0, unclosed.indexOf('$', 1) + 1);
  return unclosed.charAt(0).replace('[', ']');
}

function faultOf(token: SqlToken): [message: string, fix: string] | undefined {
  const { kind, text } = token;
  if (kind === 'unclosed')
    return ['A quote in the SQL is never closed.', `End it with ${closingOf(text)}.`];
  if (kind === 'placeholder') {
    return [
      `The SQL has a placeholder of its own, ${quote(text)}.`,
      'Write the value there as {{ }}, which is bound for you.',
    ];
  }
  if (!text.includes(HOLE)) return undefined;
  if (kind === 'comment') {
    return ['A {{ }} stands in an SQL comment.', 'Remove it, or use a {{! template comment }}.'];
  }
  if (kind === 'name') {
    return [
      'A {{ }} stands in a quoted name.',
      `For a text value, use single quotes. ${CHOOSE_IN_TEMPLATE}`,
    ];
  }
  if (kind === 'string') {
    if (!/^(?:[xb]|u&)'/i.test(text)) return undefined;
    return ['A {{ }} stands in a hex, bit or Unicode literal.', 'Put it in plain single quotes.'];
  }
  if (!token.previous && (!token.next || token.next.key === ';')) {
    return [
      'The SQL is nothing but one {{ }}.',
      `Write the SQL in the skill. ${CHOOSE_IN_TEMPLATE}`,
    ];
  }
  if (touchesNeighbour(token)) {
    return ['A {{ }} is joined to a name, a number or another {{ }}.', CHOOSE_IN_TEMPLATE];
  }
  if (standsForName(token)) {
    return ['A {{ }} stands where the name of a table or column belongs.', CHOOSE_IN_TEMPLATE];
  }
  return undefined;
}

function touchesNeighbour({ start, previous, next }: SqlToken): boolean {
  return (
    (previous?.kind === 'word' && previous.start + previous.text.length === start) ||
    ((next?.kind === 'word' || next?.kind === 'hole') && next.start === start + 1)
  );
}

function standsForName({ previous, next, within = '', clause }: SqlToken): boolean {
  const before = previous?.key ?? '';
  if (beforeNames.has(before) || next?.key === '.') return true;
  if (before === 'FROM') return !takingFrom.has(within) && previous?.previous?.key !== 'DISTINCT';
  // A database accepts `ORDER BY ?`, and silently sorts by a constant.
  const startsKey = clause === 'BY' && (before === 'BY' || before === ',');
  return startsKey && (!next || afterSortKeys.has(next.key));
}
