import { HOUR } from '../../support/fakes.js';
import { setUp } from '../alerts/setup.js';

const MINUTE = 60_000;

async function scheduled(trigger, from) {
  const steps = [{ id: 'a', action: 'echo', value: '{{context.trigger.labels.scheduled_for}}' }];
  const skills = { report: { trigger: { type: 'schedule', ...trigger }, steps } };
  const bot = await setUp({
    now: Date.parse(from),
    config: { timezone: 'America/New_York' },
    skills,
  });
  await bot.runs();
  /** Lets time pass with the bot up, restarting it now and then. */
  const live = async (ms) => {
    for (let passed = 0; passed < ms; passed += 4 * MINUTE) {
      bot.clock.jump(4 * MINUTE);
      if (passed % (20 * MINUTE) === 0) await bot.restart();
      await bot.app.loops.run('alerts', 'schedules');
    }
    await bot.runs();
    return bot.echo.calls;
  };
  return { bot, live };
}

test('it runs at the local time, once', async () => {
  const { live } = await scheduled({ cron: '0 9 * * MON' }, '2026-01-05T13:30:00Z');
  expect(await live(HOUR)).toEqual(['2026-01-05T09:00:00-05:00']);
});

test('a time that comes twice when the clocks go back runs once', async () => {
  const { live } = await scheduled({ cron: '30 1 * * *' }, '2026-11-01T04:50:00Z');
  expect(await live(3 * HOUR)).toEqual([expect.stringContaining('2026-11-01T01:30:00')]);
});

test('a time that the clocks skip runs once all the same', async () => {
  const { live } = await scheduled({ cron: '30 2 * * *' }, '2026-03-08T05:50:00Z');
  expect(await live(3 * HOUR)).toHaveLength(1);
});

test.each([
  ['skip', 0],
  ['run_once', 1],
])('after three days down, missed: %s makes %i runs, and then keeps time', async (missed, runs) => {
  const { bot, live } = await scheduled(
    { cron: '0 9 * * *', timezone: 'Asia/Seoul', missed },
    '2026-01-04T23:30:00Z',
  );
  bot.clock.jump(72 * HOUR);
  expect(await live(8 * MINUTE)).toHaveLength(runs);
  expect((await live(HOUR)).slice(runs)).toEqual(['2026-01-08T09:00:00+09:00']);
});

test('the admins are told of a time that was skipped', async () => {
  const { bot, live } = await scheduled({ cron: '0 9 * * MON' }, '2026-01-05T13:30:00Z');
  bot.clock.jump(HOUR);
  expect(await live(4 * MINUTE)).toEqual([]);
  const { text } = await bot.app.store.notices.next();
  expect(text).toContain('/report missed its run of 2026-01-05T09:00:00-05:00');
});

test('two processes on one state start one run', async () => {
  const { bot } = await scheduled({ cron: '0 9 * * *' }, '2026-01-05T13:59:00Z');
  const second = await bot.project.open({ clock: bot.clock, tools: [bot.echo] });
  bot.clock.jump(2 * MINUTE);
  await Promise.all([
    bot.app.loops.run('alerts', 'schedules'),
    second.loops.run('alerts', 'schedules'),
  ]);
  expect(await bot.runs()).toHaveLength(1);
});
