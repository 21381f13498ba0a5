import { once } from 'node:events';
import { createServer } from 'node:http';
import { startSlackStandIn } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, launch, skillrail } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { startAlertmanager } from './alertmanager.js';
import { HOST } from './local-servers.js';
import { startPrometheus } from './prometheus.js';

/** Gives its address. */
export async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, HOST), 'listening');
  onCleanup(() => server.close().closeAllConnections());
  return `${HOST}:${server.address().port}`;
}

/** `skillrail start`, in its own process, with the stand-in for Slack. */
async function startSkillrail(project) {
  const { manifest } = (await skillrail(project, 'manifest --json')).json;
  const slack = await startSlackStandIn({
    manifest,
    users: [{ id: 'UMEMBER', name: 'member' }],
    channels: [{ name: 'alerts' }, { name: 'incidents' }],
  });
  onCleanup(() => slack.close());
  const bot = launch(project, ['start'], {
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: slack.apiUrl,
    PORT: '0',
  });
  const [, url] = await bot.printed(/"url":"([^"]+)"/);
  return { slack, url };
}

/** Starts Prometheus, the bot and Alertmanager, and tells each of the others. Gives the bot's Slack. */
export async function startChain(project, { rules, scrape, botConfig, alertmanagerConfig }) {
  // Three need each other's addresses, so Prometheus learns Alertmanager's later, from a file.
  const discovery = { file_sd_configs: [{ files: [project.path('targets.yml')] }] };
  const prometheus = await startPrometheus({
    groups: [{ name: 'shop', rules }],
    config: { scrape_configs: [scrape], alerting: { alertmanagers: [discovery] } },
  });
  onCleanup(prometheus.stop);
  project.writeConfig(botConfig(prometheus.url));
  const { slack, url } = await startSkillrail(project);
  const alertmanager = await startAlertmanager(alertmanagerConfig({ project, slack, url }));
  onCleanup(alertmanager.stop);

  project.write('targets.yml', [{ targets: [alertmanager.address] }]);
  // An alert that fired any sooner would not be sent again for a minute.
  await eventually(async () => {
    const { data } = await (await fetch(`${prometheus.url}/api/v1/alertmanagers`)).json();
    return data.activeAlertmanagers.length > 0;
  });
  return slack;
}
