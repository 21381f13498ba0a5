import { cpSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { writeSampleData } from '../../src/authoring/playground/sample-data.js';
import { zonedDate } from '../../src/core/time.js';
import { root } from './cli.js';
import { makeProject } from './project.js';

/** The repository's own config, skills and policies, with fresh sample data, in a temporary folder. */
export function shippedProject(changes = {}) {
  const config = { ...load(readFileSync(`${root}skillrail.yml`, 'utf8')), ...changes };
  const project = makeProject({ config });
  for (const folder of ['skills', 'policies'])
    cpSync(`${root}${folder}`, project.path(folder), { recursive: true });
  writeSampleData(project.path('data/sample.db'), zonedDate(Date.now(), config.timezone));
  return project;
}

/** What a report should say of a week, by a query that shares nothing with the skill's. */
export function weekInSampleData(project, weeksAgo) {
  const within = `(SELECT julianday(max(date)) FROM sales) - julianday(date) BETWEEN ${weeksAgo * 7 + 1} AND ${weeksAgo * 7 + 7}`;
  const ask = (statement) => project.query(statement, 'data/sample.db');
  const [{ total, orders }] = ask(
    `SELECT sum(amount) AS total, count(*) AS orders FROM sales WHERE ${within}`,
  );
  const top = ask(
    `SELECT product_name FROM sales WHERE ${within} GROUP BY 1 ORDER BY sum(amount) DESC LIMIT 5`,
  );
  return {
    total: total.toLocaleString('en-US', { style: 'currency', currency: 'USD' }),
    orders,
    top: top.map((row) => row.product_name),
  };
}
