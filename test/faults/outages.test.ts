import { setTimeout as delay } from 'node:timers/promises';
import { startBot } from '../../src/app/bot.js';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { systemClock } from '../../src/core/system.js';
import { onCleanup } from '../support/project.js';
import { dice, isLong, MINUTE } from './form.js';
import { EVERY_KIND_OF_CALL, holdRunsAt, strikeMidRun } from './havoc.js';
import { CENTS_A_RUN } from './orders.js';
import { expectPromisesKept } from './promises.js';
import { startRig } from './rig.js';

const PATIENCE = 6 * MINUTE;
/** Slack's limit, which the bot must keep to while it retries. */
const UPDATES_A_MINUTE = 50;

/** The real clock, but `skip` moves it on and wakes whatever was asleep until then. */
function skippingClock() {
  let ahead = 0;
  const skips = new Set<() => void>();
  const now = () => Date.now() + ahead;
  return {
    now,
    monotonic: now,
    async sleep(ms: number, signal?: AbortSignal) {
      const until = now() + ms;
      do {
        const skipped = new AbortController();
        const wake = () => skipped.abort();
        skips.add(wake);
        signal?.addEventListener('abort', wake);
        if (!signal?.aborted)
          await systemClock.sleep(Math.max(0, until - now()), skipped.signal).catch(() => {});
        signal?.removeEventListener('abort', wake);
        skips.delete(wake);
        signal?.throwIfAborted();
      } while (now() < until);
    },
    skip(ms: number) {
      ahead += ms;
      for (const wake of skips) wake();
    },
  };
}

test(
  'a socket that is dropped at random points loses nothing that was acknowledged',
  async () => {
    const rig = await startRig();
    const { slack, people } = rig;
    const roll = dice('sockets');
    people.attend();
    for (let drop = 0; drop < (isLong ? 8 : 3); drop++) {
      const { ordering } = await strikeMidRun(rig, roll, () => slack.dropSocket());
      await ordering;
      await slack.until(() => slack.connected, MINUTE);
    }
    await people.order();
    const [latest] = await expectPromisesKept(rig);
    expect(latest.inputs.order).toBe(people.placed.at(-1));
  },
  PATIENCE,
);

test(
  'after ten minutes of Slack outage, every card, post and result arrives once',
  async () => {
    // In this process, because a clock is a port, and `skillrail start` has only the real one.
    const clock = skippingClock();
    const rig = await startRig({ processes: 0, clock });
    const { slack, service, people, project, env } = rig;
    const { botToken, appToken, apiUrl } = slack;
    const address = { host: '127.0.0.1', port: 0 };
    const bot = await startBot(project.loadConfig(env), { botToken, appToken, apiUrl }, address, {
      clock,
      env,
    });
    onCleanup(() => bot.stop());
    people.attend();
    const release = await holdRunsAt(rig, EVERY_KIND_OF_CALL);
    await people.leave();

    const endOutage = slack.faults.inject({ kind: 'outage' });
    slack.dropSocket();
    release();
    const isAtRest = async () =>
      (await bot.app.runs.list({ statuses: ['running'], limit: 1 })).length === 0;
    while (!(await isAtRest())) await delay(50);
    const [shown, written] = [people.admin.everything().length, service.received.length];
    for (const endsAt = clock.now() + 10 * MINUTE; clock.now() < endsAt; clock.skip(2500))
      await delay(25);
    expect([people.admin.everything().length, service.received.length]).toEqual([shown, written]);
    expect((await fetch(`${bot.url}/readyz`)).status).toBe(200);

    const updates = slack.calls.filter(({ fault, method }) => fault && method === 'chat.update');
    expect(updates.length).toBeLessThan(UPDATES_A_MINUTE * 11);
    endOutage();
    clock.skip(30_000);
    expect(await expectPromisesKept(rig)).toHaveLength(EVERY_KIND_OF_CALL.length);
  },
  PATIENCE,
);

test(
  'while Slack answers every message with 429, runs go on, and the bot waits as long as it is asked',
  async () => {
    const rig = await startRig();
    const { slack, service, people } = rig;
    const WAIT_SECONDS = 2;
    for (const method of ['chat.postMessage', 'chat.update'])
      slack.faults.inject({ kind: 'rate_limit', method, retryAfterSeconds: WAIT_SECONDS });
    for (let order = 0; order < 3; order++) await people.order();
    people.attend();
    await slack.until(
      () => service.accepted('write').filter(({ ref }) => /ship.c/.test(ref)).length === 3,
      MINUTE,
    );

    const general = slack.channel('general').id;
    const tries = () => slack.calls.filter(({ fault, args }) => fault && args.channel === general);
    await slack.until(() => tries().length >= (isLong ? 15 : 5), 2 * MINUTE);
    const gaps = tries()
      .slice(1)
      .map(({ at }, index) => at - tries()[index].at);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(WAIT_SECONDS * 1000);
    slack.faults.clear();
    expect(await expectPromisesKept(rig)).toHaveLength(3);
  },
  PATIENCE,
);

test(
  'a service that always answers 429 ends its run with the cause, and a model falls back',
  async () => {
    const rig = await startRig({ limits: { retry_time: 1 } });
    const { service, people } = rig;
    const limited = /^order-1$|^order-2.describe|^order-3.charge/;
    service.meddle(({ ref }) => (limited.test(ref) ? 'refuse' : undefined));
    for (let order = 0; order < 3; order++) await people.order();

    const records = await expectPromisesKept(rig, { endings: ['completed', 'failed'] });
    const [write, model, read] = records;
    expect([read.status, model.status, write.status]).toEqual(['failed', 'completed', 'failed']);
    for (const { error } of [read, write]) expect(JSON.stringify(error)).toMatch(/429|rate limit/i);
    const tries = (ref) => service.received.filter((it) => it.ref === ref).length;
    expect(['order-1', 'order-2/describe/a', 'order-3/charge'].map(tries)).toEqual([4, 4, 4]);
    expect(model.total_cost_usd).toBe(0);
  },
  PATIENCE,
);

test(
  'a model that hangs is given up on at its limit, stays paid for, and holds up no other run',
  async () => {
    const rig = await startRig({ limits: { model_timeout: 8 } });
    const { slack, service, people } = rig;
    service.meddle(({ ref }) =>
      ref.startsWith('order-1/describe') ? new Promise(() => {}) : undefined,
    );
    for (let order = 0; order < 2; order++) await people.order();
    const [card] = await slack.until(
      () => people.admin.dm().length > 0 && people.admin.dm(),
      MINUTE,
    );
    expect(textOf(card)).toContain('order-2/charge');

    const [, hung] = await expectPromisesKept(rig);
    expect(hung.total_cost_usd).toBe(CENTS_A_RUN / 100);
    expect(JSON.stringify(hung.steps)).toContain('time limit of 8s');
  },
  PATIENCE,
);
