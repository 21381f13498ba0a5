import type { RichTextBlock, RichTextBlockElement, RichTextElement } from '@slack/types';
import { h, type Child } from './dom.js';
import { withEmoji } from './emoji.js';
import { formatDate, link, reference } from './references.js';

const STYLE_TAGS = { code: 'code', bold: 'strong', italic: 'em', strike: 's' } as const;
const PART_TAGS = {
  rich_text_section: 'div',
  rich_text_quote: 'blockquote',
  rich_text_preformatted: 'pre',
} as const;

export function richText(block: RichTextBlock): Child {
  return block.elements.map((part) =>
    'border' in part && part.border ? h('blockquote', {}, partOf(part)) : partOf(part),
  );
}

function partOf(part: RichTextBlockElement): Child {
  if (part.type !== 'rich_text_list') return h(PART_TAGS[part.type], {}, part.elements.map(styled));
  const start = 'offset' in part ? Number(part.offset) + 1 : undefined;
  return h(
    part.style === 'ordered' ? 'ol' : 'ul',
    { 'data-indent': String(part.indent ?? 0), start },
    part.elements.map((item) => h('li', {}, item.elements.map(styled))),
  );
}

function styled(element: RichTextElement): Child {
  const style: object = ('style' in element && element.style) || {};
  return Object.entries(STYLE_TAGS)
    .filter(([name]) => Reflect.get(style, name) === true)
    .reduce((inner, [, tag]) => h(tag, {}, inner), content(element));
}

function content(element: RichTextElement): Child {
  switch (element.type) {
    case 'text':
      return element.text;
    case 'link':
      return link(element.url, element.text ?? element.url);
    case 'emoji':
      return withEmoji(`:${element.name}:`);
    case 'user':
      return reference(`@${element.user_id}`);
    case 'channel':
      return reference(`#${element.channel_id}`);
    case 'usergroup':
      return reference(`!subteam^${element.usergroup_id}`);
    case 'broadcast':
      return reference(`!${element.range}`);
    case 'date':
      return formatDate(element.timestamp, element.format);
    default:
      return undefined;
  }
}
