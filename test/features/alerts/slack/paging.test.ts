import { textOf } from '../../../../src/authoring/playground/stand-in/index.js';
import { startOnCall } from '../../../slack/on-call.js';
import { eventually } from '../../../support/cli.js';
import { allow, HOUR } from '../../../support/fakes.js';
import { startPager } from '../../../support/pager.js';
import { ends, fires } from '../paging.js';

const respond = `trigger: [{ type: slack_message, channel: '#alerts' }, { type: webhook, channel: '#alerts' }]
steps:
  - { id: page, action: pagerduty_create_incident, title: '{{context.trigger.title}}' }
  - { id: say, action: render, template: 'Looked into it', outputs: [text] }`;

async function startPaging(limits = {}) {
  const pager = await startPager();
  const workspace = await startOnCall({
    skills: { respond },
    policies: [allow('pagerduty_create_incident')],
    config: {
      limits,
      connectors: { pagerduty: { routing_key: 'a-routing-key', events_url: pager.url } },
    },
    // The one other address that the bot may reach.
    modelUrl: pager.url,
  });
  return {
    ...workspace,
    pager,
    pagerHas: (...states) => eventually(() => pager.states().join() === states.join()),
    hook: (body) => workspace.bot().app.alerts.receiveWebhook(body),
  };
}

test('while history fails, a resolve reaches the pager and the next firing pages', async () => {
  const { slack, fire, resolve, reply, pagerHas, runs } = await startPaging();
  const first = fire('DiskFull');
  await pagerHas('open');
  slack.faults.inject({ kind: 'outage', method: 'conversations.history' });
  resolve('DiskFull');
  const again = fire('DiskFull');
  await pagerHas('resolved', 'open');
  await reply(first, 'Its page is resolved');
  await reply(again, 'Looked into it');
  const open = (await runs()).filter(({ alert }) => alert && !alert.resolvedAt);
  expect(open.map(({ conversation }) => conversation.thread)).toEqual([again.ts]);
});

test('a resolve that only history has, from before a live firing, does not swallow that firing', async () => {
  const { slack, fire, resolve, reply, pagerHas, stop, restart } = await startPaging();
  const first = fire('DiskFull');
  await reply(first, 'Looked into it');
  await stop();
  resolve('DiskFull');
  slack.faults.inject({ kind: 'outage', method: 'conversations.history' });
  await restart();
  const again = fire('DiskFull');
  await reply(first, 'Fired 2 times');
  slack.faults.clear();
  await pagerHas('resolved', 'open');
  expect(await reply(again, 'Looked into it')).toBeDefined();
});

test('an alert that fired and resolved while the bot was away pages nobody', async () => {
  const { fire, resolve, reply, pager, stop, restart } = await startPaging();
  await stop();
  const missed = fire('DiskFull');
  resolve('DiskFull');
  await restart();
  await reply(missed, 'Looked into it');
  expect(pager.events).toEqual([]);
});

test('a kill -9 while the page is on its way, and another during its resolve, leave it resolved', async () => {
  const { fire, resolve, pager, pagerHas, stop, spawnBot } = await startPaging();
  await stop();
  let kill = await spawnBot();
  pager.after = () => new Promise(() => {});
  fire('DiskFull');
  await pagerHas('open');
  await kill();
  resolve('DiskFull');
  let isResolving = false;
  pager.after = undefined;
  pager.before = ({ event_action }) =>
    event_action === 'resolve' && new Promise(() => (isResolving = true));
  kill = await spawnBot();
  await eventually(() => isResolving);
  await kill();
  pager.before = undefined;
  await spawnBot();
  await pagerHas('resolved');
  expect(pager.events.at(-1).event_action).toBe('resolve');
});

test('an outage that outlasts its cooldown keeps its thread and its page', async () => {
  const { slack, clock, member, hook, reply, pager, pagerHas } = await startPaging();
  await hook(fires('Down'));
  const root = await slack.until(() => member.messages('alerts')[0]);
  await reply(root, 'Looked into it');
  clock.jump(4 * HOUR);
  await hook(fires('Down'));
  await reply(root, 'The same outage as above');
  await eventually(() => pager.events.length === 2);
  await hook(ends('Down'));
  await pagerHas('resolved');
  await reply(root, 'It fired 2 times.');
  expect(member.messages('alerts')).toHaveLength(1);
});

test("a storm's backlog is one message, which is kept up to date", async () => {
  const { slack, clock, member, hook, pager } = await startPaging({ trigger_runs_per_minute: 1 });
  const says = (words) =>
    slack.until(
      () =>
        member
          .messages('alerts')
          .map(textOf)
          .find((it) => it.includes(words)),
      40_000,
    );
  await hook(fires('First', 'warning'));
  await eventually(() => pager.incidents.length === 1);
  for (const name of ['Disk', 'Memory', 'Queue']) await hook(fires(name, 'warning'));
  await hook(fires('Errors', 'error'));
  expect(await says('4 alerts are waiting (1 error, 3 warning)')).toMatch(
    /Errors.*Disk.*Memory.*Queue/s,
  );
  for (const name of ['Disk', 'Memory', 'Queue']) await hook(ends(name, 'warning'));
  await says('1 alert is waiting');
  clock.jump(61_000);
  expect(await says('no alert is waiting any more')).toContain(
    '1 alert started after waiting. 3 alerts resolved while waiting, and paged nobody.',
  );
  await says('Errors');
  expect(member.messages('alerts')).toHaveLength(3);
});
