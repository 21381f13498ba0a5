import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect } from '../../../core/sql.js';
import { fold } from '../analysis/names.js';
import { Unreadable } from '../analysis/reader/cursor.js';
import type { Findings, Outline } from '../analysis/reader/findings.js';
import { readQuery } from '../analysis/reader/query.js';
import { checkFunction, checkTable, checkTokens } from '../analysis/refusals.js';
import { is, isName, lineAt, tokenize, type Token } from '../analysis/tokens.js';
import { sqlFix } from '../errors.js';

/** The names in a query's text, case-folded, before any catalog lookup. */
export interface References extends Outline {
  /** Every name that could be a column, however the parser classified it. */
  names: string[];
  /** Unqualified names, which in PostgreSQL may also refer to whole rows. */
  bareColumns: string[];
  calls: string[];
  /** The names after a dot, in PostgreSQL, which reads `x.f` as `f(x)` if there is no such column. */
  members: string[];
  /** Each `label.name`. */
  qualified: { label: string; name: string }[];
}

/** Throws `denied` unless the SQL is a single read that parses completely. */
export function findReferences(sql: string, dialect: SqlDialect): References {
  const tokens = tokenize(sql, dialect);
  while (is(tokens.at(-1), ';')) tokens.pop();
  checkTokens(tokens, dialect);
  const { outline, declarations } = read(sql, tokens, dialect);

  const found: References = {
    ...outline,
    names: [],
    bareColumns: [],
    calls: [],
    members: [],
    qualified: [],
  };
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
    const isCall = token.kind !== 'symbol' && is(tokens[at + 1], '(');
    const isMember = is(tokens[at - 1], '.');
    if (isCall) found.calls.push(name);
    if (dialect === 'postgres' && isName(token) && isMember) found.members.push(name);
    if (!isName(token) || isCall || isQualifier) continue;
    if (!is(tokens[at - 1], 'as')) found.names.push(name);
    if (!isMember && !declarations.has(token)) found.bareColumns.push(name);
  }
  for (const name of [...found.calls, ...found.members]) checkFunction(name);
  // SQLite calls a virtual table like a function.
  for (const name of [...found.sources.map(({ table }) => table), ...found.calls]) checkTable(name);
  return { ...found, names: [...new Set(found.names)], calls: [...new Set(found.calls)] };
}

function read(sql: string, tokens: Token[], dialect: SqlDialect): Findings {
  try {
    return readQuery(tokens, dialect);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const start = tokens[error.index]?.start ?? sql.trimEnd().length;
    const near = /\S.{0,30}/u.exec(sql.slice(start))?.[0];
    throw new SkillrailError(
      'denied',
      `The SQL has a syntax error, or syntax that cannot be analysed, on line ${lineAt(sql, start)}${near ? `, near "${near}"` : ''}.`,
      { fix: sqlFix(sql, dialect) },
    );
  }
}
