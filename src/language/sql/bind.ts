import type { Json } from '../../core/json.js';
import { isNumber } from '../../core/numbers.js';
import type { SqlDialect, SqlText, SqlValue } from '../../core/sql.js';
import { count } from '../../core/wording.js';
import { HOLE, joinWithHoles } from '../evaluate/holes.js';
import { LanguageError } from '../runtime/errors.js';
import { faultsOf } from './check.js';
import { spellOutArrow } from './json-arrows.js';
import { bareValue, isComparedArray, spreadAt } from './lists.js';
import { textOf } from './render.js';
import { Repeats } from './repeats.js';
import { readString } from './strings.js';
import { tokenize, type SqlToken } from './tokens.js';

interface BoundSql {
  text: string;
  /** Each value keeps its type, so that the driver can send it as its database needs. */
  parameters: Json[];
}

/** The types that may stand before a string, as in `DATE '2026-12-25'`, and what to cast to. */
const typedLiterals: Record<SqlDialect, Record<string, string>> = {
  sqlite: {},
  mysql: { DATE: 'DATE', TIME: 'TIME(6)', TIMESTAMP: 'DATETIME(6)' },
  postgres: Object.fromEntries(
    ['DATE', 'TIMESTAMPTZ', 'TIMETZ', 'INTERVAL', 'UUID', 'JSON', 'JSONB', 'NUMERIC', 'INET']
      .concat(
        ['TIME', 'TIMESTAMP'].flatMap((type) => [
          type,
          `${type} WITH TIME ZONE`,
          `${type} WITHOUT TIME ZONE`,
        ]),
      )
      .map((type) => [type, type]),
  ),
};

const MAX_PARAMETERS = 65_535;

const arithmetic = new Set(['+', '-', '*', '/', '%', 'DIV', 'MOD']);
const intervalUnits = new Set(['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND']);

/** The statement to execute: the author's SQL, with a placeholder for each value. */
export function bindSql(sql: SqlText, dialect: SqlDialect): BoundSql {
  const { tokens, parameters } = bindTokens(sql, dialect);
  return { text: tokens.map(({ text }) => text).join(''), parameters };
}

/**
 * The bound statement as tokens. `start` is an offset in the author's SQL, where a value has length
 * 1.
 */
export function bindTokens(
  sql: SqlText,
  dialect: SqlDialect,
): { tokens: { text: string; start: number; isRewritten: boolean }[]; parameters: Json[] } {
  const tokens = tokenize(joinWithHoles(sql.parts), dialect);
  const [fault] = faultsOf(tokens);
  if (fault) throw new LanguageError(fault.message, fault.offset, fault.fix);
  const values = new Map<SqlToken, SqlValue[]>();
  let used = 0;
  for (const token of tokens) {
    const holes = token.text.split(HOLE).length - 1;
    if (holes > 0) values.set(token, sql.values.slice(used, (used += holes)));
  }
  const binding = new Binding(dialect, new Repeats(tokens, values));
  for (const [token, held] of values) binding.bind(token, held);
  const { rewritten, parameters } = binding;
  const bound = tokens.map((token) => ({
    text: rewritten.get(token) ?? token.text,
    start: token.start,
    isRewritten: rewritten.has(token),
  }));
  return { tokens: bound, parameters };
}

class Binding {
  readonly parameters: Json[] = [];
  readonly rewritten = new Map<SqlToken, string>();
  private readonly dialect: SqlDialect;
  private readonly shared: Map<SqlToken, SqlToken>;
  /** Keyed by the representative token of each group of repeated values. */
  private readonly sharedPlaceholders = new Map<SqlToken, string>();

  constructor(dialect: SqlDialect, repeats: Repeats) {
    this.dialect = dialect;
    this.shared = dialect === 'postgres' ? repeats.sharedValues() : new Map<SqlToken, SqlToken>();
    // MySQL cannot use a parameter twice, so there a repeated key becomes its column's number.
    for (const { tokens, column } of dialect === 'mysql' ? repeats.selectedKeys() : []) {
      for (const [at, token] of tokens.entries())
        this.rewritten.set(token, at ? '' : ` ${column} `);
    }
  }

  bind(token: SqlToken, values: SqlValue[]): void {
    const [value] = values;
    if (!value) throw new Error('The SQL has fewer values than places for them.');
    if (this.rewritten.has(token)) return;
    const items = spreadAt(token, value);
    if (items) this.bindList(token, items);
    else if (token.kind === 'string') this.bindString(token, values);
    else this.bindBare(token, bareValue(token, value));
    if (this.dialect === 'mysql') spellOutArrow(token, this.rewritten);
  }

  private bindBare(token: SqlToken, value: Json): void {
    const isText = typeof value === 'string' && !intervalUnits.has(token.next?.key ?? '');
    const type = isText ? this.takeTypeBefore(token) : this.numberType(token, value);
    this.rewritten.set(token, cast(this.add(token, [value]), type));
  }

