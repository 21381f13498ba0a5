import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../../src/core/errors.js';
import { AutonomyStore } from '../../../src/features/autonomy/store.js';
import { startWorkspace } from '../../slack/workspace.js';
import { skillrail } from '../../support/cli.js';
import { rule, spyModel, spyTool } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

const word = { id: 'word', action: 'render', template: 'Hello', outputs: ['text'] };
const send = { id: 'send', action: 'pay', value: '{{text}}', approval: {} };
const name = { skill: 'job', step: 'send' };
const admin = cli('UADMIN1');

async function setUp({ steps = [word, send], policies, autonomy = { min_decisions: 2 } } = {}) {
  const service = { isDown: false };
  const answer = () =>
    service.isDown ? Promise.reject(new SkillrailError('failed', 'No.')) : { value: 1 };
  const tools = [spyTool('pay', { effect: 'write', answer }), spyTool('echo')];
  const project = makeProject({
    config: autonomy && { autonomy },
    skills: { job: { steps } },
    policies,
  });
  let app = await project.open({ tools, models: spyModel().models });
  return {
    service,
    project,
    app: () => app,
    edit: async (changed) => {
      project.writeSkill('job', { steps: changed });
      await app.close();
      app = await project.open({ tools });
    },
    decide: async (times, as, choice) => {
      for (let i = 0; i < times; i++) await app.answer(await app.run('job'), as, choice);
    },
    standing: async () => (await app.autonomy.report(admin))[0],
    asks: async () => (await app.run('job')).requests.map(({ kind }) => kind),
  };
}

async function promotedTwice(options) {
  const bot = await setUp(options);
  await bot.decide(2, 'UADMIN2', 'approve');
  await bot.app().autonomy.promote(name, admin);
  await bot.decide(2, 'UMEMBER', 'send');
  await bot.app().autonomy.promote(name, admin);
  return bot;
}

test('by default it takes 99 approvals in 100 decisions', async () => {
  const { decide, standing } = await setUp({ autonomy: null });
  await decide(98, 'UADMIN2', 'approve');
  await decide(1, 'UADMIN2', 'reject');
  expect((await standing()).proposal).toBeUndefined();
  await decide(1, 'UADMIN2', 'approve');
  expect(await standing()).toMatchObject({
    decisions: 100,
    approvalRate: 0.99,
    proposal: 'review',
  });
  await decide(1, 'UADMIN2', 'reject');
  expect((await standing()).proposal).toBeUndefined();
});

test('a step moves one level at a time, on new evidence, and only by an admin', async () => {
  const { app, decide, asks } = await setUp();
  await expect(app().autonomy.promote(name, admin)).rejects.toMatchObject({ code: 'conflict' });
  await decide(2, 'UADMIN2', 'approve');
  expect(await asks()).toEqual(['approval']);
  await expect(app().autonomy.promote(name, cli('UMANAGER'))).rejects.toMatchObject({
    code: 'denied',
  });

  expect(await app().autonomy.promote(name, admin)).toBe('review');
  expect(await asks()).toEqual(['review']);
  await expect(app().autonomy.promote(name, admin)).rejects.toMatchObject({ code: 'conflict' });
  await decide(2, 'UMEMBER', 'send');
  expect(await app().autonomy.promote(name, admin)).toBe('automatic');
  expect(await app().run('job')).toMatchObject({ status: 'completed', requests: [] });

  expect(await new AutonomyStore(app().store.context).changes(9)).toMatchObject([
    { level: 'automatic', by: admin, evidence: { approvals: 2 } },
    { level: 'review' },
  ]);
  expect((await app().audit.search({ policy: 'promotion' }, admin)).records).toHaveLength(4);
  expect((await app().audit.verify({}, admin)).findings).toEqual([]);
});

test('a failure demotes it, and its evidence starts again', async () => {
  const { service, asks, standing } = await promotedTwice();
  service.isDown = true;
  expect([await asks(), await asks()]).toEqual([[], ['approval']]);
  expect(await standing()).toMatchObject({ level: 'approval', decisions: 0, isPromoted: false });
});

test.each([
  ['the step', [word, { ...send, limit: 9 }]],
  ['a step that feeds it', [{ ...word, template: 'Pay more' }, send]],
])(
  'a change to %s demotes it, and undoing the change does not bring it back',
  async (_what, changed) => {
    const { edit, asks } = await promotedTwice();
    await edit(changed);
    expect(await asks()).toEqual(['approval']);
    await edit([word, send]);
    expect(await asks()).toEqual(['approval']);
  },
);

