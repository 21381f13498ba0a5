import { allow, HOUR, rule } from '../../support/fakes.js';
import { roles } from '../../support/project.js';
import { message, setUp, webhook } from './setup.js';

const inAlerts = { type: 'slack_message', channel: '#alerts' };
const typedBy = (user) => ({
  user,
  text: 'The site is down',
  subtype: undefined,
  bot_id: undefined,
  attachments: [],
});
const steps = [{ id: 'look', action: 'echo', value: '{{context.trigger}}', outputs: ['seen'] }];
const listening = (trigger, skill, project) =>
  setUp({ skills: { respond: { trigger, steps, ...skill } }, ...project });

test("an alert starts a run in its thread, with the pattern's groups as inputs", async () => {
  const bot = await listening({
    ...inAlerts,
    pattern: 'CRITICAL(?s:.*)Service: (?P<service>[\\w-]+)',
  });
  const event = message('CRITICAL errors', { text: 'Since noon\nService: order-api' });
  const [run, ...others] = await bot.hear(event, message('WARNING disk', { text: 'Service: db' }));
  expect(others).toEqual([]);
  expect(run).toMatchObject({
    status: 'completed',
    requester: { id: 'trigger', roles: ['trigger'] },
    inputs: { service: 'order-api' },
    conversation: { channel: 'CALERTS', thread: event.ts },
    outputs: {
      seen: {
        source: 'alertmanager',
        channel: 'CALERTS',
        message: expect.stringContaining('Since noon'),
      },
    },
  });
});

test.each([
  [{ channel: 'CALERTS' }, {}, 1],
  [{}, { channel: 'CGENERAL' }, 0],
  [{ from: 'BOTHER' }, {}, 0],
  [{ from: ['BOTHER', 'BALERTS'] }, {}, 1],
  [{}, typedBy('UADMIN1'), 0],
  [{ from: 'admin' }, typedBy('UADMIN1'), 1],
  [{ from: 'admin' }, typedBy('UMEMBER'), 0],
  [{}, { thread_ts: '1.1' }, 0],
])('a trigger with %j and a message with %j start %i', async (trigger, event, started) => {
  const bot = await listening({ ...inAlerts, ...trigger });
  expect(await bot.hear({ ...message('HighLatency'), ...event })).toHaveLength(started);
});

test('a retry is not a repeat, a repeat joins until the cooldown ends, and another alert has its own run', async () => {
  const bot = await listening({ ...inAlerts, cooldown: '1h' });
  const first = message('HighLatency api');
  await bot.hear(
    first,
    first,
    message('HighLatency api', { state: 'FIRING:3' }),
    message('HighLatency web'),
  );
  await bot.restart();
  const counts = async (...events) => (await bot.hear(...events)).map(({ alert }) => alert.count);
  expect(await counts(first, message('HighLatency api'))).toEqual([3, 1]);
  bot.clock.jump(HOUR);
  expect(await counts(message('HighLatency api'))).toEqual([3, 1, 1]);
});

test('a resolve closes its alert, whatever the pattern, and the next firing is new', async () => {
  const bot = await listening({ ...inAlerts, pattern: 'FIRING', from: 'BALERTS' });
  const resolved = (rest) => message('HighLatency api', { state: 'RESOLVED', ...rest });
  const closed = async (...events) =>
    (await bot.hear(...events)).map(({ alert }) => alert.resolvedAt !== undefined);
  expect(
    await closed(
      resolved(),
      message('HighLatency api'),
      message('DiskFull db'),
      resolved({ bot_id: 'BOTHER' }),
    ),
  ).toEqual([false, false]);
  expect(await closed(resolved(), message('HighLatency api'))).toEqual([true, false, false]);
});

test("the paging service's card joins the run that paged", async () => {
  const bot = await listening(inAlerts);
  const [{ id }] = await bot.hear(message('HighLatency api'));
  const runs = await bot.hear(message(`api is slow [skillrail ${id}]`, { bot_id: 'BPAGER' }));
  expect(runs.map(({ alert }) => alert)).toMatchObject([{ count: 1, cardAt: expect.any(Number) }]);
});

