import { isObject } from '../../../core/json.js';
import type { Message, Modal } from './protocol.js';

type Readable = Partial<
  Pick<Message, 'text' | 'blocks' | 'attachments' | 'files'> & Pick<Modal, 'title'>
>;

const SHOWN_FIELDS = new Set(['text', 'pretext', 'title', 'footer', 'alt_text']);
const HIDDEN_FIELDS = new Set(['confirm', 'initial_option', 'initial_options']);

/**
 * The visible text of a message or view, one piece per line, with markup as sent. As in Slack,
 * blocks hide the top-level text.
 */
export function textOf(shown: Readable | undefined): string {
  if (!shown) return '';
  const { title, blocks, text, attachments = [], files = [] } = shown;
  return [
    ...words([title, blocks?.length ? blocks : { text }]),
    ...attachments.flatMap(({ fields = [], ...attachment }) => [
      ...words(attachment),
      ...fields.flatMap((field) => [field.title, field.value]),
    ]),
    ...files.map((file) => file.title),
  ]
    .filter(Boolean)
    .join('\n');
}

function words(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(words);
  if (!isObject(node)) return [];
  if (node.type === 'rich_text_section') return [words(node.elements).join('')];
  if (node.type === 'user' && typeof node.user_id === 'string') return [`<@${node.user_id}>`];
  if (node.type === 'emoji' && typeof node.name === 'string') return [`:${node.name}:`];
  return Object.entries(node).flatMap(([name, value]) => {
    if (typeof value === 'string') return SHOWN_FIELDS.has(name) ? [value] : [];
    return HIDDEN_FIELDS.has(name) ? [] : words(value);
  });
}

/** The only three characters that Slack escapes. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
