import type { Config } from '../../catalog/index.js';
import type { Limits } from '../../core/limits.js';
import { notContacted, ok, warning, type Diagnosis, type Probe } from '../../core/probe.js';
import { count } from '../../core/wording.js';
import { Database } from './drivers/databases.js';
import { productNames } from './errors.js';
import { listings } from './tools/schema.js';

/** Counts each database's tables, on a read-only connection. */
export function databaseProbes({ databases, limits }: Config): Probe[] {
  return Object.entries(databases).map(([name, config]) => ({
    subject: `databases.${name}`,
    async run(signal) {
      if (config.missing.length > 0) return notContacted(config.missing);
      const database = new Database(name, config);
      return countTables(database, limits, signal).finally(() => database.close());
    },
  }));
}

async function countTables(
  database: Database,
  limits: Limits,
  signal: AbortSignal,
): Promise<Diagnosis> {
  const { driver, dialect } = await database.open();
  const text = `SELECT COUNT(DISTINCT relation) AS total FROM (${listings[dialect]}) AS listed`;
  const { rows } = await driver.read({ text, parameters: [] }, limits, signal);
  const tables = Number(rows[0]?.total);
  const product = productNames[dialect];
  if (tables === 0) {
    return warning(
      `${product} shows no table.`,
      `Check that databases.${database.name}.url names the right database, and what its user may read.`,
    );
  }
  const { sample, writable } = database.config;
  const shown = `${product} shows ${count(tables, 'table')}${sample ? ' of sample data' : ''}.`;
  return ok(writable ? `${shown} Writing was not tried.` : shown);
}
