import { Type, type TOptional, type TString } from 'typebox';
import type { DatabaseConfig } from '../../../catalog/config.js';
import { invalidInput, SkillrailError } from '../../../core/errors.js';
import { dialectOf, type SqlDialect } from '../../../core/sql.js';
import { didYouMean, listOf } from '../../../core/wording.js';
import type { Driver } from './driver.js';
import { ServerDriver } from './server.js';
import { SqliteDriver } from './sqlite.js';

/** One entry of the config's `databases`. Nothing is loaded or opened before its first use. */
export class Database {
  readonly name: string;
  readonly config: DatabaseConfig;
  /** Undefined if the whole URL is an unset variable. */
  readonly dialect: SqlDialect | undefined;
  #driver: Promise<Driver> | undefined;

  constructor(name: string, config: DatabaseConfig) {
    this.name = name;
    this.config = config;
    this.dialect = dialectOf(config.url);
  }

  get isConfigured(): boolean {
    return this.config.missing.length === 0;
  }

  async open(): Promise<{ driver: Driver; dialect: SqlDialect }> {
    const { name, dialect, config } = this;
    if (!this.isConfigured) {
      throw new SkillrailError('not_configured', `The database "${name}" is not configured.`, {
        fix: `Set ${listOf(config.missing)} in the environment or in .env.`,
      });
    }
    if (!dialect || (dialect !== 'sqlite' && !isServerUrl(config.url))) {
      throw new SkillrailError('not_configured', `databases.${name}.url is not a database URL.`, {
        fix: 'Write sqlite:PATH, or postgres:// or mysql:// and USER:PASSWORD@HOST/NAME. Percent-encode any / ? or # in the password.',
      });
    }
    this.#driver ??= loadDriver(dialect, name, config);
    return { driver: await this.#driver, dialect };
  }

  async close(): Promise<void> {
    await (await this.#driver)?.close();
  }
}

export class Databases {
  readonly #all: Database[];

  constructor(configs: Record<string, DatabaseConfig>) {
    this.#all = Object.entries(configs).map(([name, config]) => new Database(name, config));
  }

  get defaultName(): string | undefined {
    return this.#all.find(({ config }) => config.default)?.name;
  }

  get(name = this.defaultName): Database {
    const database = this.#all.find((known) => known.name === name);
    if (database) return database;
    const names = this.#all.map((known) => known.name);
    if (names.length === 0) {
      throw new SkillrailError('not_configured', 'No database is configured.', {
        fix: 'Add one under "databases" in the config.',
      });
    }
    if (name === undefined) {
      throw invalidInput(
        'No database is named, and none is the default.',
        `Set "database" to ${listOf(names, 'or')}, or mark one "default: true" in the config.`,
      );
    }
    throw new SkillrailError('not_found', `There is no database named "${name}".`, {
      fix: didYouMean(name, names) ?? `The config has ${listOf(names)}.`,
    });
  }

  getWritable(name: string): Database {
    const database = this.get(name);
    if (database.config.writable) return database;
    throw new SkillrailError('denied', `The database "${name}" is read-only.`, {
      fix: `Name a writable one, or set databases.${name}.writable to true in the config.`,
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((database) => database.close()));
  }
}

/** The `database` argument of a read tool. */
export function databaseArgument({ defaultName }: Databases): TOptional<TString> {
  return Type.Optional(
    Type.String({
      description: 'A name under "databases" in the config.',
      ...(defaultName && { default: defaultName }),
    }),
  );
}

/** Rejects an `@` after the host: it means a misparsed password, which errors would then leak. */
function isServerUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { pathname, search, hash } = new URL(text);
  return !(pathname + search + hash).includes('@');
}

async function loadDriver(
  dialect: SqlDialect,
  name: string,
  config: DatabaseConfig,
): Promise<Driver> {
  const { url, sample, timezone } = config;
  switch (dialect) {
    case 'sqlite':
      return new SqliteDriver({ name, sample, timezone, path: url.slice('sqlite:'.length) });
    case 'postgres':
      return new ServerDriver((await import('./postgres.js')).postgres, name, config);
    case 'mysql':
      return new ServerDriver((await import('./mysql.js')).mysql, name, config);
  }
}
