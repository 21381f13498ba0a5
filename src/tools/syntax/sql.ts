import { explain } from '../../core/errors.js';
import type { SqlDialect } from '../../core/sql.js';
import type { SyntaxFault } from '../../core/syntax.js';
import { listOf } from '../../core/wording.js';
import { bindTokens, HOLE, LanguageError, parseTemplate } from '../../language/index.js';
import { isOtherStatement } from '../database/analysis/refusals.js';
import { is, LexicalError, tokenize, type Token } from '../database/analysis/tokens.js';
import { productNames, sqlFix } from '../database/errors.js';
import { waysThrough } from './branches.js';
import { Variant } from './variant.js';

type Kind = 'query' | 'condition';

/** The index of the token at which a statement stops making sense, or their number for its end. */
export type FindError = (tokens: Token[], dialect: SqlDialect) => number | undefined;

interface SqlFault {
  offset: number;
  /** Absent for a parser's error, which has only a position. */
  message?: string;
  isAtEnd?: boolean;
}

const AROUND_CONDITION = ['SELECT 1 FROM t WHERE (', '\n)'] as const;

export async function faultInSql(
  text: string,
  kind: Kind,
  dialects: SqlDialect[],
): Promise<SyntaxFault | undefined> {
  const { ways, isComplete } = waysThrough(parseTemplate(text));
  const variants = ways.map((pieces) => new Variant(pieces, HOLE));
  const faults: (SqlFault & { dialect: SqlDialect })[] = [];
  for (const dialect of dialects) {
    const { findError } = await (dialect === 'sqlite'
      ? import('./sqlite.js')
      : import('./servers.js'));
    const fault = certainFault(variants, isComplete, (one) =>
      faultInVariant(one, kind, dialect, findError),
    );
    if (!fault) return undefined;
    faults.push({ ...fault, dialect });
  }
  // The dialect that read furthest is the one that was meant.
  const [fault] = faults.sort((a, b) => b.offset - a.offset);
  if (!fault) return undefined;
  const { offset, dialect, isAtEnd } = fault;
  const products = listOf(dialects.map((each) => productNames[each]));
  const place = isAtEnd
    ? ': it ends too soon'
    : `, near "${/\S.{0,30}/u.exec(text.slice(offset))?.[0].trimEnd()}"`;
  const cause =
    dialect === 'sqlite' ? 'a syntax error' : 'a syntax error, or syntax that cannot be analysed,';
  return {
    offset,
    message:
      fault.message ?? `The SQL has ${cause} for ${products}${place}. ${sqlFix(text, dialect)}`,
  };
}

/**
 * Conditions may go together, as when one opens a bracket and another closes it. So only text
 * that is wrong in every variant that holds it is a fault.
 */
function certainFault(
  variants: Variant[],
  isComplete: boolean,
  faultOf: (variant: Variant) => SqlFault | undefined,
): SqlFault | undefined {
  type Piece = Variant['pieces'][number];
  const sound = new Set<Piece>();
  const suspects = new Map<Piece, SqlFault[]>();
  for (const variant of variants) {
    const unproven = variant.pieces.filter(
      (piece) => !sound.has(piece) && (piece.kind !== 'text' || piece.text.trim()),
    );
    if (unproven.length === 0) continue;
    const fault = faultOf(variant);
    for (const piece of new Set(unproven)) {
      if (!fault) sound.add(piece);
      else suspects.set(piece, [...(suspects.get(piece) ?? []), fault]);
    }
  }
  for (const [piece, faults] of suspects) {
    const isAlwaysThere =
      faults.length > 1 && faults.every(({ offset }) => offset === faults[0]?.offset);
    if (sound.has(piece) || !(isComplete || isAlwaysThere)) continue;
    // A variant that stops sooner may have conditions that never hold together.
    return faults.reduce((best, fault) => (fault.offset > best.offset ? fault : best));
  }
  return undefined;
}

function faultInVariant(
  variant: Variant,
  kind: Kind,
  dialect: SqlDialect,
  findError: FindError,
): SqlFault | undefined {
  const parts = variant.text.split(HOLE);
  let bound: ReturnType<typeof bindTokens>['tokens'];
  try {
    bound = bindTokens(
      { parts, values: parts.slice(1).map(() => ({ value: '' })) },
      dialect,
    ).tokens;
  } catch (error) {
    if (!(error instanceof LanguageError)) throw error;
    return { offset: variant.sourceOffset(error.offset), message: explain(error) };
  }
  const [opening, closing] = kind === 'condition' ? AROUND_CONDITION : ['', ''];
  const written = (position: number): number => {
    let left = position - opening.length;
    for (const { text, start, isRewritten } of bound) {
      if (left < text.length) return variant.sourceOffset(start + (isRewritten ? 0 : left));
      left -= text.length;
    }
    return variant.sourceOffset(Infinity);
  };

  const sql = opening + bound.map(({ text }) => text).join('') + closing;
  let tokens: Token[];
  try {
    tokens = tokenize(sql, dialect);
  } catch (error) {
    // Other refusals are not syntax errors, and a run reports them.
    if (!(error instanceof LexicalError)) return undefined;
    const message = `The SQL has a syntax error: ${error.what}. Correct it.`;
    return { offset: written(error.offset), message };
  }
  for (const statement of kind === 'query' ? statementsOf(tokens) : [tokens]) {
    const index = isOtherStatement(statement) ? undefined : findError(statement, dialect);
    if (index === undefined) continue;
    const isAtEnd = index >= statement.length - Number(kind === 'condition');
    const token = statement[Math.min(index, statement.length - 1)] as Token;
    return { offset: written(token.start), isAtEnd };
  }
  return undefined;
}

function statementsOf(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (is(token, ';')) statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter(({ length }) => length > 0);
}
