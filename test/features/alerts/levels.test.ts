import { rmSync } from 'node:fs';
import { allow, HOUR, rule } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';
import { setUp, webhook } from './setup.js';

const label = (name) => `{{context.trigger.labels.${name} | default("")}}`;
const skills = {
  respond: {
    trigger: { type: 'webhook', cooldown: 0 },
    steps: [{ id: 'look', action: 'echo' }],
    follow_ups: [
      'dig',
      {
        skill: 'restart',
        label: `Restart ${label('app')}`,
        inputs: { namespace: label('namespace'), environment: label('aim') },
        target: label('app'),
      },
    ],
  },
  dig: {
    steps: [
      { id: 'look', action: 'echo', value: '{{context.trigger.labels.app}}', outputs: ['app'] },
    ],
  },
  restart: {
    inputs: [{ name: 'namespace' }, { name: 'environment' }],
    steps: [{ id: 'act', action: 'fix', value: '{{context.user.id}}' }],
  },
};
const automatic = {
  classes: ['CrashLoop'],
  skills: ['restart'],
  namespaces: ['apps'],
  max_per_target: 2,
};
const crash = (labels) =>
  webhook({ alertname: 'CrashLoop', env: 'staging', namespace: 'apps', app: 'api', ...labels });
const responding = (levels, { policies, ...lists } = {}) =>
  setUp({
    skills,
    policies,
    config: { alerts: { levels, automatic: { ...automatic, ...lists } } },
  });

test.each([
  [{}, { env: 'production' }, ['dig']],
  [{ staging: 'L3' }, { env: 'qa' }, ['dig']],
  [{ staging: 'L2' }, { env: 'staging', environment: 'production' }, ['dig']],
  [{ staging: 'L2' }, { env: 'Staging' }, ['dig', 'restart']],
  [{ production: 'L2' }, { env: 'prod-eu' }, ['dig', 'restart']],
  [{ unknown: 'L2' }, { env: 'prod-eu' }, ['dig']],
  [{ unknown: 'L2' }, { env: '' }, ['dig', 'restart']],
])(
  'with levels %j, an alert with %j offers %j and fixes nothing',
  async (levels, labels, offered) => {
    const bot = await responding(levels);
    const runs = await bot.hear(crash(labels));
    expect(runs.map(({ followUps }) => followUps.map(({ skill }) => skill))).toEqual([offered]);
  },
);

test.each(['production', 'Prod-EU', 'unknown', 'blue'])('%s cannot be L3', (name) => {
  const project = makeProject({
    config: { alerts: { levels: { [name]: 'L3' }, production: ['blue'] } },
  });
  expect(() => project.loadConfig()).toThrow('never L3');
});

test('a follow-up runs once, as whoever clicks, through the gateway', async () => {
  const { app, hear, fix } = await responding({ staging: 'L2' });
  const [{ id }] = await hear(crash());
  expect((await app.settle(await app.runs.followUp(id, 0, cli('UMEMBER')))).outputs).toEqual({
    app: 'api',
  });
  await expect(app.runs.followUp(id, 1, cli('UNOBODY'))).rejects.toMatchObject({ code: 'denied' });

  const asked = await app.settle(await app.runs.followUp(id, 1, cli('UMEMBER')));
  expect([asked.status, fix.calls]).toEqual(['waiting_approval', []]);
  await app.answer(asked, 'UMEMBER');
  await expect(app.runs.followUp(id, 1, cli('UMEMBER'))).rejects.toMatchObject({
    code: 'conflict',
  });
  expect(fix.calls).toEqual(['UMEMBER']);
});

test('an old button does nothing once the level is lowered', async () => {
  const bot = await responding({ staging: 'L2' });
  const [{ id }] = await bot.hear(crash());
  bot.project.writeConfig({ alerts: {} });
  await bot.restart();
  await expect(bot.app.runs.followUp(id, 1, cli('UMEMBER'))).rejects.toMatchObject({
    code: 'denied',
  });
});

describe('L3', () => {
  test('leaves a button for an alert that waited hours for its skill to be mended', async () => {
    const bot = await responding({ staging: 'L3' });
    const reload = () => bot.app.reload({ config: bot.app.config, env: {} });
    rmSync(bot.project.path('skills/respond'), { recursive: true });
    await reload();
    bot.project.writeSkill('respond', { ...skills.respond, stpes: [] });
    await reload();
    expect(await bot.hear(crash())).toEqual([]);
    expect((await bot.app.alerts.explain(crash())).reasons).toEqual([
      expect.stringContaining('/respond may listen for it, but has errors.'),
    ]);

    bot.clock.jump(2 * HOUR);
    bot.project.writeSkill('respond', skills.respond);
    await reload();
    expect(await bot.runs()).toMatchObject([{ followUps: [{}, { skill: 'restart' }] }]);
    expect(bot.fix.calls).toEqual([]);
  });

  test('fixes with no click when all three checks pass', async () => {
    const bot = await responding({ staging: 'L3' });
    const [first, second] = await bot.hear(crash());
    expect(second).toMatchObject({
      status: 'completed',
      parent: first.id,
      automatic: { target: 'apps/api' },
      requests: [],
    });
    expect(bot.fix.calls).toEqual(['trigger']);
  });

  test.each([
    ['the class', { alertname: 'DiskFull' }, {}],
    ['the skill', {}, { skills: ['another'] }],
    ['the namespace', { namespace: 'kube-system' }, {}],
    ['the environment that the fix aims at', { aim: 'production' }, {}],
  ])('leaves a button when %s is not allowed', async (_check, labels, lists) => {
    const bot = await responding({ staging: 'L3' }, lists);
    expect(await bot.hear(crash(labels))).toMatchObject([
      { followUps: [{}, { skill: 'restart' }] },
    ]);
    expect(bot.fix.calls).toEqual([]);
  });

  test('leaves an alert that has resolved itself alone', async () => {
    const bot = await responding({ staging: 'L3' });
    expect(await bot.hear(crash(), webhook(crash().commonLabels, 'resolved'))).toHaveLength(1);
  });

  test.each([
    ['REQUIRE_APPROVAL', 'waiting_approval'],
    ['DENY', 'denied'],
  ])('does not get past a policy that says %s', async (action, status) => {
    const bot = await responding({ staging: 'L3' }, { policies: [rule('careful', 'fix', action)] });
    expect([(await bot.hear(crash())).at(-1).status, bot.fix.calls]).toEqual([status, []]);
  });

  test('is capped per target, even under an ALLOW rule, and then admins are asked', async () => {
    const bot = await responding({ staging: 'L3' }, { policies: [allow('fix')] });
    const fixes = async (...alerts) => (await bot.hear(...alerts)).filter(({ parent }) => parent);
    const all = await fixes(crash(), crash(), crash(), crash({ app: 'web' }));
    expect(all.flatMap(({ requests }) => requests)).toMatchObject([
      {
        asked: ['UADMIN1', 'UADMIN2'],
        requirements: [{ reason: 'apps/api has already had 2 automatic fixes in 1h.' }],
      },
    ]);
    const completed = all.filter(({ status }) => status === 'completed');
    expect([completed.length, bot.fix.calls.length]).toEqual([3, 3]);
    bot.clock.jump(HOUR);
    expect((await fixes(crash())).at(-1).status).toBe('completed');
  });
});
