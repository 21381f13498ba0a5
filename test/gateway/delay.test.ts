import { readFileSync } from 'node:fs';
import { replayRun } from '../../src/authoring/replay/index.js';
import { simulatePolicies } from '../../src/authoring/simulate/index.js';
import { OPERATOR } from '../../src/core/people.js';
import { root } from '../support/cli.js';
import { allow, HOUR, jumpingClock, rule, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const pay = { id: 'pay', action: 'pay', value: 1 };
const NIGHT = 'context.now | date("%H") < "09"';

async function setUp(steps, policies, files = {}) {
  const clock = jumpingClock(Date.parse('2026-01-05T08:30:00Z'));
  const times = [];
  const tool = spyTool('pay', {
    effect: 'write',
    answer: () => ({ value: times.push(clock.now()) }),
  });
  const project = makeProject({
    config: { timezone: 'UTC' },
    skills: { job: { steps } },
    policies,
    files,
  });
  const open = () => project.open({ clock, tools: [tool] });
  return { app: await open(), open, project, clock, tool, times };
}

test('under the shipped rate limit an approved batch of 80 finishes, at 60 calls a minute', async () => {
  const items = Array.from({ length: 80 }, (_, n) => n);
  const steps = [
    { id: 'leave', action: 'render', template: 'All 80?', approval: { approver_role: 'admin' } },
    { ...pay, for_each: items, value: '{{item}}' },
  ];
  const files = { 'policies/rate.yaml': readFileSync(`${root}policies/rate-limit.yaml`, 'utf8') };
  const { app, open, tool, times } = await setUp(steps, [allow('pay')], files);

  const held = await app.answer(await app.run('job'), 'UADMIN1');
  expect([held.status, tool.calls.length]).toEqual(['waiting', 60]);
  expect(held.delays[0].reason).toContain('"rate-limit": Your runs have made 60 calls');
  await app.close();

  const run = await (await open()).waitOut(held);
  expect([run.status, run.requests.length, tool.calls]).toEqual(['completed', 1, items]);
  expect(Math.min(...times.slice(60).map((at, n) => at - times[n]))).toBeGreaterThan(55_000);
});

test('an approval outlasts the delay and is asked for once, and the record shows both', async () => {
  const policies = [
    rule('hours', 'pay', 'DELAY', NIGHT),
    rule('four-eyes', 'pay', 'REQUIRE_APPROVAL'),
  ];
  const { app, project, tool, times } = await setUp([pay], policies);
  const held = await app.answer(await app.run('job'), 'UADMIN1');
  expect([held.status, tool.calls]).toEqual(['waiting', []]);

  const run = await app.waitOut(held);
  expect([run.status, run.requests.length, tool.calls]).toEqual(['completed', 1, [1]]);
  expect(new Date(times[0]).toISOString()).toMatch(/T09:0[0-5]/);

  const { steps } = await app.audit.show(run.id, OPERATOR);
  expect(steps[0].policy_checks).toContainEqual(
    expect.objectContaining({ policy: 'hours', result: 'DELAY' }),
  );
  const replay = await replayRun(project.loadConfig(), run.id, { tools: [tool] });
  expect(replay.document).toMatchObject({ status: 'completed', difference: null });
});

test('a DENY wins at once, and when it comes to match during the delay', async () => {
  const delay = rule('hours', 'pay', 'DELAY', NIGHT);
  const now = await setUp([pay], [allow('pay'), delay, rule('no', 'pay', 'DENY')]);
  expect((await now.app.run('job')).status).toBe('denied');
  const later = await setUp(
    [pay],
    [allow('pay'), delay, rule('no', 'pay', 'DENY', `not (${NIGHT})`)],
  );
  expect((await later.app.waitOut(await later.app.start('job'))).status).toBe('denied');
  expect([now.tool.calls, later.tool.calls]).toEqual([[], []]);
});

test('a DELAY neither allows a write nor takes back the ALLOW beside it', async () => {
  const delay = rule('hours', 'pay', 'DELAY', NIGHT);
  expect((await (await setUp([pay], [delay])).app.run('job')).status).toBe('waiting_approval');
  const { app } = await setUp(
    [pay],
    [{ ...delay, rules: [...delay.rules, ...allow('pay').rules] }],
  );
  expect(await app.waitOut(await app.start('job'))).toMatchObject({
    status: 'completed',
    requests: [],
  });
});

test('past max_delay the run stops, whatever on_error says, and until then it can be cancelled', async () => {
  const policies = [allow('pay'), rule('never', 'pay', 'DELAY', 'true', { max_delay: '2h' })];
  const { app, clock, tool } = await setUp([{ ...pay, on_error: 'continue' }], policies);
  const [first, second] = [await app.run('job'), await app.run('job')];
  clock.jump(1.5 * HOUR);
  expect((await app.settle(first)).status).toBe('waiting');
  expect((await app.settle(await app.runs.cancel(second.id, cli('UMEMBER')))).status).toBe(
    'cancelled',
  );
  expect(await app.waitOut(first)).toMatchObject({
    status: 'limit_exceeded',
    error: {
      message: expect.stringContaining('"never" has delayed this call for its longest time, 2h'),
    },
  });
  expect(tool.calls).toEqual([]);
});

test("the time under one rule is not counted against the next rule's max_delay", async () => {
  const policies = [
    allow('pay'),
    rule('hours', 'pay', 'DELAY', NIGHT),
    rule('rush', 'pay', 'DELAY', 'context.now | date("%H:%M") < "09:10"', { max_delay: '20m' }),
  ];
  const { app } = await setUp([pay], policies);
  expect((await app.waitOut(await app.start('job'))).status).toBe('completed');
});

test('a dry run and a simulation show the delay, and do not wait', async () => {
  const delay = rule('hours', 'pay', 'DELAY', NIGHT);
  const dry = await setUp([pay], [allow('pay'), delay]);
  expect((await dry.app.run('job', { dryRun: true })).unsentWrites).toMatchObject([
    { decision: 'DELAY' },
  ]);

  const { app, project, tool } = await setUp([pay], [allow('pay')]);
  await app.run('job');
  project.writePolicies([allow('pay'), delay]);
  const { changes } = await simulatePolicies(project.loadConfig(), {}, [tool]);
  expect(changes).toMatchObject([{ before: { decision: 'ALLOW' }, after: { decision: 'DELAY' } }]);
});

test("a skill's own policy cannot delay", async () => {
  const policies = [{ name: 'wait', condition: 'true', action: 'DELAY' }];
  const project = makeProject({
    skills: { job: { steps: [{ id: 'a', action: 'render', template: 'Hi' }], policies } },
  });
  await expect(project.open()).rejects.toThrow(/action.*REQUIRE_APPROVAL/);
});
