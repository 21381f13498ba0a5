import { runTests } from '../../src/authoring/skill-tests/index.js';
import { makeProject } from '../support/project.js';

export const member = { roles: ['member'] };

/** The failures of each case, as one text a case. An empty one has passed. */
export async function failuresOf(project) {
  const { tests, diagnostics } = await runTests(project.loadConfig(), []);
  expect(diagnostics).toEqual([]);
  return tests.map(({ failures }) => failures.join('\n'));
}

/** Runs cases against one skill. Unless it says otherwise, a case is a member's, and completes. */
export function testSkill(skill, cases, { schema, ...options } = {}) {
  const tests = cases.map((one, index) => ({
    name: `case ${index}`,
    user: member,
    ...one,
    expect: { status: 'completed', ...one.expect },
  }));
  const project = makeProject({
    config: { databases: { shop: { url: 'sqlite:./shop.db' } } },
    ...options,
    skills: { demo: skill },
  });
  project.write('skills/demo/tests.yaml', { ...(schema && { schema }), tests });
  return failuresOf(project);
}

export const says = (text) => expect.stringContaining(text);

/** An open app indexes its log every second, which would change the state between two reads. */
export const catchUpIndexes = ({ app }) => app.store.context.indexes.caughtUp();

/** Every row of the project's real state. */
export function contentsOfState(project) {
  const ask = (statement) =>
    project.query(statement, project.loadConfig().state.slice(project.folder.length));
  const tables = ask("SELECT name FROM sqlite_master WHERE type = 'table'");
  return JSON.stringify(tables.map(({ name }) => ask(`SELECT * FROM ${name}`)));
}
