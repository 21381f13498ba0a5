import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { Command } from 'commander';
import type { App } from '../app/app.js';
import type { Ports } from '../app/ports.js';
import type { Reader } from '../app/reader.js';
import type { Config } from '../catalog/index.js';
import { usesVariable } from '../catalog/needs.js';
import { formatDuration } from '../core/duration.js';
import type { Chat, Log } from '../core/ports.js';
import type { RunId } from '../core/run.js';
import { Secrets } from '../core/secrets/index.js';
import { silentLog } from '../core/system.js';
import { listOf } from '../core/wording.js';
import { retryingService, type LookupRetry } from '../service/lookup-retry.js';
import type { RunView } from '../service/run-view.js';
import type { Store } from '../store/index.js';
import { say } from '../terminal/output.js';
import { loadProject, wantsJson, type Project } from '../terminal/project.js';
import { isolationEntry } from './isolation-entry.js';
import { showProgress } from './progress.js';

/** How long a command waits for a run's Slack messages to be sent. The bot sends the rest. */
const DELIVERY_TIMEOUT_MS = 20_000;

/** The project's state, open for one command. */
export interface ReadSession<A extends Reader = Reader> {
  /** Its methods retry while Slack's role lookups are unavailable. */
  app: A;
  json: boolean;
}

export interface Session extends ReadSession<App> {
  /** The same app without those retries, for a server that must keep answering clients. */
  appWithoutRetries: App;
  /** Works on a run until it ends or starts a long wait, and shows its progress. */
  follow(id: RunId): Promise<RunView>;
  /** Like `follow`, but leaves the run to the bot if this shell lacks variables that it needs. */
  resume(id: RunId): Promise<RunView>;
}

/** Opens the state read-only. Needs no signing key. */
export async function withReader<T>(
  command: Command,
  work: (session: ReadSession) => Promise<T>,
): Promise<T> {
  const project = loadProject(command);
  const { config } = project;
  const { openReader } = await import('../app/reader.js');
  const reader = await openReader(config, await portsFor(project, () => config));
  try {
    return await work({ app: withLookupRetries(reader), json: wantsJson(command) });
  } finally {
    await reader.close();
  }
}

/** Opens the state for writing. */
export async function withSession<T>(
  command: Command,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const project = loadProject(command);
  const { slack } = project;
  // Read through the app once it exists, because a long-running command reloads its config.
  let loaded: { config: Config } = project;
  const ports = await portsFor(project, () => loaded.config);
  const { createApp } = await import('../app/app.js');
  const app = (loaded = await createApp(project.config, ports, 'command'));
  const bot = slack && (await import('../app/slack-app.js'));

  const follow = async (id: RunId): Promise<RunView> => {
    const progress = showProgress(app, id);
    const delivery = slack && bot?.deliver(app, slack);
    try {
      await app.worker.follow(id);
      if (delivery) await awaitDelivery(app, id);
      return await app.runs.view(id);
    } finally {
      await progress.stop();
      await delivery?.stop();
    }
  };

  const resume = async (id: RunId): Promise<RunView> => {
    const run = await app.runs.view(id);
    const skill = app.catalog.skills.find(({ name }) => name === run.skill.name);
    const missing = app.missingVariables.filter(
      (name) => !skill || usesVariable(skill, app.config, name),
    );
    if (missing.length === 0 || run.endedAt) return follow(id);
    say(
      `This shell lacks ${listOf(missing)}, so the run is left for the bot. To carry on here, set what it lacks and run: skillrail runs resume ${id}`,
    );
    return run;
  };

  try {
    return await work({
      app: withLookupRetries(app),
      appWithoutRetries: app,
      json: wantsJson(command),
      follow,
      resume,
    });
  } finally {
    await app.close();
  }
}

async function portsFor({ env, slack }: Project, config: () => Config): Promise<Partial<Ports>> {
  const ports = { env, log: errorLog(() => config().secrets), isolationEntry };
  if (!slack) return { ...ports, chat: printedChat };
  const { withSlack } = await import('../app/slack-app.js');
  return withSlack(slack, ports);
}

function withLookupRetries<A extends Reader>(app: A): A {
  return { ...app, ...retryingService(app, lookupRetryOf(app)) };
}

/** Makes a command wait for Slack's role lookups, with one notice. */
export function lookupRetryOf(app: Reader): LookupRetry {
  const { clock } = app.ports;
  const limitMs = (): number => app.config.limits.lookup_time * 1000;
  let hasSaid = false;
  const pause = (ms: number, cause: Error): Promise<void> => {
    if (!hasSaid)
      say(`${cause.message} Waiting for Slack, for up to ${formatDuration(limitMs())}.`);
    hasSaid = true;
    return clock.sleep(ms);
  };
  return { clock, limitMs, pause };
}

/** Loops because each delivered post wakes the run, which may then post again. */
async function awaitDelivery({ worker, store }: App, id: RunId): Promise<void> {
  let giveUpAt = performance.now() + DELIVERY_TIMEOUT_MS;
  while (performance.now() < giveUpAt) {
    const isStale = (await store.outbox.staleRuns()).some((run) => run.id === id);
    if (!(await store.leases.isAtRest(id))) {
      await worker.follow(id);
      giveUpAt = performance.now() + DELIVERY_TIMEOUT_MS;
    } else if (isStale) await delay(50);
    else return;
  }
}

/** Prints posts when there is no bot token. Posts of runs from elsewhere stay queued for the bot. */
export function printedChat(outbox: Chat, store: Store): Chat {
  return {
    async send(runId, key, post) {
      const { requested, calls } = await store.runs.load(runId);
      if (requested.via !== 'cli' || calls.get(key)?.deferred) return outbox.send(runId, key, post);
      const channel = post.channel ?? 'the thread';
      const content = [post.file && `[file ${post.file.name}]`, post.text]
        .filter(Boolean)
        .join('\n');
      say(
        `\nSlack post to ${channel} (not sent: no SLACK_BOT_TOKEN)\n${content.replace(/^/gm, '  | ')}\n`,
      );
      return { channel, id: 'not-sent', sent: false };
    },
  };
}

/** A command logs only errors, such as a full disk. */
function errorLog(secrets: () => string[]): Log {
  return {
    ...silentLog,
    error: (fields, message) =>
      say(new Secrets(secrets()).redactText(`${message}: ${inspect(fields)}`)),
  };
}
