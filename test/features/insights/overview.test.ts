import { rmSync } from 'node:fs';
import { OPERATOR } from '../../../src/core/people.js';
import { format1 } from '../../support/released-states.js';
import { admin, DAY, makeHistory, makeTeam } from './history.js';

const unusedIn = async (app, days = 30) =>
  (await app.insights.unused(days, OPERATOR)).map(({ skill, idleDays }) => `${skill} ${idleDays}`);

test("the overview has today's spend, and the steps that failed in the last week", async () => {
  const { app, clock } = await makeHistory();
  // A dry run's failure and rejected, cancelled or expired steps do not count as failures.
  expect(await app.insights.overview(admin)).toEqual({
    spend: { day: '2025-03-04', spent: 320_000, budget: 200_000_000 },
    failingSteps: [
      { skill: 'plain', step: 'work', count: 2 },
      { skill: 'greedy', step: 'draft', count: 1 },
      { skill: 'write', step: 'draft', count: 1 },
    ],
    unusedSkills: [],
  });

  clock.jump(5 * DAY);
  const { spend, failingSteps } = await app.insights.overview(admin);
  expect([spend.spent, failingSteps.map(({ skill }) => skill)]).toEqual([0, ['plain', 'greedy']]);
  clock.jump(23 * DAY);
  expect((await app.insights.overview(admin)).unusedSkills).toMatchObject([{ skill: 'idle' }]);
});

test('anyone but an admin is refused, and the refusal is audited', async () => {
  const app = await makeTeam().open();
  const member = { id: 'UMEMBER', via: 'api' };
  for (const asking of [
    () => app.insights.overview(member),
    () => app.insights.usage({ by: 'user' }, member),
    () => app.insights.unused(30, member),
  ])
    await expect(asking()).rejects.toMatchObject({ code: 'denied' });
  const { records } = await app.audit.search({ user: 'UMEMBER' }, admin);
  expect(records.map(({ refused }) => refused.action)).toEqual(Array(3).fill('insights'));
});

test('a skill is unused only for as long as it has been there', async () => {
  const { project, clock, open } = makeTeam();
  const say = { steps: [{ id: 'say', action: 'render', template: 'Hello' }] };
  let app = await open();
  await app.run('idle');
  clock.jump(10 * DAY);
  await app.run('write');
  await app.run('plain', { dryRun: true });
  rmSync(project.path('skills/idle'), { recursive: true });
  project.write('skills/greedy/skill.yaml', 'name: greedy\nsteps: 1');
  await expect(open()).rejects.toThrow('greedy');

  clock.jump(25 * DAY);
  for (const name of ['idle', 'greedy', 'fresh']) project.writeSkill(name, say);
  app = await open();
  clock.jump(DAY);
  // A broken skill keeps its age, and a skill that was put back counts as new.
  expect(await unusedIn(app)).toEqual(['gated 36', 'greedy 36', 'plain 36']);
  expect(await unusedIn(app, 26)).toContain('write 26');
  expect(await unusedIn(app, 27)).not.toContain('write 26');
  expect((await unusedIn(app, 1)).slice(-2)).toEqual(['fresh 1', 'idle 1']);
});

test('after an upgrade from format 1, a skill has been there since its first run', async () => {
  const project = format1.copy();
  project.writeSkill('fresh', { steps: [{ id: 'say', action: 'render', template: 'Hello' }] });
  project.clock.jump(40 * DAY);
  const app = await project.open();
  const ran = (await app.runs.list({ limit: 10 })).map(({ skill }) => `${skill.name} 40`);
  expect(ran).toHaveLength(4);
  expect(new Set(await unusedIn(app))).toEqual(new Set(ran));
});
