import { cpSync, readdirSync } from 'node:fs';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { fixture } from './golden.js';

export const shippedSkills = readdirSync(`${root}skills`).filter((name) => !name.startsWith('_'));

/** Other tests check the syntax of code and SQL, which takes a child process. */
export const skipSyntax = { checkSyntax: async () => undefined };

export function copyOfShipped(options = {}) {
  const project = makeProject(options);
  for (const name of ['skillrail.yml', 'skills', 'policies'])
    cpSync(root + name, project.path(name), { recursive: true });
  return project;
}

/** `fixtures/project`, with its database. */
export function ownProject(options = {}) {
  const sql = `CREATE TABLE log (note TEXT);
    CREATE TABLE orders (item TEXT, region TEXT, units INTEGER);
    INSERT INTO orders VALUES ('kettle', 'asia', 3), ('lamp', 'asia', 4), ('desk', 'europe', 9);`;
  const project = makeProject({ sql, ...options });
  cpSync(fixture('project'), project.folder, { recursive: true });
  return project;
}
