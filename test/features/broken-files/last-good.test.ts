import { readFileSync, renameSync, rmSync } from 'node:fs';
import { createApp } from '../../../src/app/app.js';
import { allow, rule } from '../../support/fakes.js';
import { cli, makeProject, onCleanup } from '../../support/project.js';
import { format2 } from '../../support/released-states.js';
import { webhook } from '../alerts/setup.js';

const FILE = 'skills/paging.yaml';
const PAGE = `name: page
description: Page someone
permissions: [member]
trigger: { type: webhook, cooldown: 0 }
steps:
  - { id: say, action: render, template: page.md, outputs: [text] }
`;
const files = { [FILE]: PAGE, 'skills/page.md': 'Paged' };

/** Starts the bot's app on the project as it is now, and stops it after `work`. */
async function started(project, work = (_app): unknown => undefined, ports = {}) {
  const app = await createApp(project.loadConfig(), ports);
  let closing;
  onCleanup(() => (closing ??= app.close()));
  const result = await work(app);
  await (closing ??= app.close());
  return result;
}

async function answerToAlert(app) {
  await app.alerts.receiveWebhook(webhook({ alertname: app.ports.ids.next() }));
  await app.loops.run('alerts', 'schedules');
  const [run] = await app.runs.list({ limit: 1 });
  if (run?.status !== 'queued') return undefined;
  await app.worker.settle(run.id);
  return (await app.runs.outputs(run.id)).text;
}

test.each([
  ['a misspelt key', { [FILE]: PAGE.replace('steps', 'stpes') }],
  ['a misspelt trigger', { [FILE]: PAGE.replace('trigger', 'triger') }],
  ['a misspelt "name"', { [FILE]: PAGE.replace('name', 'title') }],
  ['YAML that does not parse', { [FILE]: '{[' }],
  ['an empty file', { [FILE]: '' }],
  ['a broken template', { 'skills/page.md': '{{#if' }],
])('after %s, the last good version serves through two restarts', async (_what, edits) => {
  const project = makeProject({ files });
  await started(project);
  for (const [name, text] of Object.entries(edits)) project.write(name, text);
  expect(await started(project, answerToAlert)).toBe('Paged');
  expect(await started(project, answerToAlert)).toBe('Paged');
});

test('it serves when the agent that it uses is what broke', async () => {
  const agent = { name: 'scout', description: 'Looks', instructions: 'Look.', tools: [] };
  const steps = [{ id: 'look', action: 'run_agent', agent: 'scout', prompt: 'Look around' }];
  const project = makeProject({
    files: { 'skills/_agents/scout.yaml': agent },
    skills: { dig: { steps } },
  });
  const standing = ({ catalog: { skills, diagnostics } }) => ({
    skills: skills.map(({ name }) => name),
    errors: diagnostics.filter(({ severity }) => severity === 'error').map(({ file }) => file),
  });
  expect(await started(project, standing)).toEqual({ skills: ['dig'], errors: [] });
  project.write('skills/_agents/scout.yaml', 'name: [');
  expect(await started(project, standing)).toEqual({
    skills: ['dig'],
    errors: expect.arrayContaining([project.path('skills/_agents/scout.yaml')]),
  });
});

test('the version of the last reload is kept, also when its file is moved as it breaks', async () => {
  const project = makeProject({ files });
  await started(project, (app) => {
    project.write('skills/page.md', 'Paged anew');
    return app.reload({ config: app.config, env: {} });
  });
  rmSync(project.path(FILE));
  project.write('skills/moved.yaml', `${PAGE}  - [`);
  expect(await started(project, answerToAlert)).toBe('Paged anew');
});

test('it serves while its folder cannot be read', async () => {
  const project = makeProject({ files, config: { skills: ['./skills'] } });
  const config = project.loadConfig();
  await started(project);
  renameSync(project.path('skills'), project.path('away'));
  expect(await started({ loadConfig: () => config }, answerToAlert)).toBe('Paged');
});

test('a deleted skill stays gone, also when a broken file takes its name later', async () => {
  const project = makeProject({ files });
  expect(await started(project, answerToAlert)).toBe('Paged');
  rmSync(project.path(FILE));
  expect(await started(project, answerToAlert)).toBeUndefined();
  project.write(FILE, PAGE.replace('steps', 'stpes'));
  expect(await started(project, answerToAlert)).toBeUndefined();
  expect(await started(project, answerToAlert)).toBeUndefined();
});

test('right after an upgrade from format 2, what the last run pinned serves', async () => {
  const project = format2.copy();
  const good = readFileSync(project.path('skills/refund.yaml'), 'utf8');
  project.write('skills/refund.yaml', good.replace('steps', 'stpes'));
  rmSync(project.path('skills/report.yaml'));
  const ports = { env: format2.env, clock: project.clock };
  const open = (app) => app.skills.open('refund', cli('UMEMBER'));
  expect((await started(project, open, ports)).source.yaml).toBe(good);
  const names = (app) => app.skills.all().map(({ name }) => name);
  expect(await started(project, names, ports)).toEqual(['refund', 'stock']);
});

test("an old version does not keep the scripts that its pack's leave was taken for", async () => {
  const steps = [{ id: 'look', action: 'run_script', script: 'look.sh', effect: 'read' }];
  const project = makeProject({
    config: { skills: [{ pack: 'ops', scripts: true }] },
    files: {
      'node_modules/ops/skills/probe/skill.yaml': { name: 'probe', steps },
      'node_modules/ops/skills/probe/look.sh': 'echo 1',
    },
  });
  const withheld = (app) => app.catalog.withheld;
  expect(await started(project, withheld)).toEqual([]);
  project.writeConfig({ skills: ['ops'] });
  expect(await started(project, withheld)).toEqual(['probe']);
});

test('a broken policy still keeps the bot from starting, whatever was in force', async () => {
  const project = makeProject({ files, policies: [allow('csv_export')] });
  await started(project);
  project.writePolicies([rule('closed', 'csv_export', 'DENNY')]);
  await expect(started(project)).rejects.toThrow('policies.yaml');
});
