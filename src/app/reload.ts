import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Findings, isError } from '../catalog/diagnostic.js';
import { FileScanner, watchedPaths } from '../catalog/files/watch.js';
import {
  DiagnosticsError,
  errorAtLine,
  loadConfig,
  readEnvironment,
  type Catalog,
  type Diagnostic,
} from '../catalog/index.js';
import { explain, StateUnavailable, toRunError } from '../core/errors.js';
import { systemClock } from '../core/system.js';
import type { App, Settings } from './app.js';

const POLL_MS = 500;
/** Files that keep changing are reloaded after this many polls: a script may write to its folder. */
const MOST_UNSETTLED_POLLS = 10;
const READ_AT_START =
  /^(SLACK_(BOT_TOKEN|APP_TOKEN|SIGNING_SECRET|API_URL)|SKILLRAIL_AUDIT_KEY|HOST|PORT|LOG_LEVEL|(HTTPS?|NO)_PROXY)(_FILE)?$/i;

/** A running bot. `reload` throws, and changes nothing, if the settings cannot be used. */
export interface Reloadable {
  app: App;
  reload(settings: Settings): Promise<void>;
}

export interface Reloaded {
  /** `added`, `changed` and `removed` hold the names of skills. */
  added: string[];
  changed: string[];
  removed: string[];
  /** The edited settings that are read only at start. */
  needsRestart: string[];
  /** For each error, the last good version is still in force. */
  diagnostics: Diagnostic[];
  /** Every error, and the warnings that are new, such as of a variable that is no longer set. */
  worthTelling: Diagnostic[];
}

/** Reloads a bot whenever the project's files have changed and then stopped changing. */
export class Reloader {
  readonly #atStart: Settings;
  readonly #processEnv: NodeJS.ProcessEnv;
  readonly #stopping = new AbortController();
  readonly #scanner = new FileScanner(systemClock);
  #inForce: Settings;
  /** The settings last read, even if refused: the fix may be in a folder that only they name. */
  #lastRead: Settings;
  /** The scan of the files that were last loaded. */
  #loaded = '';
  #lastDiagnostics: Diagnostic[] = [];
  #following: Promise<void> | undefined;

  private constructor(settings: Settings, processEnv: NodeJS.ProcessEnv) {
    this.#atStart = this.#inForce = this.#lastRead = settings;
    this.#processEnv = processEnv;
  }

  /** Call before the bot starts, so that an edit made while it does is not missed. */
  static async from(settings: Settings, processEnv: NodeJS.ProcessEnv): Promise<Reloader> {
    const reloader = new Reloader(settings, processEnv);
    const files = await reloader.#scan();
    try {
      // The settings were read before that scan, and an edit in between is still to be loaded.
      const { diagnostics, ...now } = reloader.#read();
      reloader.#lastDiagnostics = diagnostics;
      if (isDeepStrictEqual(now, settings)) reloader.#loaded = files;
    } catch {
      // The first reload reports the error.
    }
    return reloader;
  }

  follow(bot: Reloadable, report: (reloaded: Reloaded) => void): void {
    this.#following = this.#watch(async () => report(await this.#reload(bot)));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#following;
    this.#scanner.close();
  }

  async #watch(reload: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    let seen = this.#loaded;
    let unsettledPolls = 0;
    while (await delay(POLL_MS, true, { signal }).catch(() => false)) {
      if (seen === this.#loaded && !this.#scanner.isDue) continue;
      const previous = seen;
      seen = await this.#scan();
      if (seen === this.#loaded) continue;
      if (seen !== previous && ++unsettledPolls < MOST_UNSETTLED_POLLS) continue;
      this.#loaded = seen;
      unsettledPolls = 0;
      await reload().catch((error: unknown) => {
        if (!(error instanceof StateUnavailable)) throw error;
        // The edit may take a role away, so the reload is retried until the state can record it.
        this.#loaded = '';
      });
    }
  }

  #scan(): Promise<string> {
    const paths = [this.#inForce, this.#lastRead].flatMap(({ config, env }) =>
      watchedPaths(config, env),
    );
    return this.#scanner.scan([...new Set(paths)]);
  }

  #read(): Settings & { diagnostics: Diagnostic[] } {
    const { file } = this.#atStart.config;
    const env = readEnvironment(dirname(file), this.#processEnv);
    return { env, ...loadConfig(file, env) };
  }

  async #reload(bot: Reloadable): Promise<Reloaded> {
    const { file } = this.#atStart.config;
    const before = bot.app.catalog;
    const found = new Findings();
    const note = (diagnostics: Diagnostic[]): void => diagnostics.forEach((one) => found.add(one));
    try {
      const { diagnostics, ...settings } = this.#read();
      note(diagnostics);
      this.#lastRead = settings;
      await bot.reload(this.#lastRead);
      this.#inForce = this.#lastRead;
    } catch (error) {
      note(diagnosticsOf(error, file));
      // A bad config does not hold up edits to skills and policies.
      await bot.reload(this.#inForce).catch((again: unknown) => note(diagnosticsOf(again, file)));
    }
    await bot.app.brokenFiles.reportConfigErrors(found.list());
    note(bot.app.catalog.diagnostics);
    const known = [...this.#lastDiagnostics, ...before.diagnostics];
    const diagnostics = (this.#lastDiagnostics = found.list());
    return {
      ...compare(before, bot.app.catalog),
      needsRestart: editsNeedingRestart(this.#atStart, this.#inForce),
      diagnostics,
      worthTelling: diagnostics.filter((one) => isError(one) || !isAmong(known, one)),
    };
  }
}

/** Ignores the diagnostic's line, which an edit elsewhere in the file moves. */
function isAmong(known: Diagnostic[], { file, message }: Diagnostic): boolean {
  return known.some((one) => one.file === file && one.message === message);
}

function diagnosticsOf(error: unknown, file: string): Diagnostic[] {
  if (error instanceof StateUnavailable) throw error;
  if (error instanceof DiagnosticsError) return error.diagnostics;
  return errorAtLine(file, 1, explain(toRunError(error))).diagnostics;
}

function compare(before: Catalog, after: Catalog): Pick<Reloaded, 'added' | 'changed' | 'removed'> {
  const [old, now] = [hashes(before), hashes(after)];
  return {
    added: [...now.keys()].filter((name) => !old.has(name)),
    changed: [...now.keys()].filter((name) => old.has(name) && old.get(name) !== now.get(name)),
    removed: [...old.keys()].filter((name) => !now.has(name)),
  };
}

function hashes({ skills }: Catalog): Map<string, string> {
  return new Map(skills.map(({ name, hash }) => [name, hash]));
}

function editsNeedingRestart(atStart: Settings, now: Settings): string[] {
  const variables = Object.keys({ ...atStart.env, ...now.env }).filter(
    (name) => READ_AT_START.test(name) && atStart.env[name] !== now.env[name],
  );
  return atStart.config.state === now.config.state ? variables : ['state', ...variables];
}
