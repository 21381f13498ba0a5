import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, SkillrailError } from '../core/errors.js';
import { assertNotMoved, isPostgres } from './location.js';
import { openFileToRead } from './sqlite/backend.js';

/**
 * The format of a state that this user could work with, or undefined if it has yet to be made.
 * Throws for any other. Unlike opening the store, it creates and migrates nothing.
 */
export async function inspectState(state: string): Promise<number | undefined> {
  if (!isPostgres(state)) return inspectFile(state);
  const { inspectPostgres } = await import('./postgres/read.js');
  return inspectPostgres(state);
}

/** As `inspectState`, for a user who will only read. */
export async function formatOf(state: string): Promise<number | undefined> {
  if (isPostgres(state)) {
    const { formatIn, readPostgres } = await import('./postgres/read.js');
    return readPostgres(state, formatIn);
  }
  assertNotMoved(state);
  try {
    return existsSync(state) ? formatOfFile(state) : undefined;
  } catch (cause) {
    throw unusable(state, cause);
  }
}

export async function stateExists(state: string): Promise<boolean> {
  if (isPostgres(state)) return (await inspectState(state)) !== undefined;
  assertNotMoved(state);
  return existsSync(state);
}

function inspectFile(path: string): number | undefined {
  assertNotMoved(path);
  try {
    let folder = dirname(path);
    while (!existsSync(folder)) folder = dirname(folder);
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    // SQLite keeps its log beside the file.
    accessSync(folder, constants.W_OK);
    if (!existsSync(path)) return undefined;
    accessSync(path, constants.R_OK | constants.W_OK);
    return formatOfFile(path);
  } catch (cause) {
    throw unusable(path, cause);
  }
}

function unusable(path: string, cause: unknown): SkillrailError {
  return new SkillrailError('invalid_input', `${path} cannot be used: ${messageOf(cause)}.`, {
    fix: 'Point "state" in the config at a Skillrail state file, or at a new one, in a folder that this user may write to.',
    cause,
  });
}

function formatOfFile(path: string): number | undefined {
  const file = openFileToRead(path);
  try {
    const tables = file
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
      .pluck()
      .all();
    if (tables.length === 0) return undefined;
    if (!tables.includes('schema_version')) throw new Error("it is another program's database");
    return file.prepare('SELECT COUNT(*) FROM schema_version').pluck().get() as number;
  } finally {
    file.close();
  }
}
