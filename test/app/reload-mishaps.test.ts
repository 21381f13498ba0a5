import { renameSync } from 'node:fs';
import { Reloader } from '../../src/app/reload.js';
import { readEnvironment } from '../../src/catalog/index.js';
import { eventually } from '../support/cli.js';
import { allow, spyTool } from '../support/fakes.js';
import { makeProject, onCleanup } from '../support/project.js';

const says = (template, name = 'hello') => ({
  name,
  description: 'Hi',
  permissions: ['member'],
  steps: [{ id: 'say', action: 'render', template, outputs: ['text'] }],
});

/** `atStart` happens after the config was read, and before the files are first looked at. */
async function start(options, atStart = (_project) => {}) {
  const project = makeProject(options);
  const env = readEnvironment(project.folder, {});
  const { app, run } = await project.open({ env });
  atStart(project);
  const reloader = await Reloader.from({ config: app.config, env }, {});
  const reports = [];
  reloader.follow({ app, reload: (settings) => app.reload(settings) }, (it) => reports.push(it));
  onCleanup(() => reloader.stop());
  return { project, run, reloaded: () => eventually(() => reports.shift()) };
}

test('the skills of a folder that goes missing serve on, and no pack takes their place', async () => {
  const { project, run, reloaded } = await start({
    config: { skills: ['./own', { pack: './pack' }] },
    files: {
      'own/hello.yaml': says('Own'),
      'pack/hello.yaml': says('Packed'),
      'pack/extra.yaml': says('Extra', 'extra'),
    },
  });
  const texts = async () => [(await run('hello')).outputs.text, (await run('extra')).outputs.text];
  for (const folder of ['own', 'pack']) {
    renameSync(project.path(folder), project.path(`${folder}-away`));
    const { changed, removed, diagnostics } = await reloaded();
    expect([changed, removed]).toEqual([[], []]);
    expect(diagnostics).toContainEqual(expect.objectContaining({ file: project.path(folder) }));
    expect(await texts()).toEqual(['Own', 'Extra']);
  }

  project.writeConfig({ skills: [] });
  expect((await reloaded()).removed.toSorted()).toEqual(['extra', 'hello']);
});

test('a role that is taken away while the bot starts is not kept', async () => {
  const { run, reloaded } = await start({ skills: { hello: says('Hi') } }, (project) =>
    project.writeConfig({ roles: { member: ['UOTHER'] } }),
  );
  await reloaded();
  await expect(run('hello')).rejects.toThrow('holds no role');
});

test('a variable that an edit loses is warned of once, and one that was never set not again', async () => {
  const { project, reloaded } = await start({
    config: { http: { webhook_token: '${HOOK}', metrics_token: '${NEVER_SET}' } },
    files: { '.env': 'HOOK=a-token-for-this-test' },
  });
  project.write('.env', 'HOOOK=a-token-for-this-test');
  expect((await reloaded()).worthTelling).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('HOOK is not set') },
  ]);
  project.writeSkill('hello', says('Hi'));
  expect((await reloaded()).worthTelling).toEqual([]);
});

test('a run whose database is renamed under it fails at that step, and cleans up', async () => {
  const look = { action: 'database_query', database: 'shop', query: 'SELECT 1' };
  const project = makeProject({
    sql: 'CREATE TABLE t (n)',
    policies: [allow('access')],
    skills: {
      borrow: {
        steps: [
          { id: 'grant', action: 'access', value: 'grant' },
          { id: 'look', ...look, approval: { approver_role: 'admin' } },
        ],
        finally: [{ id: 'revoke', action: 'access', value: 'revoke' }],
      },
    },
  });
  const access = spyTool('access', { effect: 'write' });
  const { app, run, answer } = await project.open({ tools: [access] });
  const waiting = await run('borrow');

  project.writeConfig({ databases: { store: { url: 'sqlite:./shop.db' } } });
  await app.reload({ config: project.loadConfig(), env: {} });
  const { status, error } = await answer(waiting, 'UADMIN1');
  expect([status, access.calls]).toEqual(['failed', ['grant', 'revoke']]);
  expect(error.message).toContain('no database "shop"');
});
