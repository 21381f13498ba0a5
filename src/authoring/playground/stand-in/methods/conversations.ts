import type { Args } from '../args.js';
import { showsInChannel } from '../messages.js';
import type { Conversation, Message } from '../protocol.js';
import { TIER_2, TIER_3, TIER_4 } from '../rate-limits.js';
import { refuse } from '../refusal.js';
import type { StandInState } from '../state.js';
import { BOT_USER_ID, familyOf, hasBot, type Workspace } from '../workspace.js';
import type { Methods } from './method.js';

const KINDS: Record<string, Conversation['kind']> = {
  public_channel: 'public',
  private_channel: 'private',
  im: 'im',
  mpim: 'mpim',
};

/** Slack may give fewer than `limit` asks for. */
const MAX_LIST_PAGE = 200;

export const conversationMethods: Methods = {
  'conversations.open': {
    scope: 'im:write',
    rate: TIER_3,
    run(args, { workspace }) {
      const user = workspace.user(args.required('users'));
      if (user.deactivated) refuse('user_disabled');
      return { channel: { id: workspace.dmOf(user.id).id } };
    },
  },

  'conversations.list': {
    rate: TIER_2,
    run: (args, { workspace }) =>
      list(args, workspace, (channel) => channel.kind === 'public' || hasBot(channel)),
  },

  'users.conversations': {
    rate: TIER_3,
    run(args, { workspace }) {
      const user = args.optional('user') ?? BOT_USER_ID;
      return list(
        args,
        workspace,
        (channel) =>
          channel.members.includes(user) && (channel.kind === 'public' || hasBot(channel)),
      );
    },
  },

  'conversations.info': {
    rate: TIER_3,
    run: (args, { workspace }) => ({ channel: describe(readable(args, workspace)) }),
  },

  'conversations.members': {
    rate: TIER_4,
    run(args, { workspace }) {
      const { items, paging } = args.page(readable(args, workspace).members, (id) => id);
      return { members: items, ...paging };
    },
  },

  'conversations.join': {
    scope: 'channels:join',
    rate: TIER_3,
    run(args, { workspace }) {
      const conversation = workspace.seenByBot(args.required('channel'));
      if (conversation.kind !== 'public') refuse('method_not_supported_for_channel_type');
      if (!hasBot(conversation)) conversation.members.push(BOT_USER_ID);
      return { channel: describe(conversation) };
    },
  },

  'conversations.history': {
    rate: TIER_3,
    run: (args, state) => pageOf(historyOf(args, state).filter(showsInChannel).reverse(), args),
  },

  'conversations.replies': {
    rate: TIER_3,
    run(args, state) {
      const history = historyOf(args, state);
      const ts = args.required('ts');
      const thread = history.filter((message) => message.ts === ts || message.thread_ts === ts);
      return thread.length > 0 ? pageOf(thread, args) : refuse('thread_not_found');
    },
  },
};

/** Slack filters after paging, so a page may be short or empty and still have a next page. */
function list(
  args: Args,
  workspace: Workspace,
  isListed: (conversation: Conversation) => boolean,
): object {
  const types = (args.optional('types') ?? 'public_channel').split(',');
  const kinds = types.map((type) => KINDS[type.trim()] ?? refuse('invalid_types', type));
  for (const kind of kinds) workspace.requireScope(`${familyOf({ kind })}:read`);
  const ofKinds = workspace.conversations.filter(({ kind }) => kinds.includes(kind));
  const { items, paging } = args.page(ofKinds, ({ id }) => id, MAX_LIST_PAGE);
  return { channels: items.filter(isListed).map(describe), ...paging };
}

function readable(args: Args, workspace: Workspace): Conversation {
  const conversation = workspace.seenByBot(args.required('channel'));
  workspace.requireScope(`${familyOf(conversation)}:read`);
  return conversation;
}

function historyOf(args: Args, { workspace, messages }: StandInState): Message[] {
  const id = args.required('channel');
  workspace.requireScope(`${familyOf(workspace.seenByBot(id))}:history`);
  return messages.history(workspace.joinedByBot(id).id);
}

function pageOf(messages: Message[], args: Args): object {
  const oldest = Number(args.optional('oldest') ?? -Infinity);
  const latest = Number(args.optional('latest') ?? Infinity);
  const inRange = messages.filter(({ ts }) => {
    const at = Number(ts);
    return (
      (oldest < at && at < latest) || (args.flag('inclusive') && (at === oldest || at === latest))
    );
  });
  const { items, paging } = args.page(inRange, ({ ts }) => ts);
  return {
    messages: items.map(({ channel: _implied, metadata, ...message }) => ({
      ...message,
      metadata:
        metadata &&
        (args.flag('include_all_metadata') ? metadata : { event_type: metadata.event_type }),
    })),
    ...paging,
  };
}

function describe(conversation: Conversation): object {
  const { id, name, kind, topic, extShared, members } = conversation;
  if (kind === 'im') return { id, is_im: true, user: members[0] };
  return {
    id,
    name,
    is_channel: true,
    is_mpim: kind === 'mpim',
    is_im: false,
    is_archived: false,
    is_private: kind !== 'public',
    is_shared: extShared,
    is_ext_shared: extShared,
    is_member: hasBot(conversation),
    topic: { value: topic },
  };
}
