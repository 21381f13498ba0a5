import { readdirSync, readFileSync } from 'node:fs';
import { simulatePolicies } from '../../src/authoring/simulate/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { Pruner } from '../../src/features/retention/store.js';
import { asks, withAgent } from '../steps/agent/support.js';
import { skillrail } from '../support/cli.js';
import { allow, HOUR, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { makeProject, roles } from '../support/project.js';
import { format1 } from '../support/released-states.js';
import { catchUpIndexes, contentsOfState } from './support.js';

const sql = 'CREATE TABLE people (name, email); CREATE VIEW contacts AS SELECT email FROM people';
const write = (id, rest?) => ({
  id,
  action: 'ai_generate',
  prompt: 'Write.',
  max_tokens: 100,
  ...rest,
});
const echo = { id: 'echo', action: 'echo', value: 1 };
const pay = { id: 'pay', action: 'pay', value: 50 };

async function setUp(skills, policies = [], options = {}) {
  const tools = [spyTool('echo', options), spyTool('pay', { effect: 'write' })];
  const clock = jumpingClock();
  const project = makeProject({ skills, policies, sql });
  const open = () => project.open({ tools, models: spyModel().models, clock });
  const simulate = (changed?, query = {}, known = tools) => {
    if (changed) project.writePolicies(changed);
    return simulatePolicies(project.loadConfig(), query, known);
  };
  /** The calls that this one rule would deny. */
  const denied = async (condition, tool = '*') => {
    const { changes, not_judged } = await simulate([
      ...policies,
      rule('new', tool, 'DENY', condition),
    ]);
    expect(not_judged).toEqual({});
    return changes.map(({ call }) => call);
  };
  return { app: await open(), open, project, clock, simulate, denied };
}

test('unchanged policies change nothing, in a varied history or in the state', async () => {
  const policies = [
    rule('anything', '*', 'ALLOW'),
    rule('rate', 'echo', 'DENY', 'context.api_calls_last_minute > 4'),
    rule('large', 'pay', 'REQUIRE_APPROVAL', 'arguments.value == 50', { quorum: 2 }),
    rule('undoing', 'pay', 'REQUIRE_APPROVAL', 'step.in_finally', { approver_role: 'manager' }),
    rule('personal', 'database_query', 'REQUIRE_APPROVAL', '"email" in sql.columns'),
    rule('spend', 'ai_generate', 'REQUIRE_APPROVAL', 'context.cost_tracker.spent > 0.15'),
  ];
  const answer = (input, _, n) =>
    n === 1 ? Promise.reject(new SkillrailError('unavailable', 'No.')) : input;
  const { app, project, simulate } = await setUp(
    {
      burst: { steps: [{ ...echo, for_each: [1, 2, 3, 4, 5], retry: { attempts: 2, delay: 0 } }] },
      refund: { steps: [pay], finally: [{ ...pay, id: 'undo', value: -50 }] },
      small: { steps: [{ ...pay, value: 1, approval: { approver_role: 'manager' } }] },
      people: { steps: [{ id: 'ask', action: 'database_query', query: 'SELECT * FROM contacts' }] },
      essay: {
        steps: [{ id: 'all', parallel: ['a', 'b', 'c'].map((id) => write(id)) }, write('d')],
      },
      post: { steps: [{ id: 'post', action: 'slack_send_message', channel: '#a', text: 'Hi' }] },
    },
    policies,
    { answer },
  );
  expect((await app.run('burst')).status).toBe('denied');
  let refund = await app.run('refund');
  for (const approver of ['UADMIN1', 'UADMIN2', 'UMANAGER'])
    refund = await app.answer(refund, approver);
  expect(refund.status).toBe('completed');
  await app.run('refund', { dryRun: true });
  await app.answer(await app.run('small'), 'UMANAGER');
  await app.answer(await app.run('people'), 'UADMIN1', 'reject');
  expect((await app.run('essay')).status).toBe('waiting_approval');
  await app.run('post');
  await expect(app.run('post', { as: 'UMANAGER' })).rejects.toMatchObject({ code: 'denied' });

  await catchUpIndexes(app);
  const before = contentsOfState(project);
  expect(await simulate()).toEqual({ runs: 7, calls: 15, changes: [], not_judged: {} });
  expect((await simulate([])).changes).toHaveLength(7);
  expect(contentsOfState(project)).toBe(before);
});

test('a rule sees the SQL, cost, rate and step that each call had', async () => {
  const steps = [
    { id: 'ask', action: 'database_query', query: 'SELECT * FROM contacts' },
    {
      id: 'free',
      action: 'database_query',
      generated_query: 'SELECT name FROM people',
      allowed_tables: ['people'],
      max_rows: 10,
    },
    write('first', { fallback: 'Plain.' }),
    write('second'),
  ];
  const { app, clock, denied } = await setUp({
    job: { steps, finally: [echo] },
    other: { steps: [{ ...echo, id: 'early' }] },
  });
  await app.run('other');
  clock.jump(HOUR);
  await app.run('job');
  expect(await denied('"people" in sql.tables and "email" in sql.columns')).toEqual(['ask/call']);
  expect(await denied('"name" in arguments.query', 'database_query')).toEqual(['free/call']);
  expect(
    await denied('context.cost_tracker.spent == 0.1 and context.cost_tracker.budget == 1'),
  ).toEqual(['second/call']);
  expect(await denied('context.api_calls_last_minute == 5')).toEqual(['echo/call']);
  expect(await denied('step.has_fallback')).toEqual(['first/call']);
  expect(await denied('step.in_finally or skill == "other"')).toEqual(['echo/call', 'early/call']);
});

test('a rule sees the roles that the requester had at that call', async () => {
  const steps = [echo, { id: 'pause', action: 'wait', for: '1h' }, { ...echo, id: 'later' }];
  const { app, open, project, clock, denied } = await setUp({ job: { steps } });
  const run = await app.run('job');
  await app.close();
  project.writeConfig({ roles: { ...roles, manager: ['UMEMBER'] } });
  clock.jump(HOUR);
  await (await open()).settle(run);
  project.writeConfig();
  expect(await denied('context.user.role == "manager"')).toEqual(['later/call']);
});

test("an agent's calls are judged as its step's", async () => {
  const turns = [asks(['logs'], ['wipe']), { text: 'Fine.' }];
  const { app, project } = await withAgent({ turns, step: { fallback: 'Unknown.' } });
  await app.run('dig');
  project.writePolicies([
    rule('no', 'logs', 'DENY', 'step.action == "run_agent" and step.has_fallback'),
  ]);
  expect(await simulatePolicies(project.loadConfig(), {}, app.ports.tools)).toMatchObject({
    calls: 3,
    changes: [{ call: 'probe/turn1/tool0' }],
    not_judged: { not_heard: 1 },
  });
});

test('other approvers and a lost ALLOW are changes, and other words are none', async () => {
  const asking = (rest?) => rule('ask', 'echo', 'REQUIRE_APPROVAL', 'true', rest);
  const { app, simulate } = await setUp({ job: { steps: [pay, echo] } }, [allow('pay'), asking()]);
  await app.answer(await app.run('job'), 'UADMIN1');
  expect(
    (await simulate([allow('pay'), { ...asking({ reason: 'Why not.' }), name: 'renamed' }]))
      .changes,
  ).toEqual([]);
  expect((await simulate([allow('*'), asking({ quorum: 2 })])).changes).toMatchObject([
    { tool: 'pay', before: { decision: 'ALLOW', policy: 'allow' }, after: { decision: 'PASS' } },
    {
      tool: 'echo',
      before: { approvers: [{ role: 'admin', quorum: 1 }] },
      after: { approvers: [{ role: 'admin', quorum: 2 }] },
    },
  ]);
});

test('calls that cannot be judged are counted', async () => {
  const { app, clock, simulate } = await setUp({
    job: { steps: [echo] },
    mail: { steps: [write('mail', { prompt: 'Write to kim@acme.io' })] },
  });
  await app.run('job');
  clock.jump(HOUR);
  await new Pruner(app.store.context).dropBatch(clock.now());
  await app.run('job');
  await app.run('mail');
  const reading = (argument) => [
    rule('no', 'ai_generate', 'DENY', `"acme" in arguments.${argument}`),
  ];
  expect(await simulate(reading('prompt'), {}, [])).toEqual({
    runs: 3,
    calls: 0,
    changes: [],
    not_judged: { dropped: 1, unknown_tool: 1, masked: 1 },
  });
  expect(await simulate(reading('model'), { skill: 'mail' })).toMatchObject({
    calls: 1,
    not_judged: {},
  });
});

test('the command judges a history in format 1, by the policies that it is given', async () => {
  const project = format1.copy();
  const { state } = project.loadConfig();
  const before = { files: readdirSync(project.folder), bytes: readFileSync(state) };
  const same = await skillrail(project, 'policy simulate --json');
  expect(same).toMatchObject({ code: 0, json: { runs: 4, changes: [] } });
  expect(same.json.calls).toBeGreaterThan(3);
  // It may be the backup that an earlier release is to go back to.
  expect(readFileSync(state).equals(before.bytes)).toBe(true);
  expect(readdirSync(project.folder).filter((name) => !/-(wal|shm)$/.test(name))).toEqual(
    before.files,
  );

  project.write('draft.yaml', { policies: [rule('closed', '*', 'DENY')] });
  const changed = await skillrail(
    project,
    'policy simulate --policies draft.yaml --skill report --tool database_query',
  );
  expect(changed.code).toBe(1);
  expect(changed.stdout).toMatch(
    new RegExp(`${format1.runs.report} .* PASS +DENY +closed: Because of closed`),
  );
  expect(changed.stdout).toContain('Judged 1 call of 1 run: 1 decision would change.');
});

test('a period leaves out other runs, and broken or missing policies are refused', async () => {
  const { app, project, simulate } = await setUp({ job: { steps: [echo] } });
  await app.run('job');
  expect((await simulate(undefined, { since: '1h' })).calls).toBe(1);
  expect((await simulate(undefined, { until: '1h' })).calls).toBe(0);
  await expect(simulate([rule('no', 'nothing', 'DENY')])).rejects.toThrow('"nothing"');
  const config = { ...project.loadConfig(), policies: [project.path('absent.yaml')] };
  await expect(simulatePolicies(config, {})).rejects.toThrow('absent.yaml cannot be read');
});
