import type { Catalog, Environment, Skill } from '../catalog/index.js';
import { isDirect, type Conversations } from '../core/conversations.js';
import { SkillrailError } from '../core/errors.js';
import type { Model } from '../core/model.js';
import type { Chat, Clock, Directory, Fetch, Ids, Log } from '../core/ports.js';
import type { SyntaxCheck } from '../core/syntax.js';
import { randomIds, silentLog, systemClock } from '../core/system.js';
import type { ReadThread } from '../core/threads.js';
import type { Tool } from '../core/tool.js';
import type { Interceptor } from '../gateway/operation.js';
import type { ReplayLog } from '../gateway/replay-log.js';
import { checkSyntax } from '../sandbox/syntax.js';
import type { Store } from '../store/index.js';
import type { Observer } from '../store/journal/journal.js';
import { proxiedFetch } from '../tools/index.js';

/** The app's I/O. Tests and the playground replace these instead of patching modules. */
export interface Ports {
  clock: Clock;
  ids: Ids;
  fetch: Fetch;
  log: Log;
  env: Environment;
  directory: Directory;
  readThread: ReadThread;
  conversations: Conversations;
  /** Chooses where a skill's posts go. The default is the outbox. */
  chat: (outbox: Chat, store: Store) => Chat;
  /** Added to the built-in tools. */
  tools: Tool[];
  checkSyntax: SyntaxCheck;
  /** Replaces the config's models. */
  models?: ReadonlyMap<string, Model>;
  /** Instead of loading the files. Skill tests compile them once for many cases. */
  catalog?: Catalog;
  intercept?: Interceptor;
  /** Set for a replay, together with `intercept`. */
  replayLog?: ReplayLog;
  /** Transforms a skill before it runs. Skill tests remove retry delays with it. */
  revise?: (skill: Skill) => Skill;
  observe?: Observer;
  /** The entry module of the child process that runs suspected crashers. */
  isolationEntry?: URL;
}

/** Without Slack, every id is a full member and every user group is empty. */
const configOnlyDirectory: Directory = {
  find: async (id) => ({ id, standing: 'member', ...(id.includes('@') && { email: id }) }),
  groupMembers: async () => [],
};

const noThreads: ReadThread = async () => {
  throw new SkillrailError('not_configured', 'There is no Slack to read the thread from.', {
    fix: 'Set SLACK_BOT_TOKEN.',
  });
};

/** Without Slack, only DMs are known to be private. Delivery checks a queued post later. */
const offlineConversations: Conversations = {
  find: async (id) => ({ id, isPrivate: isDirect(id) }),
  assertMayWrite: async () => {},
};

export const defaultPorts: Ports = {
  clock: systemClock,
  ids: randomIds,
  fetch: globalThis.fetch,
  log: silentLog,
  env: {},
  directory: configOnlyDirectory,
  readThread: noThreads,
  conversations: offlineConversations,
  chat: (outbox) => outbox,
  tools: [],
  checkSyntax,
};

export function completePorts(overrides: Partial<Ports>): Ports {
  const fetch = overrides.fetch ?? proxiedFetch(overrides.env ?? {});
  return { ...defaultPorts, ...overrides, fetch };
}
