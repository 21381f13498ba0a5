import { marked, node, type DocumentNode } from '../../atlassian/document/node.js';
import { childOf, type Element, type Reader } from './markup.js';

/** Reads an `ac:link`, or a bare resource such as a macro parameter holds. */
export function readLink(link: Element, reader: Reader): DocumentNode[] {
  const resource = link.name === 'ac:link' ? childOf(link, /^ri:/) : link;
  const anchor = link.attribs['ac:anchor'];
  const target = nameOf(resource, reader) + (anchor ? `#${anchor}` : '');
  const body = reader.inline(childOf(link, /link-body$/));
  if (body.some(({ type, text }) => type !== 'text' || text.trim())) return linked(body, target);
  if (resource?.name === 'ri:user') return [node('mention', { attrs: { text: target } })];
  return [node('inlineCard', { attrs: { url: target } })];
}

export function linked(nodes: DocumentNode[], href: string): DocumentNode[] {
  return marked(nodes, [node('link', { attrs: { href } })]);
}

export function readImage(image: Element, reader: Reader): DocumentNode[] {
  const { 'ac:alt': alt = '', 'ac:title': title = '' } = image.attribs;
  const url = nameOf(childOf(image, /^ri:/), reader);
  const media = node('media', { attrs: { type: 'image', alt: alt || title, url } });
  const caption = reader.content(childOf(image, /^ac:caption$/));
  return caption.length > 0 ? [media, node('caption', { content: caption })] : [media];
}

function nameOf(resource: Element | undefined, reader: Reader): string {
  const read = (name: string): string => resource?.attribs[`ri:${name}`] ?? '';
  switch (resource?.name) {
    case 'ri:user': {
      const id = read('account-id');
      return `@${reader.nameOf(id) || read('username') || id || read('userkey')}`;
    }
    case 'ri:shortcut':
      return `${read('parameter')}@${read('key')}`;
    default:
      return (
        [read('space-key'), read('content-title')].filter(Boolean).join(':') ||
        read('filename') ||
        read('value') ||
        read('content-id')
      );
  }
}
