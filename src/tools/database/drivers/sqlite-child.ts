import { existsSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { SkillrailError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import { LongNumber } from '../../../core/numbers.js';
import { serve } from '../../../sandbox/serve.js';
import { maybeWritten, sqlFailed, tooManyMatches, unknownZone, unreachable } from '../errors.js';
import type { Result, ResultLimits, Statement } from './driver.js';
import { ResultBuilder, toExact, toFloat, toJson, tooLarge, toScalar } from './result.js';
import { zoneSamples, tzName } from './zone.js';

export interface SqliteFile {
  sample?: boolean;
  name: string;
  path: string;
  timezone: string;
}
export type ReadRequest = SqliteFile & { statement: Statement; limits: ResultLimits };
export type WriteRequest = SqliteFile & { statements: Statement[]; limit: number };

type Cell = null | bigint | number | string | Buffer;

const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|CANTOPEN|NOTADB|IOERR|CORRUPT)/;

serve((request: ReadRequest | WriteRequest): Result | number => {
  const isRead = 'statement' in request;
  const database = open(request, isRead);
  try {
    useZone(database, request.timezone, isRead ? [request.statement] : request.statements);
    return isRead ? read(database, request) : write(database, request);
  } catch (error) {
    if (error instanceof SkillrailError) throw error;
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_FULL')
      throw unreachable(request.name, error, 'Free some space on its disk.');
    if (error instanceof Sqlite.SqliteError && UNAVAILABLE.test(error.code)) {
      throw unreachable(request.name, error);
    }
    const statement = isRead ? request.statement : request.statements[0];
    throw sqlFailed(error, statement?.text ?? '', 'sqlite');
  } finally {
    // Closing also rolls back whatever was not committed.
    database.close();
  }
});

function open({ name, path, sample }: SqliteFile, readonly: boolean): Sqlite.Database {
  try {
    return new Sqlite(path, { readonly, fileMustExist: true }).defaultSafeIntegers();
  } catch (error) {
    if (existsSync(path)) throw unreachable(name, error);
    const fix = sample ? 'Run "skillrail sample-data" to make it.' : undefined;
    throw unreachable(name, `there is no file at ${path}`, fix);
  }
}

/** Verifies the zone, because the C library behind 'localtime' treats an unknown zone as UTC. */
function useZone(database: Sqlite.Database, zone: string, statements: Statement[]): void {
  // Each child process serves one database, so TZ is set only once.
  process.env.TZ ??= tzName(zone);
  const isModifier = (value: Json): boolean =>
    typeof value === 'string' && /(^|')(localtime|utc)('|$)/i.test(value);
  const converts = statements.some(({ text, parameters, isStored }) =>
    [text, ...parameters.filter((_, at) => !isStored?.[at])].some(isModifier),
  );
  if (!converts) return;
  const local = database.prepare("SELECT datetime(?, 'unixepoch', 'localtime')").pluck();
  const probe = zoneSamples(zone).findLast(
    ({ epochSeconds, offsetMs }) => offsetMs !== 0 && epochSeconds * 1000 < Date.now(),
  );
  if (probe && local.get(probe.epochSeconds) !== probe.shown)
    throw unknownZone('This machine', zone);
}

function read(database: Sqlite.Database, { statement, limits }: ReadRequest): Result {
  const query = database.prepare<Cell[], Cell[]>(statement.text).raw();
  const columns = query.columns();
  const holdsJson = columns.map(({ type }) => /^jsonb?$/i.test(type ?? ''));
  const result = new ResultBuilder(limits);
  result.setColumns(columns.map(({ name }) => name));
  for (const row of query.iterate(...toCells(statement))) {
    // Check a blob's size first, because it may be too large to convert to a string.
    if (
      !result.isFull &&
      row.some((cell) => Buffer.isBuffer(cell) && cell.length > limits.result_bytes)
    )
      throw tooLarge('result_bytes', limits);
    result.add(
      row.map((cell, at) =>
        holdsJson[at] && typeof cell === 'string' ? toJson(cell) : fromCell(cell),
      ),
    );
    if (result.isTruncated) break;
  }
  return result.finish();
}

function write(database: Sqlite.Database, { statements, limit }: WriteRequest): number {
  database.exec('BEGIN IMMEDIATE');
  let matched = 0;
  for (const statement of statements) {
    matched += database.prepare(statement.text).run(...toCells(statement)).changes;
  }
  if (matched > limit) throw tooManyMatches(matched, limit);
  try {
    database.exec('COMMIT');
  } catch (error) {
    throw database.inTransaction ? error : maybeWritten(error);
  }
  return matched;
}

function toCells({ parameters, isStored }: Statement): Cell[] {
  return parameters.map((value, at) =>
    value instanceof LongNumber && !isStored?.[at] ? asLiteral(value) : toCell(value),
  );
}

/** Binds a long number as a number. As text, SQLite would sort it after every number. */
function asLiteral(number: LongNumber): Cell {
  const integer = number.isInteger ? BigInt(number.digits) : undefined;
  return integer && BigInt.asIntN(64, integer) === integer ? integer : Number(number);
}

function toCell(parameter: Json): Cell {
  const value = toScalar(parameter);
  // The driver binds a number as a real, and 7.0 does not equal the text '7' as 7 does.
  const isInteger = typeof value === 'number' && Number.isSafeInteger(value);
  return typeof value === 'boolean' || isInteger ? BigInt(value) : value;
}

function fromCell(cell: Cell): Json {
  if (typeof cell === 'bigint') return toExact(cell);
  if (typeof cell === 'number') return toFloat(cell);
  return Buffer.isBuffer(cell) ? cell.toString('base64') : cell;
}
