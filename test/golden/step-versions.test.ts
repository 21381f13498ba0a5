// A promotion is stored with its step's version hash, so a hash that changes demotes the step.
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { root } from '../support/cli.js';
import { cli } from '../support/project.js';
import { expectGolden, fixture } from './golden.js';
import { stepVersions } from './internals.js';
import { copyOfShipped, fixtureProject, skipSyntax } from './projects.js';

test.each([
  ['shipped', copyOfShipped, 'admin@example.com'],
  ['every-key', () => fixtureProject('every-key'), 'UADMIN1'],
])('the steps of the %s skills keep their versions', async (name, make, admin) => {
  const app = await make().open(skipSyntax);
  const versions = Object.fromEntries(
    app.catalog.skills.map((skill) => [skill.name, stepVersions(skill)]),
  );
  expectGolden(`step-versions/${name}`, versions);

  // The report has only the steps that ask a person. It shows that promotions use these same hashes.
  const report = await app.autonomy.report(cli(admin));
  expect(report).not.toEqual([]);
  for (const { skill, step, hash } of report) expect(hash).toBe(versions[skill][step]);
});

test('every-key uses each action, and each key that the published schema gives it', () => {
  const skill = load(readFileSync(fixture('every-key/skills/every-key/skill.yaml'), 'utf8'));
  const steps = [...skill.steps, ...skill.finally].flatMap((stage) => stage.parallel ?? stage);
  const { definitions } = JSON.parse(readFileSync(`${root}schemas/skill.json`, 'utf8'));
  const kinds = definitions.step.allOf.filter(({ then }) => then.additionalProperties === false);
  const actions = kinds.map((kind) => kind.if.properties.action.const);
  expect(actions).toContain('run_agent');
  expect(actions.filter((name) => !steps.some(({ action }) => action === name))).toEqual([]);

  const keys = [definitions.step, ...kinds.map(({ then }) => then)].flatMap(({ properties }) =>
    Object.keys(properties),
  );
  expect(keys.filter((key) => !steps.some((step) => key in step))).toEqual([]);
});
