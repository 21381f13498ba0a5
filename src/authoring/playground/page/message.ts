import type { Attachment, Message } from '../stand-in/protocol.js';
import { renderBlock, type OnAction } from './blocks.js';
import { h } from './dom.js';
import { renderFile } from './file.js';
import { mrkdwn } from './mrkdwn.js';
import { formatDate, link } from './references.js';
import { act, nameOf, snapshot } from './session.js';

const NAMED_COLORS: Record<string, string> = {
  good: '#2e9e6b',
  warning: '#e0a030',
  danger: '#d0344f',
};
const AVATAR_COLORS = ['#b4532a', '#5b55c9', '#2470b3', '#a83f7c', '#5d7a1f', '#8a6116'];

/** With `openThread`, the message gets a button that opens its thread. */
export function renderMessage(message: Message, openThread?: () => void): HTMLElement {
  const {
    channel,
    ts,
    text,
    blocks,
    attachments = [],
    files = [],
    reply_count,
    visibleTo,
  } = message;
  const author = message.username ?? nameOf(message.user ?? '');
  const use: OnAction = (control, entry) =>
    act({ type: 'use', surface: { channel, ts }, control, entry });
  return h(
    'article',
    { class: visibleTo ? 'message ephemeral' : 'message', 'aria-label': `Message from ${author}` },
    avatar(message.user, author),
    h(
      'div',
      { class: 'blocks' },
      h(
        'header',
        {},
        h('strong', {}, author),
        message.bot_id && h('span', { class: 'tag' }, 'APP'),
        h('time', {}, formatDate(Number(ts), '{time}')),
        visibleTo && h('small', {}, 'Only visible to you'),
      ),
      blocks
        ? blocks.map((block) => renderBlock(block, use))
        : text && h('div', { class: 'text' }, mrkdwn(text)),
      attachments.map((attachment) => renderAttachment(attachment, use)),
      files.map(renderFile),
      openThread && !!reply_count && replyCount(reply_count, openThread),
      !visibleTo && menu(message, reply_count ? undefined : openThread),
    ),
  );
}

export function avatar(userId: string | undefined, name: string): HTMLElement {
  if (userId === snapshot.bot.id)
    return h('img', { class: 'avatar', src: new URL('icon.svg', import.meta.url).href, alt: '' });
  const element = h(
    'span',
    { class: 'avatar', 'aria-hidden': 'true' },
    Array.from(name)[0]?.toUpperCase(),
  );
  const position = snapshot.users.findIndex(({ id }) => id === userId);
  element.style.background = AVATAR_COLORS[position % AVATAR_COLORS.length] ?? '';
  return element;
}

/** The menu that shows on hovering over a message. */
function menu({ channel, ts }: Message, startThread: (() => void) | undefined): HTMLElement {
  const item = (label: string, onclick: () => void): HTMLElement =>
    h('button', { class: 'button', onclick }, label);
  return h(
    'div',
    { class: 'message-menu' },
    snapshot.shortcuts.map((name) =>
      item(name, () => void act({ type: 'shortcut', name, channel, ts })),
    ),
    startThread && item('Reply in thread', startThread),
  );
}

function replyCount(replies: number, onclick: () => void): HTMLElement {
  return h(
    'button',
    { class: 'reply-count', onclick },
    replies === 1 ? '1 reply' : `${replies} replies`,
  );
}

function renderAttachment(attachment: Attachment, use: OnAction): HTMLElement {
  const {
    pretext,
    author_name,
    title,
    title_link = '',
    text,
    fields,
    blocks,
    footer,
    color = '',
  } = attachment;
  const body = h(
    'div',
    { class: 'attachment blocks text' },
    author_name && h('small', {}, author_name),
    title && h('strong', {}, link(title_link, mrkdwn(title))),
    text && h('div', {}, mrkdwn(text)),
    fields &&
      h(
        'div',
        { class: 'fields' },
        fields.map((each) =>
          h(
            'div',
            { class: each.short ? undefined : 'wide' },
            h('strong', {}, each.title),
            '\n',
            mrkdwn(String(each.value)),
          ),
        ),
      ),
    blocks?.map((block) => renderBlock(block, use)),
    footer && h('small', {}, mrkdwn(footer)),
  );
  body.style.borderColor = NAMED_COLORS[color] ?? color.replace(/^#?/, '#');
  return h(
    'div',
    { class: 'blocks' },
    pretext && h('div', { class: 'text' }, mrkdwn(pretext)),
    body,
  );
}
