import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../../app/app.js';
import { startBot } from '../../app/bot.js';
import { loadCheckedCatalog, reloadCatalog } from '../../app/catalog.js';
import type { Ports } from '../../app/ports.js';
import type { Reloadable } from '../../app/reload.js';
import { loadToolSpecs } from '../../app/tools.js';
import type { Catalog, Config } from '../../catalog/index.js';
import type { RunId } from '../../core/run.js';
import { checkSyntax } from '../../sandbox/syntax.js';
import { buildManifest, type Manifest } from '../../slack/manifest.js';
import { sampleAnswers } from '../skill-tests/sample-answers.js';
import { sampleAlerts } from './sample-alerts.js';
import { sampleWorkspace } from './sample-workspace.js';
import { startSlackStandIn, type SlackStandIn } from './stand-in/index.js';

export interface Playground extends Reloadable {
  slack: SlackStandIn;
  /** Where its bot takes webhooks. */
  url: string;
  stop(): Promise<void>;
}

/** The real bot, with sample people and a state file of its own that goes when it stops. */
export async function startPlayground(
  config: Config,
  options: { port: number; ports?: Partial<Ports> },
): Promise<Playground> {
  const tools = await loadToolSpecs(config);
  const catalog = await loadCheckedCatalog(config, tools, checkSyntax);
  const alertChannel = catalog.skills
    .flatMap(({ triggers }) => triggers)
    .find(({ type, channel }) => type === 'slack_message' && channel.startsWith('#'))?.channel;
  const { users, channels, roles } = sampleWorkspace(config, catalog);
  const slack = await startSlackStandIn({
    port: options.port,
    manifest: manifestFor(catalog),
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
    const sampledRuns = new Set<RunId>();
    let samples = sampleAnswers(config, catalog, tools, sampledRuns);
    const bot = await startBot(
      own,
      { botToken, appToken, apiUrl },
      { host: '127.0.0.1', port: 0 },
      { intercept: (call) => samples(call), ...options.ports },
    );
    let described = { config, tools };
    const reload = async ({ config: edited, env }: Settings): Promise<void> => {
      // Under the same config and tools, only the edited skills are compiled.
      if (!isDeepStrictEqual(edited, described.config))
        described = { config: edited, tools: await loadToolSpecs(edited) };
      const { config, tools } = described;
      const catalog = await reloadCatalog(bot.app.catalog, config, tools, checkSyntax);
      const { channels, roles } = sampleWorkspace(config, catalog);
      for (const channel of channels) slack.addChannel(channel);
      slack.install(manifestFor(catalog));
      await bot.reload({ config: { ...config, roles }, env });
      samples = sampleAnswers(config, catalog, tools, sampledRuns);
    };
    return { slack, url: bot.url, app: bot.app, reload, stop: () => bot.stop().finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

function manifestFor({ skills }: Catalog): Manifest {
  return buildManifest(skills, { emails: true, userGroups: false }).manifest;
}
