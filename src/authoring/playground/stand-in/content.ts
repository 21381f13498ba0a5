import type { MessageMetadata } from '@slack/types';
import { isObject, type Json } from '../../../core/json.js';
import { startOf } from '../../../core/text.js';
import type { Args } from './args.js';
import { acceptBlocks } from './block-kit.js';
import type { Attachment, Content } from './protocol.js';
import { refuse } from './refusal.js';

const MAX_TEXT = 40_000;
const MAX_ATTACHMENTS = 100;

/** Validates a call's message content as Slack does. Throws a `Refusal` if invalid. */
export function acceptContent(args: Args): Content {
  const text = args.optional('text') ?? '';
  const markdown = args.optional('markdown_text');
  const given = args.json('blocks', 'invalid_blocks_format');
  if (markdown && (text || given)) refuse('markdown_text_conflict');
  const candidate = markdown ? [{ type: 'markdown', text: markdown }] : given;
  const blocks = candidate === undefined ? [] : acceptBlocks(candidate, 'message');
  const attachments = acceptAttachments(args.json('attachments', 'invalid_attachments'));
  const metadata = acceptMetadata(args.json('metadata', 'invalid_metadata_format'));
  if (!text && blocks.length === 0 && !attachments?.length) refuse('no_text');
  return {
    text: startOf(text, MAX_TEXT),
    ...(blocks.length > 0 && { blocks }),
    ...(attachments && { attachments }),
    ...(metadata && { metadata }),
  };
}

function acceptAttachments(given: Json | undefined): Attachment[] | undefined {
  if (given === undefined) return undefined;
  if (!Array.isArray(given) || !given.every(isObject)) refuse('invalid_attachments');
  if (given.length > MAX_ATTACHMENTS) refuse('too_many_attachments');
  return given.map(({ blocks, ...fields }) => ({
    ...fields,
    ...(blocks !== undefined && { blocks: acceptBlocks(blocks, 'message', 'invalid_attachments') }),
  }));
}

function acceptMetadata(given: Json | undefined): MessageMetadata | undefined {
  if (given === undefined) return undefined;
  if (!isObject(given) || typeof given.event_type !== 'string' || !isObject(given.event_payload)) {
    refuse('invalid_metadata_schema', 'metadata needs an event_type and an event_payload');
  }
  return {
    event_type: given.event_type,
    event_payload: given.event_payload as MessageMetadata['event_payload'],
  };
}
