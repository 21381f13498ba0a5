import { cli } from '../../support/project.js';
import { message, setUp, webhook } from '../alerts/setup.js';

const MINUTE = 60_000;
const admin = cli('UADMIN1');
const steps = [{ id: 'look', action: 'echo' }];
const refused = { status: 'denied', error: { message: '/respond was paused by UADMIN1: noisy.' } };

test('an alert in a pause is answered with who and why, once, and its next repeat after the resume starts a run', async () => {
  const trigger = { type: 'slack_message', channel: '#alerts', cooldown: '1h' };
  const bot = await setUp({ skills: { respond: { trigger, steps } } });
  await bot.hear(message('Earlier'));
  bot.clock.jump(MINUTE);
  await bot.app.pauses.pause('respond', admin, 'noisy');
  const first = message('DiskFull');
  const [, ...during] = await bot.hear(first, message('DiskFull'));
  expect(during).toMatchObject([
    { ...refused, alert: { count: 2 }, conversation: { thread: first.ts } },
  ]);

  await bot.app.pauses.resume('respond', admin);
  expect(await bot.runs()).toHaveLength(2);
  const after = await bot.hear(message('DiskFull'), message('Earlier'));
  expect(after.map(({ status, alert }) => [status, alert.count])).toEqual([
    ['completed', 2],
    ['denied', 2],
    ['completed', 1],
  ]);
});

test('triggered runs that were held go on at their usual rate', async () => {
  const bot = await setUp({
    skills: { respond: { trigger: { type: 'webhook' }, steps } },
    config: { limits: { trigger_runs_per_minute: 2 } },
  });
  for (const alertname of 'abcde') await bot.app.alerts.receiveWebhook(webhook({ alertname }));
  await bot.app.loops.run('alerts', 'schedules');
  await bot.app.pauses.pause(null, admin);
  bot.clock.jump(10 * MINUTE);
  await bot.runs();

  await bot.app.pauses.resume(null, admin);
  const calls = [];
  for (let minute = 0; minute < 3; minute++) {
    await bot.runs();
    calls.push(bot.echo.calls.length);
    bot.clock.jump(MINUTE);
  }
  expect(calls).toEqual([2, 4, 5]);
});

test('a scheduled time in a pause is on record, and is not made up for', async () => {
  const trigger = { type: 'schedule', cron: '0 9 * * *', missed: 'run_once' };
  const bot = await setUp({
    now: Date.parse('2026-01-05T08:58:00Z'),
    skills: { respond: { trigger, steps } },
    config: { timezone: 'UTC' },
  });
  await bot.runs();
  await bot.app.pauses.pause('respond', admin, 'noisy');
  bot.clock.jump(4 * MINUTE);
  await bot.runs();
  await bot.app.pauses.resume('respond', admin);
  await bot.restart();
  expect([await bot.runs(), bot.echo.calls]).toMatchObject([[refused], []]);
});

test('a paused fix starts neither by itself nor by its button, and uses up no share of its target', async () => {
  const restart = { skill: 'restart', inputs: { namespace: 'apps' } };
  const automatic = {
    classes: ['CrashLoop'],
    skills: ['restart'],
    namespaces: ['apps'],
    max_per_target: 1,
  };
  const bot = await setUp({
    skills: {
      respond: { trigger: { type: 'webhook', cooldown: 0 }, steps, follow_ups: [restart] },
      restart: { inputs: [{ name: 'namespace' }], steps: [{ id: 'act', action: 'fix' }] },
    },
    config: { alerts: { levels: { staging: 'L3', qa: 'L2' }, automatic } },
  });
  const crash = (env) => webhook({ alertname: 'CrashLoop', env });
  const words = '/restart was paused by UADMIN1.';
  await bot.app.pauses.pause('restart', admin);
  const [offering, , fix] = await bot.hear(crash('qa'), crash('staging'));
  expect([fix.status, fix.error.message]).toEqual(['denied', words]);
  await expect(bot.app.runs.followUp(offering.id, 0, cli('UMEMBER'))).rejects.toThrow(words);
  expect(bot.fix.calls).toEqual([]);

  await bot.app.pauses.resume('restart', admin);
  expect((await bot.hear(crash('staging'))).at(-1).status).toBe('completed');
  expect(bot.fix.calls).toHaveLength(1);
});
