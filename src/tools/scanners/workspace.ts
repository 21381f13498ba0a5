import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/**
 * A temporary folder of untrusted files, renamed where needed so that none configures the scanner.
 */
export class Workspace {
  readonly #pathsByPlace = new Map<string, string>();

  private constructor(
    readonly folder: string,
    private readonly obeyed: RegExp,
  ) {}

  /** `configFiles` matches the names from which the scanner would load settings or code. */
  static async during<T>(obeyed: RegExp, use: (workspace: Workspace) => Promise<T>): Promise<T> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'skillrail-scan-')));
    try {
      return await use(new Workspace(folder, obeyed));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** The files' paths. They are absolute, so none can be mistaken for a command-line option. */
  get places(): string[] {
    return [...this.#pathsByPlace.keys()];
  }

  /** Maps a path that the scanner reports back to the repository path. */
  pathOf(reported: string): string {
    return this.#pathsByPlace.get(resolve(this.folder, reported)) ?? reported;
  }

  /** Adds a file. Returns the reason if it cannot. */
  async add(path: string, content: string): Promise<string | undefined> {
    const segments = path.split('/');
    if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment)))
      return 'its path is not a plain one inside the repository';
    const disarmed = segments.map((name) => (this.obeyed.test(name) ? `_${name}` : name));
    const place = join(this.folder, ...disarmed);
    try {
      await mkdir(dirname(place), { recursive: true });
      await writeFile(place, content, { flag: 'wx', mode: 0o600 });
    } catch (error) {
      return `it could not be copied (${(error as NodeJS.ErrnoException).code})`;
    }
    this.#pathsByPlace.set(place, path);
    return undefined;
  }
}
