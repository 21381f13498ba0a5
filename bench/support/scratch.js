import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Skillrail's own copy. The one that the peer installs is never compiled. */
export const Sqlite = createRequire(new URL('../../package.json', import.meta.url))(
  'better-sqlite3',
);

const folders = [];
process.on('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** Removed when the process exits. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-bench-'));
  folders.push(folder);
  return folder;
}

export function openDurable() {
  const db = new Sqlite(join(scratchFolder(), 'state.db'));
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  return db;
}

export function assertDurable(db) {
  if (db.pragma('synchronous', { simple: true }) !== 2)
    throw new Error('The database is no longer at synchronous=FULL.');
}
