import { watch, type FSWatcher } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Clock } from '../../core/ports.js';
import type { Config } from '../config.js';
import type { Environment } from '../env/environment.js';

/** Deeper than any project. It ends the walk of a folder that links to itself. */
const MAX_DEPTH = 8;
/** The rest between scans for each file and folder, which keeps scanning to a fixed share of a core. */
const REST_MS_PER_PATH = 10;

/** Every file and folder that a reload reads. */
export function watchedPaths(config: Config, env: Environment): string[] {
  const folder = dirname(config.file);
  return [
    config.file,
    // The default folders are not in the config until they exist.
    ...['.env', 'skills', 'policies'].map((name) => join(folder, name)),
    ...config.skills,
    ...config.packs.map(({ folder }) => folder),
    ...config.policies,
    ...config.customTools.mcp.map(({ snapshotFile }) => snapshotFile),
    ...config.variables.flatMap((name) => env[`${name}_FILE`] ?? []),
  ];
}

interface Entry {
  path: string;
  isFolder: boolean;
  /** Changes when the file is written or replaced. */
  version: string;
}

/**
 * Scans the project's files for edits. Change events only bring the next scan forward, because they
 * miss network disks, container mounts and links whose target is swapped.
 */
export class FileScanner {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #clock: Pick<Clock, 'monotonic'>;
  #dueAt = 0;

  constructor(clock: Pick<Clock, 'monotonic'>) {
    this.#clock = clock;
  }

  /** Whether a file reported a change since the last scan, or the rest after that scan is over. */
  get isDue(): boolean {
    return this.#clock.monotonic() >= this.#dueAt;
  }

  /** Returns text that changes when anything under the paths does. */
  async scan(paths: string[]): Promise<string> {
    this.#dueAt = Infinity;
    const entries = await listAll(paths);
    const restEnds = this.#clock.monotonic() + entries.length * REST_MS_PER_PATH;
    // An event during the scan keeps the next one due.
    this.#dueAt = Math.min(this.#dueAt, restEnds);
    this.#watchOnly(entries.filter(({ path, isFolder }) => isFolder || paths.includes(path)));
    return entries
      .filter(({ isFolder }) => !isFolder)
      .map(({ path, version }) => `${path} ${version}`)
      .join('\n');
  }

  close(): void {
    this.#watchOnly([]);
  }

  /** A watcher follows an inode, so a path gets a new one whenever its version changes. */
  #watchOnly(entries: Entry[]): void {
    const wanted = new Map(entries.map(({ path, version }) => [`${path} ${version}`, path]));
    for (const [key, watcher] of this.#watchers) {
      if (wanted.has(key)) continue;
      watcher.close();
      this.#watchers.delete(key);
    }
    const makeDue = (): void => void (this.#dueAt = 0);
    for (const [key, path] of wanted) {
      if (this.#watchers.has(key)) continue;
      try {
        this.#watchers.set(key, watch(path, { persistent: false }, makeDue).on('error', makeDue));
      } catch {
        // The path is gone, or the system has no watchers left. Scans still find its edits.
      }
    }
  }
}

async function listAll(paths: string[], depth = 0): Promise<Entry[]> {
  return (await Promise.all(paths.map((path) => list(path, depth)))).flat();
}

async function list(path: string, depth: number): Promise<Entry[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) return [];
  const isFolder = found.isDirectory() && depth < MAX_DEPTH;
  const entry = { path, isFolder, version: `${found.ino} ${found.size} ${found.ctimeMs}` };
  if (!isFolder) return [entry];
  const inside = (await readdir(path).catch(() => []))
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .map((name) => join(path, name));
  return [entry, ...(await listAll(inside, depth + 1))];
}