test('a change elsewhere does not', async () => {
  const { edit, asks } = await promotedTwice();
  await edit([{ id: 'other', action: 'echo' }, word, { ...send, description: 'Pay up' }]);
  expect(await asks()).toEqual([]);
});

describe.each([
  ['a text', [{ ...word, id: 'send', approval: {} }]],
  [
    'an answer',
    [{ id: 'send', action: 'ai_generate', prompt: 'Go.', max_tokens: 100, approval: {} }],
  ],
  ['a write', [word, send]],
])('while people are asked about %s', (_what, steps) => {
  async function earned() {
    const bot = await setUp({ steps });
    await bot.decide(2, 'UADMIN2', 'approve');
    return bot;
  }

  test('a promotion does not undo a rejection, which is no evidence for the new level', async () => {
    const { app, standing } = await earned();
    const waiting = await app().run('job');
    await app().autonomy.promote(name, admin);
    expect((await app().answer(waiting, 'UADMIN2', 'reject')).status).toBe('rejected');
    expect(await standing()).toMatchObject({ level: 'review', decisions: 0 });
  });

  test('a demotion does not undo a Discard', async () => {
    const { app } = await earned();
    await app().autonomy.promote(name, admin);
    const waiting = await app().run('job');
    await app().autonomy.demote(name, admin);
    expect((await app().answer(waiting, 'UMEMBER', 'discard')).status).toBe('rejected');
  });

  test('an approval given after a promotion is enough', async () => {
    const { app } = await earned();
    const waiting = await app().run('job');
    await app().autonomy.promote(name, admin);
    expect((await app().answer(waiting, 'UADMIN2', 'approve')).status).toBe('completed');
  });
});

test('what a policy requires is still required', async () => {
  const { project, edit, asks } = await promotedTwice();
  project.writePolicies([rule('money', 'pay', 'REQUIRE_APPROVAL')]);
  await edit([word, send]);
  expect(await asks()).toEqual(['approval']);
});

test.each([
  [
    'only a policy asks for',
    {
      steps: [{ id: 'send', action: 'pay' }],
      policies: [rule('money', 'pay', 'REQUIRE_APPROVAL')],
    },
  ],
  ['guards a read', { steps: [{ id: 'send', action: 'echo', approval: {} }] }],
])('an approval that %s is counted, and never proposed', async (_which, options) => {
  const { app, decide, standing } = await setUp(options);
  await decide(2, 'UADMIN2', 'approve');
  expect(await standing()).toMatchObject({ decisions: 2, proposal: undefined });
  await expect(app().autonomy.promote(name, admin)).rejects.toThrow('no promotion waives');
});

test('the command line reports, promotes and demotes, and flags a stale doc', async () => {
  const { project, decide } = await setUp({ steps: [{ ...word, approval: {} }] });
  project.write('skills/_docs/old.md', '---\nverified: 2020-01-01\n---\n# Old');
  await decide(2, 'UADMIN2', 'approve');
  expect((await skillrail(project, 'insights autonomy --json')).json).toMatchObject({
    steps: [{ step: 'word', decisions: 2, approval_rate: 1, proposal: 'review' }],
    stale_docs: [{ path: '_docs/old.md' }],
  });
  for (const decision of ['promote', 'demote'])
    expect((await skillrail(project, `insights ${decision} job word --as UADMIN1`)).code).toBe(0);
  expect((await skillrail(project, 'insights')).stdout).toMatch(
    /as written\. Decided by UADMIN1\.\n.*review\. Decided by UADMIN1/,
  );
});

test('in Slack, an admin sees the proposal and promotes with a click', async () => {
  const skills = { note: 'steps: [{ id: word, action: render, template: Hello, approval: {} }]' };
  const {
    slack,
    member,
    admin: person,
    ended,
  } = await startWorkspace({ skills, config: { autonomy: { min_decisions: 1 } } });
  await member.command('/note');
  await person.click(await slack.until(() => person.dm().at(-1)), 'Approve');
  await ended(member);

  const told = (user, text) =>
    slack.until(() => user.ephemerals().find((message) => textOf(message).includes(text)));
  await member.command('/skillrail autonomy');
  await told(member, 'Only admins');
  await person.command('/skillrail autonomy');
  const report = await told(person, '1 of 1 decision approved');
  await person.click(report, 'Promote to review');
  await told(person, 'is now: review');
  await person.click(report, 'Promote to review');
  expect(textOf(await told(person, 'has changed'))).toContain('nothing was done');
});
