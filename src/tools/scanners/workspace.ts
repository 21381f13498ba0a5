import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** A temporary folder of untrusted files, in which they can be read but have no say. */
export class Workspace {
  readonly #pathsByPlace = new Map<string, string>();

  private constructor(
    readonly folder: string,
    private readonly obeyed: RegExp,
  ) {}

  /** `obeyed` matches the names of files and folders from which the scanner would take settings or code. */
  static async during<T>(obeyed: RegExp, use: (workspace: Workspace) => Promise<T>): Promise<T> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'skillrail-scan-')));
    try {
      return await use(new Workspace(folder, obeyed));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Absolute, so that none can be taken for an option. */
  get places(): string[] {
    return [...this.#pathsByPlace.keys()];
  }

  /** The repository's path for a file as a scanner names it. */
  pathOf(reported: string): string {
    return this.#pathsByPlace.get(resolve(this.folder, reported)) ?? reported;
  }

  /** Gives the reason, if the file cannot be added. */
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
