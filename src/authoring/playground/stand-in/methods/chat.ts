import type { Args } from '../args.js';
import { acceptContent } from '../content.js';
import { FROM_BOT, isReply } from '../messages.js';
import type { Content, Conversation, Message } from '../protocol.js';
import { POSTING, TIER_3, TIER_4 } from '../rate-limits.js';
import { refuse } from '../refusal.js';
import type { StandInState } from '../state.js';
import { BOT_ID, type Workspace } from '../workspace.js';
import type { Methods } from './method.js';

const MAX_UPDATED_TEXT = 4000;

export const chatMethods: Methods = {
  'chat.postMessage': {
    scope: 'chat:write',
    rate: POSTING,
    run(args, { workspace, messages }) {
      const conversation = destination(args.required('channel'), workspace);
      const thread_ts = args.optional('thread_ts');
      const message = messages.post(
        conversation,
        {
          ...FROM_BOT,
          ...acceptContent(args),
          thread_ts,
          ...(thread_ts && args.flag('reply_broadcast') && { subtype: 'thread_broadcast' }),
        },
        args.flag('link_names'),
      );
      return { channel: message.channel, ts: message.ts, message };
    },
  },

  'chat.postEphemeral': {
    scope: 'chat:write',
    rate: TIER_4,
    run(args, { workspace, messages }) {
      const conversation = destination(args.required('channel'), workspace);
      const visibleTo = args.required('user');
      if (!conversation.members.includes(visibleTo)) refuse('user_not_in_channel');
      const draft = {
        ...FROM_BOT,
        ...acceptContent(args),
        thread_ts: args.optional('thread_ts'),
        visibleTo,
      };
      return { message_ts: messages.post(conversation, draft).ts };
    },
  },

  'chat.update': {
    scope: 'chat:write',
    rate: TIER_3,
    run(args, state) {
      const previous = existingMessage(args, 'ts', state);
      if (previous.bot_id !== BOT_ID) refuse('cant_update_message');
      const content = acceptContent(args);
      if (content.text.length > MAX_UPDATED_TEXT) refuse('msg_too_long');
      if (content.blocks && hasRichText(previous) && !hasRichText(content))
        refuse('block_mismatch');
      const message = state.messages.edit(previous, content, args.flag('link_names'));
      return { channel: message.channel, ts: message.ts, text: message.text, message };
    },
  },

  'chat.delete': {
    scope: 'chat:write',
    rate: TIER_3,
    run(args, state) {
      const message = existingMessage(args, 'ts', state);
      if (message.bot_id !== BOT_ID) refuse('cant_delete_message');
      state.messages.delete(message);
      return { channel: message.channel, ts: message.ts };
    },
  },

  'chat.getPermalink': {
    run(args, state) {
      const message = existingMessage(args, 'message_ts', state);
      const { channel, ts, thread_ts } = message;
      const query = isReply(message) ? `?thread_ts=${thread_ts}&cid=${channel}` : '';
      return {
        channel,
        permalink: `${state.workspace.url}/archives/${channel}/p${ts.replace('.', '')}${query}`,
      };
    },
  },
};

/** Only posting accepts a channel's name or a user's id in place of a channel id. */
function destination(reference: string, workspace: Workspace): Conversation {
  const isUser = workspace.users.some((user) => user.id === reference);
  const found = isUser ? workspace.dmOf(reference) : workspace.conversation(reference);
  if (
    found.kind === 'im' &&
    workspace.manifest.features?.app_home?.messages_tab_enabled === false
  ) {
    refuse('messages_tab_disabled');
  }
  const isOpenToBot = found.kind === 'public' && workspace.scopes.includes('chat:write.public');
  return isOpenToBot ? found : workspace.joinedByBot(found.id);
}

function hasRichText({ blocks = [] }: Content): boolean {
  return blocks.some(({ type }) => type === 'rich_text');
}

function existingMessage(
  args: Args,
  tsField: string,
  { workspace, messages }: StandInState,
): Message {
  const message = messages.find(
    workspace.seenByBot(args.required('channel')).id,
    args.required(tsField),
  );
  return message && !message.visibleTo ? message : refuse('message_not_found');
}
