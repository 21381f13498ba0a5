import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { Reloader } from '../../src/app/reload.js';
import { watchedPaths } from '../../src/catalog/files/watch.js';
import { readEnvironment } from '../../src/catalog/index.js';
import { buildManifest } from '../../src/slack/index.js';
import { alertPost, IN_ALERTS, REPORT } from '../slack/on-call.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { allow, rule, spyTool } from '../support/fakes.js';
import { makeProject, onCleanup, roles } from '../support/project.js';

const says = (template) => ({
  steps: [{ id: 'say', action: 'render', template, outputs: ['text'] }],
});
const calls = (...tools) => ({ steps: tools.map((action, at) => ({ id: `s${at}`, action })) });

/** `edit` changes files, and gives the report of the reload that follows. */
async function follow(project, bot) {
  const env = readEnvironment(project.folder, {});
  const reloader = await Reloader.from({ config: bot.app.config, env }, {});
  const reports = [];
  reloader.follow(bot, (report) => reports.push(report));
  onCleanup(() => reloader.stop());
  return async (change) => {
    reports.length = 0;
    change();
    const report = await eventually(() => reports[0]);
    const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
    return { ...report, errors: errors.map(({ message }) => message) };
  };
}

async function watched(options, tools = []) {
  const project = makeProject(options);
  const env = readEnvironment(project.folder, {});
  const opened = await project.open({ tools, env });
  const { app } = opened;
  const edit = await follow(project, { app, reload: (settings) => app.reload(settings) });
  const text = async (skill) => (await opened.run(skill)).outputs.text;
  return { ...opened, project, edit, text };
}

test('skills are added, changed and removed, and a waiting run keeps its version', async () => {
  const save = spyTool('save', { effect: 'write' });
  const guarded = (value) => ({
    steps: [{ id: 'a', action: 'save', value, approval: { approver_role: 'admin' } }],
  });
  const { project, edit, text, run, answer } = await watched(
    { skills: { guarded: guarded('old'), gone: says('Bye') } },
    [save],
  );
  const waiting = await run('guarded');

  const report = await edit(() => {
    project.writeSkill('guarded', guarded('new'));
    project.write('skills/fresh/text.md', 'One');
    project.writeSkill('fresh', says('text.md'));
    rmSync(project.path('skills/gone'), { recursive: true });
  });
  expect(report).toMatchObject({ added: ['fresh'], changed: ['guarded'], removed: ['gone'] });
  expect(await text('fresh')).toBe('One');
  await expect(run('gone')).rejects.toThrow('There is no skill named "gone"');
  await answer(waiting, 'UADMIN1');
  await answer(await run('guarded'), 'UADMIN1');
  expect(save.calls).toEqual(['old', 'new']);

  await edit(() => project.write('skills/fresh/text.md', 'Two'));
  expect(await text('fresh')).toBe('Two');
});

test('a skill keeps its last good version through any number of bad edits', async () => {
  const { project, edit, text, run, app } = await watched({
    files: {
      'skills/file.yaml': {
        name: 'hello',
        description: 'Hi',
        permissions: ['member'],
        ...says('Good'),
      },
    },
  });
  const bad = ['steps: [', '', 'name: helo\ndescription: Hi\nsteps: [{ id: a, action: nothing }]'];
  for (const yaml of bad) {
    const report = await edit(() => project.write('skills/file.yaml', yaml));
    expect(report).toMatchObject({ added: [], changed: [], removed: [] });
    expect(report.errors).not.toEqual([]);
    expect([await text('hello'), app.catalog.withheld]).toEqual(['Good', []]);
  }

  await edit(() => project.writeSkill('never-good', 'steps: ['));
  await expect(run('never-good')).rejects.toThrow('withheld');
});

test('a second skill of the same name does not take the first out of service', async () => {
  const { project, edit, text } = await watched({ skills: { hello: says('First') } });
  const report = await edit(() => project.writeSkill('copy', { ...says('Second'), name: 'hello' }));
  expect(report.errors[0]).toContain('Duplicate skill name');
  expect(await text('hello')).toBe('First');
});

test('policies apply at once and are audited; broken or vanished ones leave the last good set', async () => {
  const { project, edit, run } = await watched(
    { skills: { look: calls('peek') }, policies: [allow('peek')] },
    [spyTool('peek')],
  );
  const recorded = () =>
    project.query(
      `SELECT 1 FROM events WHERE data LIKE '%"part":"policies"%'`,
      'data/skillrail.db',
    );
  expect((await run('look')).status).toBe('completed');

  await edit(() => project.writePolicies([rule('closed', 'peek', 'DENY')]));
  expect([(await run('look')).status, recorded().length]).toEqual(['denied', 2]);

  for (const [change, cause] of [
    [() => project.writePolicies([rule('closed', 'peak', 'DENY')]), 'peak'],
    [() => project.writePolicies(''), 'empty'],
    [() => rmSync(project.path('policies'), { recursive: true }), 'Every policy is gone'],
  ]) {
    expect((await edit(change)).errors.join()).toContain(cause);
    expect([(await run('look')).status, recorded().length]).toEqual(['denied', 2]);
  }
});

test('a bad config leaves the old one in force, and holds up no skill', async () => {
  const { project, edit, text, run } = await watched({ skills: { hello: says('One') } });
  const report = await edit(() => {
    project.writeConfig({ roles: { member: ['UOTHER'] }, timezone: 'Mars/Olympus' });
    project.writeSkill('hello', says('Two'));
  });
  expect(report.errors.join()).toContain('not a time zone');
  expect(await text('hello')).toBe('Two');

  await edit(() => project.writeConfig({ roles: { member: ['UOTHER'] } }));
  await expect(run('hello')).rejects.toThrow('holds no role');
});

