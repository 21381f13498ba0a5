import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toolSpecs } from '../../src/app.js';
import { startBot, type Bot } from '../../src/bot.js';
import { loadCatalog, loadConfig } from '../../src/catalog/index.js';
import type { Fetch } from '../../src/core/ports.js';
import { startSlackStandIn, textOf, type UserDriver } from '../../src/playground/stand-in/index.js';
import { buildManifest } from '../../src/slack/index.js';

interface Options {
  /** Each skill's YAML, less its name and description. Everyone may run it unless it says. */
  skills: Record<string, string>;
  config?: string;
  extraScopes?: string[];
  /** With it, the bot listens on HTTP. */
  signingSecret?: string;
}

type Defer = (cleanUp: () => unknown) => void;
export type Workspace = Awaited<ReturnType<typeof startWorkspace>>;

/** Gives a way to start the real bot against the stand-in, and ends both after each test. */
export function useWorkspace() {
  const cleanUps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });
  return (options: Options) => startWorkspace(options, (cleanUp) => cleanUps.push(cleanUp));
}

function writeProject({ skills, config = '' }: Options, defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-slack-'));
  defer(() => rmSync(folder, { recursive: true }));
  for (const name of ['skills', 'policies']) mkdirSync(join(folder, name));
  for (const [name, yaml] of Object.entries(skills)) {
    const permissions = yaml.includes('permissions:') ? '' : 'permissions: [everyone]\n';
    const heading = `name: ${name}\ndescription: The ${name} skill\n${permissions}`;
    writeFileSync(join(folder, 'skills', `${name}.yaml`), heading + yaml);
  }
  writeFileSync(join(folder, 'skillrail.yml'), `roles: { admin: [U01ADMIN] }\n${config}`);
  return join(folder, 'skillrail.yml');
}

async function startWorkspace(options: Options, defer: Defer) {
  const { config } = loadConfig(writeProject(options, defer), {});
  const catalog = loadCatalog(config, toolSpecs(config));
  expect(catalog.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const { manifest } = buildManifest(catalog.skills, { emails: false, userGroups: false });
  manifest.oauth_config.scopes.bot.push(...(options.extraScopes ?? []));
  const slack = await startSlackStandIn({
    manifest,
    users: ['member', 'other', 'admin'].map((name) => ({ id: `U01${name.toUpperCase()}`, name })),
    channels: [
      { name: 'general' },
      { name: 'reports' },
      { name: 'uninvited', botIsMember: false },
      { name: 'secret', botIsMember: false, private: true },
      { name: 'partners', extShared: true },
    ],
  });
  defer(() => slack.close());

  const { botToken, appToken, apiUrl } = slack;
  const { signingSecret } = options;
  const settings = { botToken, apiUrl, ...(signingSecret ? { signingSecret } : { appToken }) };
  const holds = new Map<string, Promise<void>>();
  const heldFetch: Fetch = async (target, init) => {
    const url = new URL(target instanceof Request ? target.url : target);
    if (url.origin !== slack.url) throw new Error(`${url.origin} is not the stand-in.`);
    await holds.get(url.pathname.replace('/api/', ''));
    return fetch(url, init);
  };
  const errors: unknown[] = [];
  const log = {
    debug() {},
    info() {},
    warn() {},
    error: (...entry: unknown[]) => errors.push(entry),
  };

  let bot: Bot | undefined;
  async function stop() {
    await bot?.stop();
    bot = undefined;
  }
  async function restart() {
    await stop();
    bot = await startBot(
      config,
      settings,
      { host: '127.0.0.1', port: 0 },
      { fetch: heldFetch, log },
    );
  }
  defer(stop);
  await restart();

  return {
    slack,
    config,
    settings,
    errors,
    member: slack.as('U01MEMBER'),
    other: slack.as('U01OTHER'),
    admin: slack.as('U01ADMIN'),
    stop,
    restart,
    bot: () => bot!,
    runs: () => bot!.app.runs.list({ limit: 100 }),
    callsTo: (wanted: string) => slack.calls.filter(({ method }) => method === wanted),

    /** Keeps calls to a method from reaching Slack, until the returned function is called. */
    hold: (method: string) => {
      let release = () => {};
      holds.set(method, new Promise((resolve) => (release = resolve)));
      defer(release);
      return release;
    },

    /** Starts a bot in its own process, and gives the way to `kill -9` it. */
    spawnBot: async () => {
      const child = fork(new URL('bot-process.mjs', import.meta.url), [
        config.file,
        JSON.stringify(settings),
      ]);
      const exited = once(child, 'exit');
      const kill = () => (child.kill('SIGKILL'), exited);
      defer(kill);
      await once(child, 'message');
      return kill;
    },

    /** The latest run in a channel, once its status, checklist and result all show that it is over. */
    ended: (user: UserDriver, channel?: string) =>
      slack.until(() => {
        const status = user.messages(channel).at(-1);
        const thread = status ? user.thread(status) : [];
        const result = thread.find((message) => textOf(message).includes('Run again'));
        const isLive = /Queued|Running|Waiting|Cancelling|\nCancel$/;
        if (!result || [status, thread[0]].some((it) => isLive.test(textOf(it)))) return undefined;
        return { status, thread, result, text: thread.map(textOf).join('\n') };
      }, 25_000),
  };
}