test('an acknowledged alert outlives a restart and an outage of the lookups', async () => {
  const bot = await listening([inAlerts, { type: 'webhook' }]);
  bot.directory.down = true;
  await bot.app.alerts.receiveMessage(message('HighLatency api'));
  await bot.restart();
  expect(await bot.hear(webhook({ alertname: 'Other' }))).toHaveLength(1);
  bot.directory.down = false;
  expect(await bot.runs()).toHaveLength(2);
});

test('a storm of different alerts is paced, and waits when the queue is full, but loses none', async () => {
  const bot = await listening(
    inAlerts,
    {},
    { config: { limits: { trigger_runs_per_minute: 2, queued_runs: 3 } } },
  );
  await bot.hear(...'abcdefg'.split('').map((name) => message(`Down ${name}`)));
  const done = [];
  for (let minute = 0; minute < 4; minute++) {
    done.push((await bot.runs()).filter(({ status }) => status === 'completed').length);
    bot.clock.jump(61_000);
  }
  expect(done).toEqual([2, 4, 6, 7]);
});

test('a webhook matches by labels, and is refused when too many wait', async () => {
  const trigger = {
    type: 'webhook',
    match: { severity: ['critical', 'page'] },
    channel: '#ops',
    inputs: { app: '{{context.trigger.labels.service}}' },
  };
  const bot = await listening(
    trigger,
    { inputs: [{ name: 'app' }] },
    { config: { limits: { queued_runs: 2 } } },
  );
  const alerts = ['critical', 'info', 'page'].map((severity) =>
    webhook({ alertname: 'Slow', severity, service: 'api' }),
  );
  await expect(bot.hear(...alerts)).rejects.toMatchObject({ code: 'limit_exceeded' });
  expect(await bot.runs()).toMatchObject([
    { inputs: { app: 'api' }, conversation: { channel: '#ops' } },
  ]);
});

test('a run that may not start still says why', async () => {
  const bot = await listening(
    { ...inAlerts, pattern: 'Port (?P<port>\\S+)' },
    { inputs: [{ name: 'port', type: 'integer' }] },
  );
  expect(await bot.hear(message('Port http'))).toMatchObject([
    { status: 'failed', error: { message: expect.stringContaining('whole number') } },
  ]);
});

test.each([
  ['oncall-bot', 'completed'],
  ['other-bot', 'denied'],
])('run_as %s is %s', async (run_as, status) => {
  const config = { roles: { ...roles, member: ['oncall-bot'], manager: ['other-bot'] } };
  const bot = await listening({ ...inAlerts, run_as }, {}, { config });
  expect(await bot.hear(message('Down'))).toMatchObject([{ status, requester: { id: run_as } }]);
});

test("a person cannot borrow the trigger's name", async () => {
  const { app } = await listening(inAlerts);
  for (const via of ['cli', 'api']) {
    await expect(app.start('respond', { actor: { id: 'trigger', via } })).rejects.toMatchObject({
      code: 'denied',
    });
  }
});

test("a triggered run's write goes to an admin, unless a rule allows it", async () => {
  const writing = { steps: [{ id: 'act', action: 'fix' }] };
  const bot = await listening(inAlerts, writing);
  const [asked] = await bot.hear(message('Down'));
  expect([asked.requests[0].asked, bot.fix.calls]).toEqual([roles.admin, []]);
  expect((await bot.app.answer(asked, 'UADMIN1')).status).toBe('completed');

  const allowed = await listening(inAlerts, writing, { policies: [allow('fix')] });
  expect(await allowed.hear(message('Down'))).toMatchObject([{ status: 'completed' }]);
});

test("one triggered run's calls do not count against another's", async () => {
  const bot = await listening(
    inAlerts,
    {},
    { policies: [rule('rate', '*', 'DENY', 'context.api_calls_last_minute > 1')] },
  );
  const runs = await bot.hear(message('Down a'), message('Down b'), message('Down c'));
  expect(runs.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
});

test('a webhook with a flood of labels is refused', async () => {
  const bot = await listening({ type: 'webhook' });
  const labels = Object.fromEntries(
    Array.from({ length: 501 }, (_, index) => [`label${index}`, 'x']),
  );
  await expect(bot.hear(webhook(labels))).rejects.toThrow('more than 500 labels');
});
