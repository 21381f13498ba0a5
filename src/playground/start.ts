import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadToolSpecs, type App, type Ports } from '../app.js';
import { startBot } from '../bot.js';
import { loadCatalog, type Config } from '../catalog/index.js';
import { sampleAnswers } from '../harness/sample-answers.js';
import { buildManifest } from '../slack/manifest.js';
import { sampleAlerts } from './sample-alerts.js';
import { sampleWorkspace } from './sample-workspace.js';
import { startSlackStandIn, type SlackStandIn } from './stand-in/index.js';

export interface Playground {
  slack: SlackStandIn;
  app: App;
  stop(): Promise<void>;
}

/** The real bot, with sample people and a state file of its own that goes when it stops. */
export async function startPlayground(
  config: Config,
  options: { port: number; ports?: Partial<Ports> },
): Promise<Playground> {
  const tools = await loadToolSpecs(config);
  const catalog = loadCatalog(config, tools);
  const alertChannel = catalog.skills
    .flatMap(({ triggers }) => triggers)
    .find(({ type, channel }) => type === 'slack_message' && channel.startsWith('#'))?.channel;
  const { users, channels, roles } = sampleWorkspace(config, catalog);
  const { manifest } = buildManifest(catalog.skills, { emails: true, userGroups: false });
  const slack = await startSlackStandIn({
    port: options.port,
    manifest,
    users,
    channels,
    sampleAlerts: alertChannel ? sampleAlerts(alertChannel) : [],
    rateLimits: true,
  });
  const folder = await mkdtemp(join(tmpdir(), 'skillrail-playground-'));
  const cleanUp = async (): Promise<void> => {
    await slack.close();
    await rm(folder, { recursive: true, force: true });
  };

  try {
    const { botToken, appToken, apiUrl } = slack;
    const own = { ...config, roles, state: join(folder, 'state.db') };
    const bot = await startBot(
      own,
      { botToken, appToken, apiUrl },
      { host: '127.0.0.1', port: 0 },
      { intercept: sampleAnswers(config, catalog, tools), ...options.ports },
    );
    return { slack, app: bot.app, stop: () => bot.stop().finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
