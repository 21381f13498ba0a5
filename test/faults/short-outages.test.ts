import { setTimeout as delay } from 'node:timers/promises';
import { isLong, MINUTE } from './form.js';
import { EVERY_KIND_OF_CALL, holdRunsAt } from './havoc.js';
import { CENTS_A_RUN } from './orders.js';
import { expectPromisesKept } from './promises.js';
import { startRig, type Rig } from './rig.js';

const PATIENCE = 6 * MINUTE;
const OUTAGE_MS = isLong ? 20_000 : 8000;

/** Kills the bot with a run in every kind of call. The next one has nobody's roles in memory. */
async function killMidRuns(rig: Rig) {
  rig.people.attend();
  const release = await holdRunsAt(rig, EVERY_KIND_OF_CALL);
  await rig.people.leave();
  await rig.kill();
  release();
}

test.each([
  ['503', { kind: 'outage' }],
  ['429', { kind: 'rate_limit', retryAfterSeconds: 2 }],
])(
  'while Slack answers user lookups with %s, runs and commands wait, and then complete',
  async (_status, fault) => {
    const rig = await startRig();
    const { slack, service, people } = rig;
    await killMidRuns(rig);
    const endOutage = slack.faults.inject({ ...fault, method: 'users.info' });
    const before = service.received.length;
    await rig.start();
    await slack.until(() => slack.connected, MINUTE);
    await people.order();
    await slack.until(() => slack.calls.some((call) => call.fault), MINUTE);
    await delay(OUTAGE_MS);
    expect(service.received.slice(before)).toEqual([]);

    endOutage();
    expect(await expectPromisesKept(rig)).toHaveLength(EVERY_KIND_OF_CALL.length + 1);
  },
  PATIENCE,
);

test.each(['model', 'read'])(
  'a %s that is overloaded for a while is waited for, across a kill, and costs no more',
  async (kind) => {
    const rig = await startRig();
    const { slack, service, people } = rig;
    const endOutage = service.meddle((request) => (request.kind === kind ? 'overload' : undefined));
    const isWaiting = (order) =>
      service.received.filter(({ ref, refused }) => refused && ref.startsWith(order)).length > 1;
    for (let order = 0; order < 2; order++) await people.order();
    await slack.until(() => people.placed.every(isWaiting), MINUTE);
    const shown = () => JSON.stringify(people.member.everything());
    await slack.until(() => shown().includes('next try'), MINUTE);
    await rig.kill();
    await Promise.all([rig.start(), delay(OUTAGE_MS)]);
    endOutage();

    const records = await expectPromisesKept(rig);
    expect(records.map((record) => record.total_cost_usd)).toEqual(
      Array(2).fill(CENTS_A_RUN / 100),
    );
    expect(service.accepted('model').length).toBeGreaterThanOrEqual(2 * (CENTS_A_RUN - 1));
  },
  PATIENCE,
);

test(
  'a bot that starts during a Slack outage pages at once, and finishes its runs when Slack is back',
  async () => {
    const page = {
      trigger: { type: 'webhook' },
      steps: [{ id: 'page', action: 'plain_write', inputs: { ref: 'page' } }],
    };
    const token = 'a-token-for-the-fault-tests';
    const rig = await startRig({ skills: { page }, config: { http: { webhook_token: token } } });
    const { slack, service } = rig;
    await killMidRuns(rig);
    const endOutage = slack.faults.inject({ kind: 'outage' });
    await rig.start();

    const labels = { alertname: 'DiskFull' };
    const alerts = [{ status: 'firing', labels, annotations: {} }];
    const { status } = await fetch(`${rig.bots[0].url}/webhooks/alertmanager`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ version: '4', status: 'firing', commonLabels: labels, alerts }),
    });
    expect(status).toBe(200);
    await slack.until(() => service.accepted('write').some(({ ref }) => ref === 'page'), MINUTE);
    await delay(OUTAGE_MS);

    endOutage();
    expect(await expectPromisesKept(rig)).toHaveLength(EVERY_KIND_OF_CALL.length);
  },
  PATIENCE,
);
