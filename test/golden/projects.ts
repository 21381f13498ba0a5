import { cpSync, readdirSync } from 'node:fs';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { fixture } from './golden.js';

export const shippedSkills = readdirSync(`${root}skills`).filter((name) => !name.startsWith('_'));

/** Other tests check the syntax of code and SQL, which takes a child process. */
export const skipSyntax = { checkSyntax: async () => undefined };

/** The repository's config and policies, with these of its skills. Each skill takes time to compile. */
export function copyOfShipped(skills = shippedSkills) {
  const project = makeProject();
  const folders = [...skills, '_agents', '_contracts', '_docs'].map((name) => `skills/${name}`);
  for (const name of ['skillrail.yml', 'policies', ...folders])
    cpSync(root + name, project.path(name), { recursive: true });
  return project;
}

export const DATABASE = `CREATE TABLE log (note TEXT); CREATE TABLE refunds (amount INTEGER);
  CREATE TABLE orders (item TEXT, region TEXT, units INTEGER);
  INSERT INTO orders VALUES ('kettle', 'asia', 3), ('lamp', 'asia', 4), ('desk', 'europe', 9);`;

/** A model's answer with two figures that are in the orders, and one that is not. */
export const SUMMARY = 'We sold 3 kettles and 4 lamps, for $980.';

/** A folder of `fixtures/`, with its database. */
export function fixtureProject(name, options = {}) {
  const project = makeProject({ sql: DATABASE, ...options });
  cpSync(fixture(name), project.folder, { recursive: true });
  return project;
}
