import type { JsonObject } from '../../../core/json.js';
import { node, type DocumentNode } from '../../atlassian/document/node.js';
import { linked, readImage, readLink } from './links.js';
import { readAdfNode, readMacro } from './macros.js';
import { childOf, type Element, type Reader } from './markup.js';

const BLOCK = /^(p|h[1-6]|div|section|d[ltd]|address|center|ac:layout.*|ac:task-body)$/;
/** Elements that their parent reads, or that have no visible content. */
const READ_ELSEWHERE = /^(colgroup|style|script|ac:task-(id|uuid|status)|ac:adf-attribute)$/;

/** Converts one storage-format element to the equivalent ADF. */
export function readElement(element: Element, reader: Reader): DocumentNode[] {
  const { name, attribs } = element;
  const block = (type: string, attrs: JsonObject = {}): DocumentNode[] => [
    node(type, { attrs, content: reader.content(element) }),
  ];
  switch (name) {
    case 'br':
      return [node('hardBreak')];
    case 'hr':
      return [node('rule')];
    case 'pre':
      return [node('codeBlock', { content: reader.verbatim(element) })];
    case 'blockquote':
    case 'caption':
      return block(name);
    case 'ul':
      return block('bulletList');
    case 'ol':
      return block('orderedList', { order: attribs.start ?? '' });
    case 'li':
      return block('listItem');
    case 'ac:task-list':
      return block('taskList');
    case 'ac:task': {
      const isDone = reader.words(childOf(element, /^ac:task-status$/)) === 'complete';
      return block('taskItem', { state: isDone ? 'DONE' : 'TODO' });
    }
    case 'table': {
      const parts = reader.content(element);
      const rows = parts.filter(({ type }) => type === 'tableRow');
      return [...parts.filter(({ type }) => type !== 'tableRow'), node('table', { content: rows })];
    }
    case 'tr':
      return block('tableRow');
    case 'td':
    case 'th':
      return block('tableCell', attribs);
    case 'time':
      return [node('date', { text: attribs.datetime ?? reader.words(element) })];
    case 'a': {
      const href = attribs.href ?? '';
      const body = reader.inline(element);
      return linked(body.length > 0 ? body : [node('text', { text: href })], href);
    }
    case 'img':
      return [
        node('media', { attrs: { type: 'image', alt: attribs.alt ?? '', url: attribs.src ?? '' } }),
      ];
    case 'ac:image':
      return readImage(element, reader);
    case 'ac:emoticon': {
      const shortName = attribs['ac:emoji-shortname'] ?? `:${attribs['ac:name']}:`;
      return [node('emoji', { attrs: { shortName, text: attribs['ac:emoji-fallback'] ?? '' } })];
    }
    case 'ac:placeholder':
      return [node('placeholder')];
    case 'ac:structured-macro':
    case 'ac:macro':
      return readMacro(element, reader);
    case 'ac:adf-extension': {
      const inner = childOf(element, /^ac:adf-node$/);
      if (!inner) return block('doc');
      const own = readAdfNode(inner, reader);
      // Use the old editors' fallback only if the node is empty and not repeated in it.
      const fallback = childOf(element, /^ac:adf-fallback$/);
      const useFallback =
        own.content.length === 0 && fallback && !childOf(fallback, /^ac:adf-node$/);
      return useFallback ? [own, node('doc', { content: reader.content(fallback) })] : [own];
    }
    case 'ac:adf-node':
      return [readAdfNode(element, reader)];
    default:
      if (name === 'ac:link' || name.startsWith('ri:')) return readLink(element, reader);
      if (READ_ELSEWHERE.test(name)) return [];
      return BLOCK.test(name) ? block('doc') : reader.inline(element);
  }
}