test('a config is refused if it would leave a policy naming no tool', async () => {
  const tool = {
    description: 'Pay',
    effect: 'read',
    method: 'GET',
    url: '${PAY_URL}',
    path: '/pay',
  };
  const { project, edit, app } = await watched({
    config: { tools: { pay: tool } },
    policies: [rule('closed', 'pay', 'DENY')],
  });
  const report = await edit(() => project.writeConfig({ tools: { pay_out: tool } }));
  expect(report.errors.join()).toContain('"pay"');
  expect(app.config.customTools.http.map(({ name }) => name)).toEqual(['pay']);
  expect(report.errors.join()).toContain('This edit was not applied');

  await edit(() => project.writeConfig({ tools: {} }));
  expect(app.config.customTools.http).toEqual([]);
  expect(app.catalog.policies).toMatchObject([{ name: 'closed' }]);
});

test('a step under way finishes once, and its run goes on under the new config', async () => {
  let release;
  const slow = spyTool('slow', {
    effect: 'write',
    answer: () => new Promise((resolve) => (release = () => resolve({ value: 1 }))),
  });
  const next = spyTool('next');
  const { project, edit, start, settle } = await watched(
    { skills: { two: calls('slow', 'next') }, policies: [allow('slow')] },
    [slow, next],
  );
  const ending = settle(await start('two'));
  await eventually(() => release);
  await edit(() => project.writeConfig({ roles: { ...roles, member: [] } }));
  release();

  expect((await ending).status).toBe('denied');
  expect([slow.calls.length, next.calls.length]).toEqual([1, 0]);
});

test('a changed .env is read, both secrets stay hidden, and what needs a restart is named', async () => {
  const [old, fresh] = ['first-of-two-values', 'second-of-two-values'];
  const { project, edit, text, app } = await watched(
    {
      config: { http: { webhook_token: '${HOOK}' } },
      files: { '.env': `HOOK=${old}\nPORT=1` },
      skills: { leak: { steps: [{ id: 'a', action: 'tell', outputs: ['text'] }] } },
    },
    [spyTool('tell', { answer: () => ({ value: `${old} ${fresh}` }) })],
  );
  const { state } = app.config;

  const report = await edit(() => {
    project.write('.env', `HOOK=${fresh}\nPORT=2`);
    project.writeConfig({ state: 'other.db' });
  });
  expect(report.needsRestart).toEqual(['state', 'PORT']);
  expect(app.config).toMatchObject({ state, http: { webhookToken: fresh } });
  expect(await text('leak')).not.toMatch(/values/);
});

test("a secret's file is watched, and a file that the config does not use is not", async () => {
  const project = makeProject({
    config: { http: { webhook_token: '${HOOK}' } },
    files: { hook: 'first-of-two-values', log: '' },
  });
  project.write('.env', `HOOK_FILE=${project.path('hook')}\nLOG_FILE=${project.path('log')}`);
  const env = readEnvironment(project.folder, {});
  const { app } = await project.open({ env });
  const edit = await follow(project, { app, reload: (settings) => app.reload(settings) });

  await edit(() => project.write('hook', 'second-of-two-values'));
  expect(app.config.http.webhookToken).toBe('second-of-two-values');
  expect(watchedPaths(app.config, env)).not.toContain(project.path('log'));
});

test('a swapped link is noticed, as when Kubernetes updates a ConfigMap', async () => {
  const skill = (text) => ({
    name: 'hello',
    description: 'Hi',
    permissions: ['member'],
    ...says(text),
  });
  const { project, edit, text } = await watched({
    files: { 'skills/..1/hello.yaml': skill('One'), 'skills/..2/hello.yaml': skill('Two') },
  });
  await edit(() => {
    symlinkSync('..1', project.path('skills/..data'));
    symlinkSync('..data/hello.yaml', project.path('skills/hello.yaml'));
  });
  expect(await text('hello')).toBe('One');
  await edit(() => {
    symlinkSync('..2', project.path('skills/..next'));
    renameSync(project.path('skills/..next'), project.path('skills/..data'));
  });
  expect(await text('hello')).toBe('Two');
});

test('a running bot takes up a new alert channel, schedule and webhook, and goes on delivering', async () => {
  const workspace = await startWorkspace({ skills: { hello: REPORT } });
  const { project, slack, member, clock, bot, ended } = workspace;
  const edit = await follow(project, bot());
  const token = 'a-token-for-this-test';
  const hook = () =>
    fetch(`${bot().url}/webhooks/grafana`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: '{',
    });
  const ran = async (skill) => (await bot().app.runs.list({ skill, limit: 1 })).length > 0;
  expect((await hook()).status).toBe(404);

  await edit(() => {
    project.writeSkill('respond', `name: respond\ndescription: R\n${IN_ALERTS}\n${REPORT}`);
    project.writeSkill('minutely', {
      ...says('Tick'),
      trigger: { type: 'schedule', cron: '* * * * *' },
    });
    project.writeConfig({ http: { webhook_token: token } });
  });
  expect((await hook()).status).toBe(400);
  await member.command('/hello');
  expect((await ended(member)).text).toContain('Looked into it');

  slack.install(
    buildManifest(bot().app.catalog.skills, { emails: false, userGroups: false }).manifest,
  );
  slack.postAsBot('alerts', alertPost('DiskFull'));
  await eventually(() => ran('respond'));
  expect(workspace.callsTo('users.conversations')).not.toEqual([]);
  clock.jump(60_000);
  await eventually(() => ran('minutely'));
});
