import { createApp } from '../../src/app/app.js';
import { allow, HOUR, jumpingClock, spyTool, statuses } from '../support/fakes.js';
import { cli, makeProject, onCleanup } from '../support/project.js';

const give = { id: 'give', action: 'access', value: 'grant' };
const use = { id: 'use', action: 'wait', for: '1h' };
const take = { id: 'take', action: 'access', value: 'revoke' };
const model = { provider: 'anthropic', model: 'm', api_key: '${NEVER_SET}' };

const needing = {
  tool: [{ action: 'old' }, 'no action or tool "old"'],
  database: [{ action: 'database_query', database: 'shop', query: 'SELECT 1' }, 'database "shop"'],
  model: [{ action: 'ai_generate', model: 'big', prompt: 'Why?', fallback: 'No' }, 'model "big"'],
  "agent's tool": [
    { action: 'run_agent', agent: 'scout', prompt: 'Why?', fallback: 'No' },
    '"old"',
  ],
};

/** A run that waits, and a bot that has since lost a tool, a database and a model. */
async function waitThenLose(skill) {
  const clock = jumpingClock();
  const [access, old] = [spyTool('access', { effect: 'write' }), spyTool('old')];
  const project = makeProject({
    sql: 'CREATE TABLE t (n)',
    config: { models: { big: model } },
    skills: { job: skill },
    policies: [allow('access')],
    files: {
      'skills/_agents/scout.yaml': { description: 'S', instructions: 'Look.', tools: ['old'] },
    },
  });
  const before = await project.open({ clock, tools: [access, old] });
  const { id } = await before.run('job');
  await before.close();

  project.writeConfig({ databases: {}, models: {} });
  const app = await createApp(project.loadConfig(), { clock, tools: [access] });
  onCleanup(() => app.close());
  const settle = async () => (await app.worker.settle(id), app.runs.view(id));
  clock.jump(HOUR);
  return { app, run: await settle(), settle, access };
}

describe.each(Object.entries(needing))('when the config loses a %s', (_what, [needy, cause]) => {
  const step = { id: 'needy', ...needy };

  test('that a later step needs, the run goes no further, and cleans up', async () => {
    const more = { id: 'more', action: 'access', value: 'more' };
    const { run, access } = await waitThenLose({ steps: [give, use, more, step], finally: [take] });
    expect([run.status, access.calls]).toEqual(['failed', ['grant', 'revoke']]);
    expect(run.error).toMatchObject({ step: 'needy', message: expect.stringContaining(cause) });
    expect(statuses(run)).toMatchObject({ use: 'skipped', more: 'not_reached', needy: 'failed' });
  });

  test('that only a finished step needed, the run completes', async () => {
    const { run, access } = await waitThenLose({ steps: [step, give, use], finally: [take] });
    expect([run.status, access.calls]).toEqual(['completed', ['grant', 'revoke']]);
  });

  test('that one "finally" step needs, the others run', async () => {
    const { run, access } = await waitThenLose({ steps: [give, use], finally: [step, take] });
    expect(statuses(run)).toMatchObject({ needy: 'failed', take: 'done' });
    expect(access.calls).toEqual(['grant', 'revoke']);
  });
});

test('a lost tool that only a constraint or a skipped step names stops nothing', async () => {
  const { run } = await waitThenLose({
    constraints: { allowed_tools: ['access', 'old'] },
    steps: [give, use, { id: 'never', action: 'old', if: 'false' }],
  });
  expect(run.status).toBe('completed');
});

test('a "finally" step whose own tool is lost is owed', async () => {
  const { app, run, settle } = await waitThenLose({
    steps: [give, use],
    finally: [{ id: 'take', action: 'old' }],
  });
  expect(run).toMatchObject({ status: 'needs_attention', owed: [{ step: 'take' }] });
  await app.runs.decide(run.requests[0].id, cli('UADMIN1'), { choice: 'mark_done' });
  expect((await settle()).status).toBe('completed');
});

test('nothing is begun that a lost tool would have to undo', async () => {
  const { run, access } = await waitThenLose({
    steps: [use, give],
    finally: [{ id: 'take', action: 'old' }],
  });
  expect([run.status, access.calls]).toEqual(['failed', []]);
});
