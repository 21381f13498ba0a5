import { parse, Dialect } from '@polyglot-sql/sdk';
import { SkillrailError } from '../../../core/errors.js';
import type { JsonObject } from '../../../core/json.js';
import type { SqlDialect } from '../../../core/sql.js';
import { sqlFix } from '../errors.js';
import { fold } from './names.js';
import { checkFunction, checkTable, checkTokens, unanalysable } from './refusals.js';
import { is, isName, plainText, tokenize, type Token } from './tokens.js';
import { outline, type Outline } from './tree.js';

/** What the text of a read refers to, before the catalog is asked. Every name is folded. */
export interface References extends Omit<Outline, 'selects' | 'mentions'> {
  /** Every name that could be a column, whatever the parser took it for. */
  names: string[];
  calls: string[];
  /** The names after a dot, in PostgreSQL, which reads `x.f` as `f(x)` if there is no such column. */
  members: string[];
  /** Each `label.name`. */
  qualified: { label: string; name: string }[];
}

const JOIN_WORDS = ['join', 'inner', 'left', 'right', 'full', 'cross', 'natural'];

const parserDialects = {
  sqlite: Dialect.SQLite,
  postgres: Dialect.PostgreSQL,
  mysql: Dialect.MySQL,
};

/** Throws `denied` for anything but one plain read that is fully understood. */
export function findReferences(sql: string, dialect: SqlDialect): References {
  const tokens = tokenize(sql, dialect);
  while (is(tokens.at(-1), ';')) tokens.pop();
  checkTokens(tokens, dialect);
  const { selects, mentions, ...tree } = outline(parseTokens(tokens, dialect), dialect);
  // The parser accepts some syntax and then leaves it out of the tree.
  if (selects !== tokens.filter((token) => is(token, 'select')).length) {
    throw unanalysable(
      'one of its SELECTs is not understood',
      'Simplify it; for one, put no parentheses around the query that follows WITH.',
    );
  }

  const found: References = { ...tree, names: [], calls: [], members: [], qualified: [] };
  restoreAliases(found, tokens, mentions, dialect);
  for (const [at, token] of tokens.entries()) {
    // In SQLite even a string can stand for a name.
    const isQualifier = is(tokens[at + 1], '.') && token.kind !== 'symbol';
    const name = fold(token.text, dialect);
    const member = tokens[at + 2];
    if (isQualifier && is(member, '*')) {
      const sources = found.sources.filter(({ label }) => label === name);
      found.starred.push(...sources.map(({ table }) => table));
    } else if (isQualifier && isName(member)) {
      found.qualified.push({ label: name, name: fold(member.text, dialect) });
    }
    if (token.kind !== 'symbol' && is(tokens[at + 1], '(')) found.calls.push(name);
    else if (isName(token) && !isQualifier && !is(tokens[at - 1], 'as')) found.names.push(name);
    if (dialect === 'postgres' && isName(token) && is(tokens[at - 1], '.'))
      found.members.push(name);
  }
  for (const name of [...found.calls, ...found.members]) checkFunction(name);
  for (const { table } of found.sources) checkTable(table);
  return { ...found, names: [...new Set(found.names)], calls: [...new Set(found.calls)] };
}

/**
 * The parser knows the keywords of many dialects, and loses an alias that is one of them: in
 * `employees semi JOIN …` where it is declared, and in `to_json(sysdate)` where it is used.
 */
function restoreAliases(
  found: References,
  tokens: Token[],
  mentions: string[],
  dialect: SqlDialect,
): void {
  const surplus = new Map<string, number>();
  const tally = (name: string, change: number): void =>
    void surplus.set(name, (surplus.get(name) ?? 0) + change);
  const beforeJoins = new Set<string>();
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1];
    if (!isName(token) || is(next, 'by') || is(next, '(')) continue;
    const name = fold(token.text, dialect);
    tally(name, 1);
    if (JOIN_WORDS.some((word) => is(next, word))) beforeJoins.add(name);
  }
  for (const name of mentions) tally(name, -1);
  const isLost = (name: string): boolean => (surplus.get(name) ?? 0) > 0;

  found.bareColumns.push(...found.sources.map(({ label }) => label).filter(isLost));
  const tables = [...new Set(found.sources.map(({ table }) => table))];
  for (const label of [...beforeJoins].filter(isLost)) {
    found.sources.push(...tables.map((table) => ({ label, table })));
  }
}

export function parseStatement(text: string, dialect: SqlDialect): ReturnType<typeof parse> {
  return parse(text, parserDialects[dialect]);
}

function parseTokens(tokens: Token[], dialect: SqlDialect): JsonObject {
  const text = plainText(tokens, dialect);
  const { ast, error, errorLine, errorStart } = parseStatement(text, dialect);
  const [statement, ...others] = (ast ?? []) as JsonObject[];
  if (statement && others.length === 0) return statement;
  if (!errorLine) throw unanalysable(error ?? 'it is not one statement', 'Simplify it.');
  const rest = Array.from(text).slice(errorStart).join('');
  const near = /\S.{0,30}/u.exec(rest)?.[0];
  throw new SkillrailError(
    'denied',
    `The SQL has a syntax error, or syntax that cannot be analysed, on line ${errorLine}${near ? `, near "${near}"` : ''}.`,
    { fix: sqlFix(text, dialect) },
  );
}
