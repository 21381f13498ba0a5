import { setTimeout as delay } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { startSlackStandIn } from '../../src/authoring/playground/stand-in/index.js';
import { launch, skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';
import { MINUTE } from './form.js';
import { orderProject } from './orders.js';
import { startPeople } from './people.js';
import { startService } from './service.js';

/** The bot posts once a second in a channel, so orders take turns among these. */
export const CHANNELS = ['general', 'north', 'south', 'east', 'west'];

export const STATE_FILE = 'data/skillrail.db';

interface Options {
  /** The config's `state`. By default a SQLite file in the project. */
  state?: string;
  processes?: number;
  limits?: { daily_cost_usd?: number; [limit: string]: unknown };
  /** More skills and files, and more for the config and for the environment. */
  skills?: object;
  config?: object;
  files?: object;
  env?: object;
  /** The stand-in's. */
  clock?: object;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/**
 * Real `skillrail start` processes on one state, with the Slack stand-in and a counting service.
 * `UMEMBER` may run `/order order-1`, which `UADMIN` approves. All of it ends with the test.
 */
export async function startRig(options: Options = {}) {
  const { state, processes = 1, limits = {}, skills, config, files, clock } = options;
  const service = await startService();
  const project = makeProject({
    ...orderProject({ ...(state && { state }), limits, ...config }, skills),
    files,
  });
  const { manifest } = (await skillrail(project, 'manifest --json')).json;
  const slack = await startSlackStandIn({
    manifest,
    clock,
    users: [
      { id: 'UMEMBER', name: 'member' },
      { id: 'UADMIN', name: 'admin' },
    ],
    channels: [...CHANNELS, 'ledger', 'other'].map((name) => ({ name })),
  });
  onCleanup(() => slack.close());
  const env = {
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: slack.apiUrl,
    SKILLRAIL_AUDIT_KEY: 'a-key-for-the-fault-tests-and-nothing-else',
    SERVICE_URL: `${service.url}/cli`,
    PORT: '0',
    ...options.env,
  };

  const bots = [];
  const launched = [];
  /** Resolves once process `index` is ready. */
  async function start(index = 0) {
    const bot = (bots[index] = launch(project, ['start'], {
      ...env,
      SERVICE_URL: `${service.url}/${index}`,
    }));
    launched.push(bot);
    // Four bots that start together on a busy machine each get a small part of a core.
    [, bot.url] = await bot.printed(/"url":"([^"]+)".*Skillrail is ready/, 3 * MINUTE);
  }
  await Promise.all(Array.from({ length: processes }, (_, index) => start(index)));

  return {
    slack,
    service,
    project,
    env,
    limits,
    people: startPeople(slack, service, CHANNELS),
    /** The latest process at each index, with its `pid` and `url`. */
    bots,
    start,
    /** The index of the process that the service last heard from. */
    lastSender: () => Number(service.received.at(-1)?.sender ?? 0),
    async kill(index = 0) {
      // A process that died of itself has an exit code, and one that is killed has none.
      const code = await bots[index].kill('SIGKILL');
      if (code !== null) throw new Error(`It had already ended:\n${bots[index].seen.stderr}`);
    },
    async freeze(index = 0) {
      process.kill(bots[index].pid, 'SIGSTOP');
      // Frozen with SQLite's write lock, it would hold up every other process until it thawed.
      while (!state && isLocked(project.path(STATE_FILE))) {
        process.kill(bots[index].pid, 'SIGCONT');
        await delay(5);
        process.kill(bots[index].pid, 'SIGSTOP');
      }
    },
    thaw: (index = 0) => process.kill(bots[index].pid, 'SIGCONT'),
    cli: (args: string) => skillrail(project, args, env),
    launch: (args: string) => launch(project, args.split(' '), env),
    /** What every process so far has logged. */
    log: () => launched.map(({ seen }) => seen.stderr).join(''),
  };
}

function isLocked(path: string) {
  const state = new Sqlite(path, { timeout: 500 });
  try {
    state.exec('BEGIN IMMEDIATE');
    return false;
  } catch {
    return true;
  } finally {
    state.close();
  }
}