  /** MySQL computes with doubles unless a column in the calculation gives it a better type. */
  private numberType({ previous, next }: SqlToken, value: Json): string | undefined {
    const isOperand = [previous, next].some((beside) => arithmetic.has(beside?.key ?? ''));
    if (this.dialect !== 'mysql' || !isNumber(value) || !isOperand) return undefined;
    const [, whole, fraction = ''] = /^-?(\d{1,35})(?:\.(\d{1,30}))?$/.exec(String(value)) ?? [];
    if (whole === undefined) return undefined;
    return Number.isSafeInteger(value)
      ? 'SIGNED'
      : `DECIMAL(${whole.length + fraction.length}, ${fraction.length})`;
  }

  private bindList(token: SqlToken, items: Json[]): void {
    const { previous: opening, next: closing } = token;
    const array = opening?.key === '[' && closing?.key === ']' ? opening.previous : undefined;
    // Binds the whole array as one parameter, whose type the server infers. ARRAY[] has no type,
    // and ARRAY['a'] is text, which cannot be compared with a uuid or an enum.
    if (array?.key === 'ARRAY' && (items.length === 0 || isComparedArray(array))) {
      for (const taken of [array, opening, closing]) if (taken) this.rewritten.set(taken, '');
      this.rewritten.set(token, `(${this.add(token, [items])})`);
    } else if (items.length === 0) this.bindEmptyList(token);
    else this.rewritten.set(token, this.add(token, items));
  }

  private bindString(token: SqlToken, values: SqlValue[]): void {
    const texts = values.map(textOf);
    let text = readString(token.text, this.dialect)
      .map((piece, index) => piece + (texts[index] ?? ''))
      .join('');
    const type = this.takeTypeBefore(token);
    const unit = token.next;
    if (type === 'INTERVAL' && unit && intervalUnits.has(unit.key)) {
      if (unit.next?.key === 'TO') {
        const fix = "Put the units inside the quotes, as in INTERVAL '{{n}} days'.";
        throw new LanguageError('A {{ }} cannot stand in an INTERVAL with TO.', token.start, fix);
      }
      // Cast to INTERVAL DAY, a parameter of "7" would mean seven seconds.
      text += ` ${unit.text}`;
      this.rewritten.set(unit, '');
    }
    const placeholder = this.add(token, [text]);
    // A quote may touch a word, as in LIKE'%{{x}}%', but a placeholder may not.
    const pad = (touches: boolean): string => (touches ? ' ' : '');
    const { previous, next, start } = token;
    this.rewritten.set(
      token,
      pad(previous?.kind === 'word' && previous.start + previous.text.length === start) +
        cast(placeholder, type) +
        pad(next?.kind === 'word' && next.start === start + token.text.length),
    );
  }

  /** A type may precede a literal but not a placeholder, so it is removed to become a cast. */
  private takeTypeBefore(token: SqlToken): string | undefined {
    const words: SqlToken[] = [];
    for (
      let word = token.previous;
      word?.kind === 'word' && words.length < 4;
      word = word.previous
    ) {
      words.unshift(word);
      const type = typedLiterals[this.dialect][words.map(({ key }) => key).join(' ')];
      if (!type) continue;
      for (const taken of words) this.rewritten.set(taken, '');
      return type;
    }
    return undefined;
  }

  /**
   * Binds an empty list. `IN (NULL)` would be wrong: NOT IN would match no row instead of every
   * row.
   */
  private bindEmptyList(token: SqlToken): void {
    if (!['(', '[', ','].includes(token.previous?.key ?? '')) {
      const message = 'An empty list stands where the SQL needs a value.';
      throw new LanguageError(
        message,
        token.start,
        'Compare with IN ({{ }}), or guard it with #if.',
      );
    }
    this.rewritten.set(token, '');
    let { previous } = token;
    while (previous && this.rewritten.get(previous) === '') previous = previous.previous;
    const comma = [token.next, previous].find((neighbour) => neighbour?.key === ',');
    if (comma) this.rewritten.set(comma, '');
    const operator = previous?.key === '(' && token.next?.key === ')' && previous.previous;
    if (!operator || operator.key !== 'IN') return;
    if (this.dialect !== 'postgres') {
      this.rewritten.set(token, 'SELECT NULL WHERE 1 = 0');
      return;
    }
    // Postgres would type that NULL as text, and refuse to compare it with a number.
    const not = operator.previous?.key === 'NOT' ? operator.previous : undefined;
    if (not) this.rewritten.set(not, '');
    this.rewritten.set(operator, not ? '<> ALL' : '= ANY').set(token, "'{}'");
  }

  /** The placeholders for a token's values, with commas between them. */
  private add(token: SqlToken, values: Json[]): string {
    const owner = this.shared.get(token) ?? token;
    const placeholders =
      this.sharedPlaceholders.get(owner) ??
      values.map((value) => this.placeholder(value)).join(', ');
    this.sharedPlaceholders.set(owner, placeholders);
    return placeholders;
  }

  private placeholder(value: Json): string {
    const position = this.parameters.push(value);
    if (position > MAX_PARAMETERS) {
      const message = `The SQL has more than ${count(MAX_PARAMETERS, 'value')}, which no database takes.`;
      throw new LanguageError(message, 0, 'Pass a long list as one value, such as {{ids | json}}.');
    }
    return this.dialect === 'postgres' ? `$${position}` : '?';
  }
}

function cast(placeholder: string, type: string | undefined): string {
  return type ? `CAST(${placeholder} AS ${type})` : placeholder;
}
