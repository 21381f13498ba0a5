import { fork } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { startBot, type Bot } from '../../src/app/bot.js';
import { loadCatalog } from '../../src/app/catalog.js';
import type { Ports } from '../../src/app/ports.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import {
  startSlackStandIn,
  textOf,
  type UserDriver,
} from '../../src/authoring/playground/stand-in/index.js';
import type { ChannelSpec } from '../../src/authoring/playground/stand-in/options.js';
import type { GroupSpec, UserSpec } from '../../src/authoring/playground/stand-in/protocol.js';
import type { Fetch } from '../../src/core/ports.js';
import type { Tool } from '../../src/core/tool.js';
import { buildManifest } from '../../src/slack/index.js';
import { jumpingClock } from '../support/fakes.js';
import { makeProject, onCleanup } from '../support/project.js';

interface Options {
  /** Each skill's YAML, less its name and description. Everyone may run it unless it says. */
  skills: Record<string, string>;
  config?: object;
  policies?: object[];
  /** Makes the project's SQLite database. */
  sql?: string;
  extraScopes?: string[];
  /** Besides the usual ones, and listed ahead of them. */
  users?: UserSpec[];
  channels?: ChannelSpec[];
  groups?: GroupSpec[];
  tools?: Tool[];
  models?: Ports['models'];
  rateLimits?: boolean;
  /** The one address besides the stand-in's that the bot may call. */
  modelUrl?: string;
  /** Answers a call in Slack's place, when it gives a body. */
  answer?: (method: string, args: URLSearchParams) => object | undefined;
  /** With it, the bot listens on HTTP. */
  signingSecret?: string;
}

export type Workspace = Awaited<ReturnType<typeof startWorkspace>>;

/** A request to the bot's HTTP address, signed as Slack signs them. */
export function sendSigned(
  { bot }: Workspace,
  body: string,
  type: string,
  secret: string,
  ageSeconds = 0,
) {
  const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
  const signature = createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex');
  return fetch(`${bot().url}/slack/events`, {
    method: 'POST',
    body,
    headers: {
      'content-type': type,
      'x-slack-request-timestamp': timestamp,
      'x-slack-signature': `v0=${signature}`,
    },
  });
}

function withHeading([name, yaml]: [string, string]) {
  const permissions = yaml.includes('permissions:') ? '' : 'permissions: [everyone]\n';
  const description = /^description:/m.test(yaml) ? '' : `description: The ${name} skill\n`;
  return [name, `name: ${name}\n${description}${permissions}${yaml}`];
}

/** The real bot, connected to the stand-in. Both end with the test. */
export async function startWorkspace(options: Options) {
  const errors: unknown[] = [];
  const warnings: string[] = [];
  // The bot recovers from much, a layout that Slack refuses included, but always logs it.
  onCleanup(() => expect(errors).toEqual([]));
  const project = makeProject({
    policies: options.policies,
    sql: options.sql,
    skills: Object.fromEntries(Object.entries(options.skills).map(withHeading)),
    config: { roles: { admin: ['U01ADMIN'] }, ...options.config },
  });
  const { tools = [] } = options;
  const config = project.loadConfig();
  const catalog = loadCatalog(config, [...(await loadToolSpecs(config)), ...tools]);
  expect(catalog.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const { manifest } = buildManifest(catalog.skills, {
    emails: false,
    userGroups: !!options.groups,
  });
  manifest.oauth_config.scopes.bot.push(...(options.extraScopes ?? []));
  const clock = jumpingClock();
  const slack = await startSlackStandIn({
    manifest,
    clock,
    rateLimits: options.rateLimits,
    groups: options.groups,
    users: [
      ...(options.users ?? []),
      ...['member', 'other', 'admin', 'second'].map((name) => ({
        id: `U01${name.toUpperCase()}`,
        name,
        email: `${name}@example.com`,
      })),
      { id: 'U01GUEST', name: 'guest', guest: true },
      { id: 'U01OUTSIDER', name: 'outsider', otherTeam: true },
    ],
    channels: [
      ...(options.channels ?? []),
      { name: 'general' },
      { name: 'reports' },
      { name: 'alerts' },
      { name: 'uninvited', botIsMember: false },
      { name: 'secret', botIsMember: false, private: true },
      { name: 'partners', extShared: true },
    ],
  });
  onCleanup(() => slack.close());

  const { botToken, appToken, apiUrl } = slack;
  const { signingSecret } = options;
  const settings = { botToken, apiUrl, ...(signingSecret ? { signingSecret } : { appToken }) };
  const holds = new Map<string, Promise<void>>();
  const heldFetch: Fetch = async (target, init) => {
    const url = new URL(target instanceof Request ? target.url : target);
    if (url.origin === options.modelUrl) return fetch(url, init);
    if (url.origin !== slack.url) throw new Error(`${url.origin} is not the stand-in.`);
    const method = url.pathname.replace('/api/', '');
    await holds.get(method);
    const form = typeof init?.body === 'string' ? init.body : '';
    const body = options.answer?.(method, new URLSearchParams(form));
    return body ? Response.json(body) : fetch(url, init);
  };
  const log = {
    debug() {},
    info() {},
    warn: (fields: object, words: string) => warnings.push(`${words} ${JSON.stringify(fields)}`),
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
      { fetch: heldFetch, log, clock, tools, models: options.models },
    );
  }
  onCleanup(stop);
  await restart();

  return {
    slack,
    project,
    clock,
    config,
    settings,
    errors,
    warnings,
    member: slack.as('U01MEMBER'),
    other: slack.as('U01OTHER'),
    admin: slack.as('U01ADMIN'),
    second: slack.as('U01SECOND'),
    stop,
    restart,
    bot: () => bot!,
    runs: () => bot!.app.runs.list({ limit: 100 }),
    callsTo: (wanted: string) => slack.calls.filter(({ method }) => method === wanted),

    /** Keeps calls to a method from reaching Slack, until the returned function is called. */
    hold: (method: string) => {
      let release = () => {};
      holds.set(method, new Promise((resolve) => (release = resolve)));
      onCleanup(release);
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
      onCleanup(kill);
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
      }, 40_000),
  };
}
