import type { ConversationsListArguments, ConversationsListResponse } from '@slack/web-api';
import { SkillrailError } from '../core/errors.js';
import { isChannelId } from './views/text.js';

/** The id of a channel that is given by id or by name. */
export async function findChannel(
  reference: string,
  list: (query: ConversationsListArguments) => Promise<ConversationsListResponse>,
): Promise<string> {
  if (isChannelId(reference)) return reference;
  const name = reference.replace(/^#/, '').toLowerCase();
  let cursor: string | undefined;
  do {
    const page = await list({ types: 'public_channel,private_channel', limit: 999, cursor });
    const id = page.channels?.find((channel) => channel.name === name)?.id;
    if (id) return id;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  throw new SkillrailError('not_found', `Skillrail can see no channel named #${name}.`, {
    fix: 'Check the name or create the channel, then invite Skillrail with /invite @Skillrail.',
  });
}
