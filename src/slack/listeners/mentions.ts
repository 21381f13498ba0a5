import type { JsonObject } from '../../core/json.js';

/** Slack sends no `app_mention` from a DM. A reply there is a question only if it names the bot. */
export function isQuestionByDm(event: JsonObject, botUserId: string): boolean {
  const { channel_type, subtype, thread_ts, text } = event;
  if (channel_type !== 'im' || (subtype !== undefined && subtype !== 'file_share')) return false;
  return !thread_ts || (typeof text === 'string' && mentionOf(botUserId).test(text));
}

export function mentionOf(userId: string | undefined): RegExp {
  return new RegExp(`<@${userId}(\\|[^<>]*)?>`, 'g');
}
