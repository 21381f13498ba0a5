import type {
  ActionsBlock,
  Button,
  ContextBlock,
  KnownBlock,
  ModalView,
  PlainTextElement,
  RichTextBlock,
  RichTextElement,
  RichTextText,
} from '@slack/types';
import { singleLine, startOf } from '../../core/text.js';

// Data goes only into `plain_text`, `raw_text` and rich text, which Slack shows as written.
// The one exception is a message's `text`, which `message` escapes.

export interface Message {
  /** For notifications and screen readers. */
  text: string;
  blocks: KnownBlock[];
}

export type Style = NonNullable<RichTextText['style']>;

const TEXT_LIMIT = 3000;
const EMOJI = /(?<!\S):([a-z][a-z0-9_+-]{0,60}):(?![^\s.,!?])/;

/** Cuts to `limit` UTF-16 units with an ellipsis, never inside a character. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${startOf(text, limit - 1)}…`;
}

export function oneLine(text: string, limit: number): string {
  return clip(singleLine(clip(text, TEXT_LIMIT)), limit);
}

/** Escapes text for a field that Slack parses for mentions and links. */
export function escape(text: string, limit = TEXT_LIMIT): string {
  const escaped = clip(text, limit)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    // An invisible word joiner stops Slack from linking the name as a mention.
    .replace(/@(?=here|channel|everyone)/gi, '@\u2060');
  return clip(escaped, limit).replace(/&[a-z]*…$/, '…');
}

export function message(text: string, blocks: KnownBlock[]): Message {
  return { text: escape(text.trim() || '(empty)'), blocks };
}

export function notice(text: string): Message {
  return message(text, [paragraph(span(clip(text, TEXT_LIMIT)))]);
}

/** Slack refuses empty text everywhere. */
export function plain(text: string, limit: number): PlainTextElement {
  return { type: 'plain_text', text: clip(text.trim(), limit) || '(empty)' };
}

export function span(text: string, style: Style = {}): RichTextText {
  return { type: 'text', text: text || ' ', ...(Object.keys(style).length > 0 && { style }) };
}

/** As `span`, but a `:name:` that stands alone becomes its emoji. */
export function spansWithEmoji(text: string, style: Style = {}): RichTextElement[] {
  return text.split(EMOJI).flatMap((part, index): RichTextElement[] => {
    if (index % 2 === 1) return [{ type: 'emoji', name: part }];
    return part ? [span(part, style)] : [];
  });
}

/** Mentions a Slack user id, and shows any other id as text. */
export function person(id: string): RichTextElement {
  return isUserId(id) ? { type: 'user', user_id: id } : span(oneLine(id, 100));
}

/** A time, in its reader's own zone. */
export function moment(epochMs: number): RichTextElement {
  return {
    type: 'date',
    timestamp: Math.floor(epochMs / 1000),
    format: '{date_short} at {time}',
    fallback: new Date(epochMs).toUTCString(),
  };
}

/** A user id or an email. */
export function isPerson(text: string): boolean {
  return isUserId(text) || text.indexOf('@') > 0;
}

export function isUserId(text: string): boolean {
  return /^[UW][A-Z0-9_]+$/.test(text);
}

export function isChannelId(text: string): boolean {
  return /^[CGD][A-Z0-9_]+$/.test(text);
}

export function paragraph(...elements: RichTextElement[]): RichTextBlock {
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] };
}

export function bullets(items: RichTextElement[][]): RichTextBlock {
  const elements = items.map((item) => ({ type: 'rich_text_section' as const, elements: item }));
  return { type: 'rich_text', elements: [{ type: 'rich_text_list', style: 'bullet', elements }] };
}

export function smallPrint(text: string): ContextBlock {
  return { type: 'context', elements: [plain(text, 500)] };
}

export function button(label: string, action: string, value: string): Button {
  return { type: 'button', text: plain(label, 75), action_id: action, value };
}

export function buttons(...elements: Button[]): ActionsBlock {
  return { type: 'actions', elements };
}

export function modalView(title: string, blocks: KnownBlock[]): ModalView {
  return { type: 'modal', title: plain(title, 24), close: plain('Close', 24), blocks };
}
