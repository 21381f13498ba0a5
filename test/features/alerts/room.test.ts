import { eventually } from '../../support/cli.js';
import { spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { webhook } from './setup.js';

const held = (who) => [{ id: 'a', action: 'hold', value: who }];
const command = { permissions: ['everyone'], steps: held('{{context.user.id}}') };
const responder = {
  trigger: { type: 'webhook' },
  steps: held('{{context.trigger.labels.severity}}'),
};

/** Each run stays in its one call until the test lets it go. */
async function busyBot({ skills = { command, responder }, limits = {} } = {}) {
  const started = [];
  const atWork = [];
  const answer = ({ value }) =>
    new Promise((resolve) => {
      started.push(value);
      atWork.push({ who: value, finish: () => resolve({ value }) });
    });
  const config = { limits: { trigger_runs_per_minute: 1000, ...limits } };
  const app = await makeProject({ skills, config }).open({ tools: [spyTool('hold', { answer })] });
  app.worker.serve();
  let alerts = 0;
  const holds = (who) => atWork.filter((run) => run.who === who).length;
  const finish = (oldest) => atWork.splice(0, oldest).forEach((run) => run.finish());
  return {
    app,
    started,
    holds,
    reaches: (who, places) => eventually(() => holds(who) >= places),
    async ask(id, times = 1, skill = 'command') {
      for (let i = 0; i < times; i++) await app.start(skill, { actor: { id, via: 'api' } });
    },
    async fire(severity, times = 1) {
      for (let i = 0; i < times; i++)
        await app.alerts.receiveWebhook(webhook({ alertname: `Alert${++alerts}`, severity }));
      await app.loops.run('alerts', 'schedules');
    },
    finish,
    /** Ends a run, and waits for another to take its place. */
    async turnOver() {
      const before = started.length;
      finish(1);
      await eventually(() => started.length > before);
    },
  };
}

test("one person's 55 slow commands leave places for an alert, and for someone else", async () => {
  const bot = await busyBot();
  await bot.ask('UMEMBER', 55);
  await bot.reaches('UMEMBER', 32);
  await bot.fire('warning');
  await bot.reaches('warning', 1);
  await bot.ask('UMANAGER');
  await bot.reaches('UMANAGER', 1);
  expect(bot.holds('UMEMBER')).toBe(32);
});

test('people together leave a fifth to triggers, and warnings leave the last to critical alerts', async () => {
  const bot = await busyBot({ limits: { active_runs: 10 } });
  for (const id of ['UMEMBER', 'UMANAGER', 'UADMIN1']) await bot.ask(id, 10);
  await eventually(() => bot.started.length >= 8);
  await bot.fire('warning', 5);
  await bot.reaches('warning', 1);
  await bot.fire('critical');
  await bot.reaches('critical', 1);
  expect(bot.started.slice(8)).toEqual(['warning', 'critical']);
});

test('a storm of warnings leaves places for a person, and for critical alerts', async () => {
  const bot = await busyBot();
  await bot.fire('warning', 60);
  await bot.reaches('warning', 36);
  await bot.ask('UMEMBER');
  await bot.reaches('UMEMBER', 1);
  await bot.fire('critical', 13);
  await bot.reaches('critical', 13);
  expect(bot.started).toHaveLength(50);
});

test("the places that one person's runs leave go to another's, until each holds about as many", async () => {
  const bot = await busyBot({ limits: { active_runs: 20 } });
  await bot.ask('UMEMBER', 30);
  await bot.reaches('UMEMBER', 13);
  await bot.ask('UMANAGER', 30);
  await bot.reaches('UMANAGER', 3);
  bot.finish(5);
  await bot.reaches('UMANAGER', 7);
  expect([bot.holds('UMEMBER'), bot.holds('UMANAGER')]).toEqual([8, 7]);
});

test('with one place, people take turns, and alerts go before them by severity', async () => {
  const bot = await busyBot({ limits: { active_runs: 1 } });
  await bot.ask('UMEMBER', 5);
  await bot.reaches('UMEMBER', 1);
  await bot.ask('UMANAGER', 5);
  await bot.ask('UADMIN1');
  for (const severity of ['warning', 'critical', 'error']) await bot.fire(severity);
  for (let i = 0; i < 7; i++) await bot.turnOver();
  expect(bot.started.join(' ')).toBe(
    'UMEMBER critical error warning UMANAGER UADMIN1 UMEMBER UMANAGER',
  );
});

test('with no trigger in any skill, no place is kept', async () => {
  const bot = await busyBot({ skills: { command }, limits: { active_runs: 2 } });
  await bot.ask('UMEMBER', 3);
  await bot.reaches('UMEMBER', 2);
  expect(bot.started).toHaveLength(2);
});

test('a queue that people have filled still takes an alert', async () => {
  const bot = await busyBot({ limits: { active_runs: 2, queued_runs: 2 } });
  await bot.ask('UMEMBER');
  await bot.reaches('UMEMBER', 1);
  await bot.ask('UMEMBER', 2);
  await expect(bot.ask('UMANAGER')).rejects.toMatchObject({ code: 'limit_exceeded' });
  await bot.fire('critical');
  await bot.reaches('critical', 1);
  expect(bot.started).toEqual(['UMEMBER', 'critical']);
});

test("people's endless code steps do not hold up an alert's", async () => {
  const code = (text) => ({ id: 'b', action: 'execute_code', language: 'javascript', code: text });
  const bot = await busyBot({
    limits: { code_timeout: 3600 },
    skills: {
      spin: { permissions: ['everyone'], steps: [code('while (true);')] },
      responder: { ...responder, steps: [code('return {};'), ...responder.steps] },
    },
  });
  await bot.ask('UMEMBER', 6, 'spin');
  await eventually(async () => {
    const runs = await bot.app.runs.list({ limit: 9 });
    return runs.every(({ steps }) => steps[0].status === 'running');
  });
  await bot.fire('critical');
  await bot.reaches('critical', 1);
  expect(bot.started).toEqual(['critical']);
});
