import { setTimeout as sleep } from 'node:timers/promises';
import { textOf } from '../../../../src/authoring/playground/stand-in/index.js';
import { IN_ALERTS, startOnCall } from '../../../slack/on-call.js';
import { allow } from '../../../support/fakes.js';
import { startPager } from '../../../support/pager.js';

const KINDS = ['DiskFull', 'HighLatency', 'CrashLoop', 'QueueBacklog', 'CertExpiring'];
const respond = `${IN_ALERTS}
steps: [{ id: page, action: pagerduty_create_incident, title: '{{context.trigger.title}}', outputs: [incident_id] }]`;

test.each([
  ['', false],
  [', with a kill -9 in the middle', true],
])(
  '500 alerts of 5 kinds give 5 runs and 5 pages%s',
  async (_, isKilled) => {
    const { events, url } = await startPager();
    const { slack, member, fire, reply, stop, spawnBot, restart, runs, callsTo } =
      await startOnCall({
        skills: { respond },
        policies: [allow('pagerduty_create_incident')],
        config: {
          connectors: { pagerduty: { routing_key: 'a-routing-key', url, events_url: url } },
        },
        rateLimits: true,
      });
    await stop();
    let kill = await spawnBot();
    const alerts = [];
    let reviving;
    for (let n = 0; n < 500; n++) {
      // The kill spares the pages: one in flight would be sent again, under its key, for PagerDuty to merge.
      if (isKilled && n === 240)
        await Promise.all(alerts.slice(0, 5).map((it) => reply(it, 'Completed')));
      alerts.push(fire(KINDS[n % KINDS.length]));
      if (isKilled && n === 250) reviving = kill().then(async () => (kill = await spawnBot()));
      if (n % 20 === 0) await sleep(100);
    }
    await reviving;

    for (const first of alerts.slice(0, 5)) {
      await reply(first, 'Fired 100 times');
      await reply(first, 'skillrail-');
    }
    await kill();
    await restart();
    expect((await runs()).map(({ status, alert }) => [status, alert?.count])).toEqual(
      Array(5).fill(['completed', 100]),
    );
    // Every request counts, so that a page sent twice shows even under one dedup key.
    const pages: string[] = events.map(({ payload }) => payload.summary.split(' ')[1]);
    expect(pages.sort()).toEqual([...KINDS].sort());
    const replies = member.everything().filter(({ bot_id }) => bot_id === slack.botId);
    expect(replies.map((it) => /Fired|skillrail-/.exec(textOf(it))?.[0] ?? '').sort()).toEqual([
      ...Array(5).fill('Fired'),
      ...Array(5).fill('skillrail-'),
    ]);
    // No request got a 429.
    expect(callsTo('chat.postMessage')).toHaveLength(10);
  },
  120_000,
);
