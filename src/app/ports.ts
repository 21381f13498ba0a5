import type { Catalog, Environment, Skill } from '../catalog/index.js';
import { isDirect, type Conversations } from '../core/conversations.js';
import { SkillrailError } from '../core/errors.js';
import type { Model } from '../core/model.js';
import type { Chat, Clock, Directory, Fetch, Ids, Log } from '../core/ports.js';
import type { SyntaxCheck } from '../core/syntax.js';
import { randomIds, silentLog, systemClock } from '../core/system.js';
import type { ReadThread } from '../core/threads.js';
import type { Tool } from '../core/tool.js';
import type { ReplayLog } from '../gateway/replay-log.js';
import type { Interceptor } from '../gateway/operation.js';
import { checkSyntax } from '../sandbox/syntax.js';
import type { Store } from '../store/index.js';
import type { Observer } from '../store/journal/journal.js';
import { proxiedFetch } from '../tools/index.js';

/** The world outside. Tests and the playground replace parts of it; nothing is ever patched. */
export interface Ports {
  clock: Clock;
  ids: Ids;
  fetch: Fetch;
  log: Log;
  env: Environment;
  directory: Directory;
  readThread: ReadThread;
  conversations: Conversations;
  /** Where a skill's own posts go, given the usual way: the outbox that the delivery loop empties. */
  chat: (outbox: Chat, store: Store) => Chat;
  /** Besides the built-in ones. */
  tools: Tool[];
  checkSyntax: SyntaxCheck;
  /** Instead of those in the config. */
  models?: ReadonlyMap<string, Model>;
  /** Instead of loading the files. Skill tests compile them once for many cases. */
  catalog?: Catalog;
  intercept?: Interceptor;
  /** With `intercept`, for a replay. */
  replayLog?: ReplayLog;
  /** Changes a skill as it is run. Skill tests take out its retry delays. */
  revise?: (skill: Skill) => Skill;
  observe?: Observer;
  /** The module that a child process runs to work on suspect runs, with ports of its own. */
  isolationEntry?: URL;
}

/** With no Slack to ask, everyone is who they say, and user groups are empty. */
const configOnlyDirectory: Directory = {
  find: async (id) => ({ id, standing: 'member', ...(id.includes('@') && { email: id }) }),
  groupMembers: async () => [],
};

const noThreads: ReadThread = async () => {
  throw new SkillrailError('not_configured', 'There is no Slack to read the thread from.', {
    fix: 'Set SLACK_BOT_TOKEN.',
  });
};

/** With no Slack to ask, only a DM is known to be private. A queued post is checked when it is sent. */
const unaskedConversations: Conversations = {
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
  conversations: unaskedConversations,
  chat: (outbox) => outbox,
  tools: [],
  checkSyntax,
};

export function completePorts(overrides: Partial<Ports>): Ports {
  const fetch = overrides.fetch ?? proxiedFetch(overrides.env ?? {});
  return { ...defaultPorts, ...overrides, fetch };
}
