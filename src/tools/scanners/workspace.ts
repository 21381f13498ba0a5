import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** A temporary folder of untrusted files, renamed so that none configures the scanner. */
export class Workspace {
  readonly #pathsByFile = new Map<string, string>();

  private constructor(
    readonly folder: string,
    private readonly configFiles: RegExp,
  ) {}

  /** `configFiles` matches the names from which the scanner would load settings or code. */
  static async temporary<T>(
    configFiles: RegExp,
    use: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'skillrail-scan-')));
    try {
      return await use(new Workspace(folder, configFiles));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** The files' paths. They are absolute, so none can be mistaken for a command-line option. */
  get absolutePaths(): string[] {
    return [...this.#pathsByFile.keys()];
  }

  /** Maps a path that the scanner reports back to the repository path. */
  pathOf(reported: string): string {
    return this.#pathsByFile.get(resolve(this.folder, reported)) ?? reported;
  }

  /** Adds a file. Returns the reason if it cannot. */
  async add(path: string, content: string): Promise<string | undefined> {
    const segments = path.split('/');
    if (segments.some((segment) => /^\.{0,2}$|[\\\0]/.test(segment)))
      return 'its path is not a plain one inside the repository';
    const safeNames = segments.map((name) => (this.configFiles.test(name) ? `_${name}` : name));
    const absolutePath = join(this.folder, ...safeNames);
    try {
      await mkdir(dirname(absolutePath), { recursive: true });
      await writeFile(absolutePath, content, { flag: 'wx', mode: 0o600 });
    } catch (error) {
      return `it could not be copied (${(error as NodeJS.ErrnoException).code})`;
    }
    this.#pathsByFile.set(absolutePath, path);
    return undefined;
  }
}
