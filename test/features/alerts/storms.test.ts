import { cli } from '../../support/project.js';
import { ends, fires, MINUTE, startPaging } from './paging.js';

const names = (count) => Array.from({ length: count }, (_, index) => `Warning${index}`);
const twoAMinute = { limits: { trigger_runs_per_minute: 2 } };
const TURN = MINUTE + 1000;

test('of 60 warnings, those that resolve while they wait page nobody, and a critical alert pages at once', async () => {
  const bot = await startPaging();
  await bot.hear(...names(60).map((name) => fires(name, 'warning')));
  await bot.hear(fires('Down'));
  expect(bot.paged().sort()).toEqual([...names(20), 'Down'].sort());
  await bot.hear(...names(60).map((name) => ends(name, 'warning')));
  for (let minute = 0; minute < 3; minute++) await bot.later(TURN);
  expect(bot.pager.states()).toEqual([...Array(20).fill('resolved'), 'open']);
});

test('the backlog goes by severity and then by age, also after a restart', async () => {
  const bot = await startPaging({ limits: { trigger_runs_per_minute: 1 } });
  const severities = { A: 'info', B: 'info', C: 'warning', D: 'error', E: 'odd', F: 'warning' };
  for (const [name, severity] of Object.entries(severities)) await bot.hear(fires(name, severity));
  await bot.restart();
  for (let minute = 0; minute < 5; minute++) await bot.later(TURN);
  expect(bot.paged()).toEqual(['A', 'E', 'D', 'C', 'F', 'B']);
});

test('an alert that rises while it waits pages once, as what it has become', async () => {
  const bot = await startPaging(twoAMinute);
  await bot.hear(...names(3).map((name) => fires(name, 'warning')));
  const runs = await bot.hear(fires('Warning2', 'critical'));
  await bot.later(TURN);
  expect(bot.pager.incidents.map(({ severity }) => severity)).toEqual([
    'warning',
    'warning',
    'critical',
  ]);
  expect(runs.at(-1).alert.count).toBe(2);
});

test('an alert that waits past its cooldown still has one run', async () => {
  const bot = await startPaging({ ...twoAMinute, trigger: { cooldown: '5s' } });
  await bot.hear(...names(3).map((name) => fires(name, 'warning')));
  bot.clock.jump(10_000);
  await bot.hear(fires('Warning2', 'warning'));
  expect((await bot.later(TURN)).map(({ alert }) => alert.count)).toEqual([1, 1, 2]);
});

test('a full backlog refuses a webhook, unless it is critical or a resolve', async () => {
  const bot = await startPaging({ limits: { trigger_runs_per_minute: 1, queued_runs: 3 } });
  for (const name of names(4)) await bot.hear(fires(name, 'warning'));
  await expect(bot.hear(fires('More', 'warning'))).rejects.toThrow('Too many alerts are waiting');
  await bot.hear(fires('Down'), ends('Warning0', 'warning'));
  expect([bot.paged(), bot.pager.states()]).toEqual([
    ['Warning0', 'Down'],
    ['resolved', 'open'],
  ]);
});

test('a pause keeps the backlog, and does not turn it away', async () => {
  const bot = await startPaging(twoAMinute);
  await bot.hear(...names(3).map((name) => fires(name, 'warning')));
  await bot.app.pauses.pause(null, cli('UADMIN1'));
  expect(await bot.later(TURN)).toHaveLength(2);
  await bot.app.pauses.resume(null, cli('UADMIN1'));
  await bot.runs();
  expect(bot.paged().sort()).toEqual(names(3));
});
