import { rmSync } from 'node:fs';
import { replayRun } from '../../src/authoring/replay/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { Deferred } from '../../src/core/ports.js';
import { Pruner } from '../../src/features/retention/store.js';
import { asks, withAgent } from '../steps/agent/support.js';
import { eventually, skillrail } from '../support/cli.js';
import { allow, hang, HOUR, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { catchUpIndexes, contentsOfState } from './support.js';

const look = { id: 'look', action: 'echo', value: { rows: [1, 2] }, outputs: ['found'] };
const pay = { id: 'pay', action: 'pay', value: '{{ found.rows | sum }}' };
const undo = { id: 'undo', action: 'pay', value: 'undo' };
const write = {
  id: 'write',
  action: 'ai_generate',
  prompt: 'Write.',
  max_tokens: 100,
  outputs: ['words'],
};
const pause = { id: 'pause', action: 'wait', for: '2h' };
const failing = (code, rest?) => () => Promise.reject(new SkillrailError(code, 'No luck.', rest));

async function setUp(skill, { echo, paying, model, ports, ...options }: any = {}) {
  const whole = (one) => (Array.isArray(one) ? { steps: one } : one);
  const tools = [spyTool('echo', echo), spyTool('pay', { effect: 'write', ...paying })];
  const { models, requests } = spyModel(model);
  const clock = jumpingClock();
  const project = makeProject({
    policies: [allow('pay')],
    ...options,
    skills: { job: whole(skill) },
  });
  let latest;
  const open = async () => (latest = await project.open({ tools, models, clock, ...ports }));
  const reached = () => [requests.length, ...tools.map(({ calls }) => calls.length)];

  /** Every replay here is also a check that nothing is reached, and nothing changes. */
  const replay = async ({ id }, changed?) => {
    if (changed) project.writeSkill('job', whole(changed));
    await catchUpIndexes(latest);
    const before = [reached(), contentsOfState(project)];
    const { document } = await replayRun(project.loadConfig(), id, { tools, models });
    expect([reached(), contentsOfState(project)]).toEqual(before);
    return document;
  };
  const expectSame = async (run, status) => {
    expect(run.status).toBe(status);
    expect(await replay(run)).toMatchObject({
      difference: null,
      status,
      run_id: run.id,
      outputs: run.outputs,
    });
  };
  const differenceOf = async (run, changed?) => (await replay(run, changed)).difference;
  return { app: await open(), open, project, clock, tools, replay, expectSame, differenceOf };
}

describe('an unchanged skill shows no difference', () => {
  test('with its inputs, time, id and requester, and with code that is random', async () => {
    const template =
      '{{ inputs.n }} {{ context.now }} {{ context.run.id }} {{ context.user.role }}';
    const { app, project, expectSame } = await setUp({
      inputs: [{ name: 'n', type: 'integer' }],
      steps: [
        { id: 'say', action: 'render', template, outputs: ['text'] },
        {
          id: 'roll',
          action: 'execute_code',
          language: 'javascript',
          code: 'return Math.random()',
          outputs: ['die'],
        },
      ],
    });
    const run = await app.run('job', { inputs: { n: 7 } });
    project.writeConfig({ timezone: 'Asia/Seoul', roles: { admin: ['UMEMBER'], member: [] } });
    await expectSame(run, 'completed');
  });

  test('with loops, parallel steps, retries and failures that were let pass', async () => {
    const answer = ({ value }, _, n) =>
      n === 2 || value === 'bad' ? failing('unavailable')() : { value: `${value} ${n}` };
    const { app, expectSame } = await setUp(
      [
        {
          ...look,
          for_each: ['a', 'a', 'b'],
          value: '{{ item }}',
          retry: { attempts: 2, delay: 0 },
        },
        {
          id: 'both',
          parallel: [
            { id: 'left', action: 'echo', value: 'bad', on_error: 'continue' },
            { id: 'right', action: 'echo', value: 'fine', outputs: ['other'] },
          ],
        },
      ],
      { echo: { answer } },
    );
    await expectSame(await app.waitOut(await app.start('job')), 'completed');
  });

  test('when it failed, and "finally" ran', async () => {
    const { app, expectSame } = await setUp(
      { steps: [{ ...pay, value: 1 }, look], finally: [undo] },
      { echo: { answer: failing('not_found') } },
    );
    await expectSame(await app.run('job'), 'failed');
  });

  test.each([
    ['is down', { model: failing('unavailable') }],
    ['is cut off', { model: () => ({ ending: 'cut_off' }) }],
    ['is not configured', { ports: { models: new Map() } }],
    ["is over the day's budget", { config: { limits: { daily_cost_usd: 0.01 } } }],
    ['is blocked by masking', { config: { masking: { block: ['Write'] } } }],
  ])('when a fallback answered for a model that %s', async (_, options) => {
    const { app, project, expectSame } = await setUp([{ ...write, fallback: 'Plain.' }], options);
    const run = await app.waitOut(await app.start('job'));
    expect(run.labels).toEqual(['fallback']);
    project.writeConfig({ limits: {} });
    await expectSame(run, 'completed');
  });

  test('with a masked prompt, and an answer that was repaired', async () => {
    const model = (_, n) => ({ text: n === 1 ? '{}' : '{"to":"<EMAIL_1>"}' });
    const output_schema = {
      type: 'object',
      properties: { to: { type: 'string' } },
      required: ['to'],
    };
    const { app, replay } = await setUp([{ ...write, prompt: 'Ask kim@acme.io', output_schema }], {
      model,
    });
    expect(await replay(await app.run('job'))).toMatchObject({
      difference: null,
      outputs: { words: { to: 'kim@acme.io' } },
      total_cost_usd: 0.2,
      total_api_calls: 2,
    });
  });

  test('with a wait, and a quorum', async () => {
    const { app, clock, expectSame } = await setUp([
      look,
      pause,
      { ...pay, approval: { quorum: 2 } },
    ]);
    let run = await app.run('job');
    clock.jump(2 * HOUR);
    run = await app.answer(await app.settle(run), 'UADMIN1');
    await expectSame(await app.answer(run, 'UADMIN2'), 'completed');
  });

  test('when it was rejected, or expired', async () => {
    const { app, clock, replay, expectSame } = await setUp([look, { ...pay, approval: {} }]);
    const ignored = await app.run('job');
    const rejected = await app.answer(await app.run('job'), 'UADMIN1', 'reject', 'Too much');
    clock.jump(73 * HOUR);
    await expectSame(await app.settle(ignored), 'expired');
    await expectSame(rejected, 'rejected');
    expect((await replay(rejected)).error).toContain(
      'Request #2 was rejected by UADMIN1: Too much',
    );
  });

  test('with a draft that was revised and sent', async () => {
    const { app, expectSame } = await setUp(
      [write, { ...pay, value: '{{ words }}', review: true }],
      {
        model: (_, n) => ({ text: `Draft ${n}.` }),
      },
    );
    const revised = await app.answer(await app.run('job'), 'UMEMBER', 'revise', 'Shorter');
    await expectSame(await app.answer(revised, 'UMEMBER', 'send'), 'completed');
  });

  test('in a dry run', async () => {
    const { app, replay } = await setUp([look, pause, pay], { policies: [] });
    expect(await replay(await app.run('job', { dryRun: true }))).toMatchObject({
      difference: null,
      dry_run: true,
      writes: [{ tool: 'pay', arguments: { value: 3 } }],
    });
  });

  test('with a write in doubt that its tool found, or that a person settled', async () => {
    let [found, lookups]: any = [{ value: 'receipt' }, 0];
    const recover = async () => (lookups++, found);
    const { app, expectSame } = await setUp([look, { ...pay, outputs: ['paid'] }], {
      paying: { answer: failing('timeout'), recover },
    });
    const recovered = await app.run('job');
    found = 'unknown';
    const retried = await app.answer(await app.run('job'), 'UMEMBER', 'retry');
    const settled = await app.answer(retried, 'UMEMBER', 'mark_done');
    await expectSame(recovered, 'completed');
    await expectSame(settled, 'completed');
    expect(lookups).toBe(3);
  });

  test('after a crash in a read', async () => {
    const answer = (input, _, n) => (n === 1 ? hang() : input);
    const { app, open, clock, tools, expectSame } = await setUp([look], { echo: { answer } });
    const run = await app.start('job');
    void app.worker.settle(run.id);
    await eventually(() => tools[0].calls.length);
    await app.close();
    clock.jump(HOUR);
    await expectSame(await (await open()).settle(run), 'completed');
  });

  test.each([
    ['at a wait', [{ ...pay, value: 1 }, pause]],
    [
      'at an approval',
      [
        { ...pay, value: 1 },
        { ...look, approval: {} },
      ],
    ],
    ['while a post was queued', [look, { ...pay, value: 'later' }]],
  ])('when it was cancelled %s', async (_, steps) => {
    const answer = (input) => (input.value === 'later' ? Promise.reject(new Deferred()) : input);
    const { app, expectSame } = await setUp({ steps, finally: [undo] }, { paying: { answer } });
    const run = await app.run('job');
    await expectSame(await app.settle(await app.runs.cancel(run.id, cli('UMEMBER'))), 'cancelled');
  });

  test.each(['echo', 'paying'])('when it was cancelled during a call (%s)', async (during) => {
    const answer = async (input, { runId }) => {
      if (input.value !== 'undo') await app.runs.cancel(runId, cli('UMEMBER'));
      return input;
    };
    const steps = [look, pay, { id: 'say', action: 'render', template: 'Done.' }];
    const { app, expectSame } = await setUp({ steps, finally: [undo] }, { [during]: { answer } });
    await expectSame(await app.run('job'), 'cancelled');
  });

  test('when it ran out of time', async () => {
    const answer = (input) => (clock.jump(HOUR), input);
    const { app, clock, expectSame } = await setUp([look, pay], { echo: { answer } });
    await expectSame(await app.run('job'), 'limit_exceeded');
  });

  test("when a policy denied it for another run's calls", async () => {
    const policies = [rule('rate', 'echo', 'DENY', 'context.api_calls_last_minute > 1')];
    const { app, expectSame } = await setUp([look], { policies });
    await app.run('job');
    await expectSame(await app.run('job'), 'denied');
  });

  test('when a step had been promoted, though it no longer is', async () => {
    const config = { autonomy: { min_decisions: 1 } };
    const { app, clock, expectSame } = await setUp([look, { ...pay, approval: {} }], { config });
    const step = { skill: 'job', step: 'pay' };
    const approved = await app.answer(await app.run('job'), 'UADMIN1');
    await app.autonomy.promote(step, cli('UADMIN1'));
    const reviewed = await app.answer(await app.run('job'), 'UMEMBER', 'send');
    await app.autonomy.promote(step, cli('UADMIN1'));
    const automatic = await app.run('job');
    clock.jump(HOUR);
    await app.autonomy.demote(step, cli('UADMIN1'));
    for (const run of [approved, reviewed, automatic]) await expectSame(run, 'completed');
  });

  test('when an alert started it', async () => {
    const { app, expectSame } = await setUp({
      trigger: { type: 'webhook' },
      steps: [{ ...look, value: '{{ context.trigger }}' }],
    });
    const alert = {
      state: 'firing',
      source: 'grafana',
      fingerprint: 'f',
      title: 'Slow',
      text: 'Slow',
      labels: { pod: 'a' },
    };
    const run = await app.settle({ id: await app.alerts.fire('job', alert) });
    expect(run.outputs.found.labels).toEqual({ pod: 'a' });
    await expectSame(run, 'completed');
  });

  test('with an agent, one of whose connectors is not set up', async () => {
    const { app, project, requests, logs } = await withAgent({
      agent: { tools: ['logs', { name: 'loki_query', model_writes: ['query'] }] },
      step: { prompt: 'Why is 10.1.2.3 slow?' },
      turns: [asks(['logs', { value: '<IP_1>' }], ['wipe']), { text: '<IP_1> is full.' }],
    });
    const run = await app.run('dig');
    const { models } = spyModel(hang);
    const { document } = await replayRun(project.loadConfig(), run.id, {
      tools: app.ports.tools,
      models,
    });
    expect(document).toMatchObject({ difference: null, outputs: { summary: '10.1.2.3 is full.' } });
    expect([requests.length, logs.calls]).toEqual([2, ['10.1.2.3']]);
  });

  test('with a view, and a file that a script is given', async () => {
    const { app, project, replay } = await setUp(
      [
        { id: 'ask', action: 'database_query', query: 'SELECT * FROM people', outputs: ['rows'] },
        { id: 'save', action: 'csv_export', rows: '{{ rows }}', outputs: ['file'] },
        {
          id: 'count',
          action: 'run_script',
          script: 'count.sh',
          effect: 'read',
          args: ['{{ file }}'],
        },
      ],
      {
        sql: "CREATE TABLE t (name); INSERT INTO t VALUES ('a'); CREATE VIEW people AS SELECT name FROM t",
        policies: [
          rule('stars', 'database_query', 'DENY', '"*" in sql.columns or "t" not in sql.tables'),
        ],
        files: { 'skills/job/count.sh': '#!/bin/sh\nwc -l < "$1"\n' },
      },
    );
    const run = await app.run('job');
    rmSync(project.path('shop.db'));
    expect(await replay(run)).toMatchObject({
      status: 'completed',
      difference: null,
      artifacts: [{ step: 'save' }],
    });
  });
});

describe('the first difference', () => {
  const total = {
    id: 'total',
    action: 'execute_code',
    code: 'return sum(steps["look"]["found"]["rows"])',
    outputs: ['n'],
  };
  const each = {
    id: 'each',
    action: 'pay',
    for_each: '{{ found.rows }}',
    value: { n: '{{ item }}' },
  };
  const steps = [look, total, pause, each];
  const swap = (id, changes) =>
    steps.map((step) => (step.id === id ? { ...step, ...changes } : step));

  test('is found wherever the skill now goes another way', async () => {
    const { app, clock, differenceOf } = await setUp(steps);
    const waiting = await app.run('job');
    clock.jump(2 * HOUR);
    const run = await app.settle(waiting);
    const cases = [
      [
        swap('each', { value: { n: '{{ item * item }}' } }),
        ['each', 'each[1]/call', 'arguments.value.n', 2, 4],
      ],
      [swap('each', { for_each: [1] }), ['each', 'each[1]/call', 'tool', 'pay', null]],
      [swap('each', { for_each: [1, 2, 3] }), ['each', 'each[2]/call', 'tool', null, 'pay']],
      [swap('each', { if: 'n > 3' }), ['each', null, 'status', 'done', 'not run']],
      [swap('each', { approval: {} }), ['each', 'each[0]/call', 'request', null, 'approval']],
      [swap('total', { code: 'return 4' }), ['total', null, 'outputs.n', 3, 4]],
      [
        swap('total', { code: 'return 1 / 0' }),
        ['total', null, 'status', 'done', expect.stringMatching(/^failed: .*zero/)],
      ],
      [
        swap('pause', { for: '3h' }),
        ['pause', 'pause', 'wait', expect.stringContaining('2'), expect.stringContaining('3')],
      ],
      [
        [look, pause, each],
        ['total', null, 'status', 'done', null],
      ],
      [
        [look, pause, total, each],
        [null, null, 'order[1]', 'total', 'pause'],
      ],
      [{ steps, outputs: ['n'] }, [null, null, 'reply.n', null, 3]],
      [
        { steps, inputs: [{ name: 'who', required: true }] },
        [null, null, 'status', 'completed', 'failed: who is required.'],
      ],
      [
        { steps, constraints: { max_api_calls: 2 } },
        ['each', null, 'status', 'done', expect.stringContaining('2 calls')],
      ],
    ];
    for (const [skill, [step, call, path, before, after]] of cases as any)
      expect(await differenceOf(run, skill)).toEqual({ step, call, path, before, after });
  });

  test('is none for code that is rewritten and gives the same, or a step that is skipped', async () => {
    const { app, replay } = await setUp([look, total]);
    const changed = [look, { ...pay, if: 'false' }, { ...total, code: 'return 1 + 2' }];
    expect(await replay(await app.run('job'), changed)).toMatchObject({
      skill_changed: true,
      difference: null,
    });
  });

  test('may be an attempt that was not made, and no "on_error" hides it', async () => {
    const { app, replay } = await setUp([look], { echo: { answer: failing('unavailable') } });
    const changed = [{ ...look, retry: { attempts: 2, delay: '1h' }, on_error: 'continue' }];
    expect(await replay(await app.waitOut(await app.start('job')), changed)).toMatchObject({
      error: expect.stringContaining('The replay stopped here'),
      difference: { call: 'look/call', path: 'attempt', before: null, after: 2 },
    });
  });

  test("may be today's check of the model's old answer, or today's policy", async () => {
    const { app, project, differenceOf } = await setUp([write]);
    const run = await app.run('job');
    expect(await differenceOf(run, [{ ...write, verify: { max_length: 3 } }])).toMatchObject({
      call: 'write/repair/call',
    });
    project.writePolicies([rule('quiet', 'ai_generate', 'DENY')]);
    expect((await differenceOf(run, [write])).after).toContain('Denied by the policy "quiet"');
  });
});

test('a run that cannot be replayed says why', async () => {
  const { app, project, clock, replay } = await setUp([look, pause]);
  const expectRefusal = (run, words) => expect(replay(run)).rejects.toThrow(words);
  const run = await app.run('job');
  await expectRefusal({ id: 'nope' }, 'There is no run "nope"');
  await expectRefusal(run, 'has not ended: it is waiting');
  clock.jump(2 * HOUR);
  await app.settle(run);
  project.writeSkill('job', { steps: [{ id: 'a', action: 'nothing' }] });
  await expectRefusal(run, '/job, which has errors today');
  rmSync(project.path('skills/job'), { recursive: true });
  await expectRefusal(run, 'is no longer among the skills');
  await new Pruner(app.store.context).dropBatch(Infinity);
  await expectRefusal(run, 'is too old');
});

test('the weekly report, with its queries, code and chart, shows no difference', async () => {
  const project = shippedProject({ roles: { admin: ['UADMIN1'], 'sales-member': ['UADMIN1'] } });
  const chat = () => ({ send: async () => ({ channel: 'C1', id: '1.2', sent: true }) });
  const run = await (await project.open({ chat })).run('weekly-sales-report', { as: 'UADMIN1' });
  const { document } = await replayRun(project.loadConfig(), run.id);
  expect(document).toMatchObject({ status: 'completed', outputs: run.outputs, difference: null });
});

test('the command has the fields of "run", and exits 1 on a difference', async () => {
  const saying = (template) => ({
    steps: [{ id: 'say', action: 'render', template, outputs: ['text'] }],
  });
  const project = makeProject({ skills: { job: saying('Hello\nworld') } });
  const app = await project.open();
  const { id } = await app.run('job');
  const { steps: _, ...fields } = await app.runs.read(id, cli('UMEMBER'));
  expect(await skillrail(project, `runs replay ${id} --json`)).toMatchObject({
    code: 0,
    json: { ...fields, difference: null },
  });

  project.writeSkill('job', saying('Hello\nthere'));
  const { code, stdout } = await skillrail(project, `runs replay ${id}`);
  expect(code).toBe(1);
  expect(stdout).toContain(
    'in step "say" (- then, + now):\noutputs.text\n  Hello\n- world\n+ there',
  );
});
