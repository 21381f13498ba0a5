import { setTimeout as sleep } from 'node:timers/promises';
import { textOf } from '../../dist/authoring/playground/stand-in/index.js';
import { spawnBot, startSlack } from '../support/bot.js';
import { median, spread, timeOf, under } from '../support/figures.js';
import { ADMIN, fiveSteps, makeProject } from '../support/project.js';
import { APPROVED_STEP } from '../support/workflow.js';

/** One for each sample, so that none waits for Slack's one post a second in a channel. */
const CHANNELS = Array.from({ length: 11 }, (_, n) => `alerts-${n}`);
const QUIET_MS = 500;

function alertToReply(slack, channel) {
  const title_link = 'http://alertmanager.example/#/alerts?receiver=slack';
  const attachments = [{ title: `[FIRING:1] DiskFull ${channel}`, title_link }];
  return timeOf(() => {
    const alert = slack.postAsBot(channel, { botId: 'B01', username: 'Alertmanager', attachments });
    return slack.until(() => slack.as(ADMIN).thread(alert).length > 0);
  });
}

async function clickToCall(slack, bot, channel, number) {
  const admin = slack.as(ADMIN);
  await slack.as(`U${number}`).command('/approved', channel);
  const card = await slack.until(() =>
    admin.dm().find((message) => textOf(message).includes(`Approval #${number + 1} `)),
  );
  await sleep(QUIET_MS);
  return timeOf(() =>
    Promise.all([bot.says(`Called for ${APPROVED_STEP}`), admin.click(card, 'Approve')]),
  );
}

export default async function () {
  const trigger = CHANNELS.map((name) => ({ type: 'slack_message', channel: `#${name}` }));
  const file = makeProject({
    skills: { respond: { trigger, steps: fiveSteps() } },
    toolSettings: { announces: true },
  });
  const slack = await startSlack(file, { members: CHANNELS.length, channels: CHANNELS });
  const bot = await spawnBot(file, slack);
  const [replies, calls] = [[], []];
  for (const channel of CHANNELS) {
    await sleep(QUIET_MS);
    replies.push(await alertToReply(slack, channel));
  }
  for (const [number, channel] of CHANNELS.entries())
    calls.push(await clickToCall(slack, bot, channel, number));
  await bot.stop();

  const row = (what, times) => under(what, median(times), 250, ' ms', spread(times, ' ms'));
  return [row('Alert to first reply', replies), row('Click to resumed call', calls)];
}
