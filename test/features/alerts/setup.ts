import { fakeDirectory, jumpingClock, spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';

let posted = 0;

/** As Alertmanager's default template posts it. */
export function message(title, { state = 'FIRING:1', text = '', ...rest } = {}) {
  const ts = `1700000000.${String(++posted).padStart(6, '0')}`;
  const attachment = {
    title: `[${state}] ${title}`,
    text,
    title_link: 'http://alertmanager.example/#/alerts?receiver=slack',
  };
  return {
    type: 'message',
    subtype: 'bot_message',
    bot_id: 'BALERTS',
    channel: 'CALERTS',
    ts,
    text: '',
    attachments: [attachment],
    ...rest,
  };
}

export function webhook(labels, status = 'firing') {
  const alerts = [{ status, labels, annotations: {}, fingerprint: JSON.stringify(labels) }];
  return {
    version: '4',
    status,
    receiver: 'skillrail',
    groupKey: JSON.stringify(labels),
    groupLabels: labels,
    commonLabels: labels,
    commonAnnotations: {},
    alerts,
  };
}

export async function setUp({ now, ...project }) {
  const clock = jumpingClock(now);
  const [echo, fix] = [spyTool('echo'), spyTool('fix', { effect: 'write' })];
  const directory = fakeDirectory();
  directory.channelName = async (id) => {
    if (directory.down) throw new Error('Slack is down');
    return id.slice(1).toLowerCase();
  };
  const made = makeProject(project);
  const open = () => made.open({ clock, directory, tools: [echo, fix] });

  const bot = {
    clock,
    directory,
    echo,
    fix,
    project: made,
    app: await open(),
    restart: async () => {
      await bot.app.close();
      bot.app = await open();
    },
    /** Works until nothing more is due, and gives every run, oldest first. */
    runs: async () => {
      const { app } = bot;
      let runs = [];
      for (let round = 0; round < 2; round++) {
        await app.loops.run('alerts', 'schedules');
        runs = await Promise.all((await app.runs.list({ limit: 1000 })).reverse().map(app.settle));
      }
      return runs;
    },
    hear: async (...events) => {
      for (const event of events)
        await (event.alerts
          ? bot.app.alerts.receiveWebhook(event)
          : bot.app.alerts.receiveMessage(event));
      return bot.runs();
    },
  };
  return bot;
}
