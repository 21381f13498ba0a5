import Sqlite from 'better-sqlite3';
import { messageOf, SkillrailError } from '../../core/errors.js';

/** Shuts every other process out until it is closed. Throws while any has it open. A damaged file is no obstacle. */
export function lockFile(path: string): Sqlite.Database {
  let file: Sqlite.Database | undefined;
  try {
    file = new Sqlite(path, { fileMustExist: true, timeout: 0 });
    // In WAL mode even an idle connection holds a lock that this one cannot share.
    file.pragma('locking_mode = EXCLUSIVE');
    return file.exec('BEGIN EXCLUSIVE; COMMIT');
  } catch (error) {
    if (file && /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error))) return file;
    file?.close();
    throw cannotLock(path, error);
  }
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

function cannotLock(path: string, cause: unknown): SkillrailError {
  if (codeOf(cause).startsWith('SQLITE_BUSY')) {
    return new SkillrailError('conflict', `Another process has ${path} open.`, {
      fix: 'Stop the bot, and any "skillrail mcp", and try again.',
    });
  }
  return new SkillrailError('invalid_input', `Cannot open ${path}: ${messageOf(cause)}.`, {
    fix: 'Do this as the user that runs the bot.',
    cause,
  });
}
