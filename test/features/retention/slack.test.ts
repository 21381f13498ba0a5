import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { IN_ALERTS, REPORT, startOnCall } from '../../slack/on-call.js';
import { eventually } from '../../support/cli.js';
import { HOUR } from '../../support/fakes.js';

const NOTE = 'Its inputs, results and files were dropped on';

async function setUp() {
  const workspace = await startOnCall({
    skills: {
      respond: `${IN_ALERTS}\n${REPORT}\nfollow_ups: [{ skill: dig, label: Dig }]`,
      dig: REPORT,
    },
    config: { limits: { artifact_days: 1 } },
  });
  const { bot, clock, runs, restart } = workspace;
  const delivered = () =>
    eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
  return {
    ...workspace,
    delivered,
    /** The bot prunes as it starts. */
    age: async () => {
      await delivered();
      clock.jump(25 * HOUR);
      await restart();
      await eventually(async () => (await runs()).every(({ droppedAt }) => droppedAt));
    },
  };
}

test('Run again on a dropped run says why, and starts nothing', async () => {
  const { slack, member, ended, age, runs } = await setUp();
  await member.command('/dig');
  const { result } = await ended(member);
  await age();
  await member.click(result, 'Run again');
  await slack.until(() => member.ephemerals().some((it) => textOf(it).includes(NOTE)));
  expect(await runs()).toHaveLength(1);
});

test("a dropped run's alert can be resolved, which leaves its messages as they are", async () => {
  const { slack, member, fire, resolve, reply, age, delivered, runs } = await setUp();
  const alert = fire('DiskFull');
  const result = await reply(alert, 'Looked into it');
  await age();
  const before = member.thread(alert).map(textOf);

  await member.click(result, 'Dig');
  await slack.until(() => member.ephemerals().some((it) => textOf(it).includes(NOTE)));
  resolve('DiskFull');
  await reply(alert, 'The alert is resolved');
  await delivered();
  expect(member.thread(alert).map(textOf)).toEqual([...before, expect.stringContaining(NOTE)]);
  expect(await runs()).toHaveLength(1);
});
