import type { JsonObject } from '../../../core/json.js';
import { label } from '../../atlassian/document/labels.js';
import { node, type DocumentNode } from '../../atlassian/document/node.js';
import { childOf, childrenOf, type Element, type Reader } from './markup.js';

export function readMacro(macro: Element, reader: Reader): DocumentNode[] {
  const name = macro.attribs['ac:name'] ?? '';
  const parameters = Object.fromEntries(
    childrenOf(macro, /parameter$/).map((one) => [one.attribs['ac:name'] ?? '', reader.words(one)]),
  );
  const { title = '', colour = '', panelIconText = '', hidden } = parameters;
  const content = [
    ...reader.content(childOf(macro, /^ac:rich-text-body$/)),
    ...reader.verbatim(childOf(macro, /^ac:plain-text-body$/)),
  ];
  if (hidden === 'true') return [node('panel', { attrs: { panelType: 'hidden' }, content })];
  switch (name) {
    case 'anchor':
      return [];
    case 'status':
      return [node('status', { attrs: { text: title || colour || 'Status' } })];
    case 'code':
    case 'noformat': {
      const heading = title ? [node('text', { text: `${label('Code', title)}\n` })] : [];
      return [node('codeBlock', { content: [...heading, ...content] })];
    }
    case 'info':
    case 'tip':
    case 'note':
    case 'warning':
    case 'panel':
      return [node('panel', { attrs: { panelType: name, panelIconText, title }, content })];
    case 'expand':
      return [node('expand', { attrs: { title: title || (parameters[''] ?? '') }, content })];
    // These macros only lay out their content or expose it to other pages.
    case 'section':
    case 'column':
    case 'excerpt':
    case 'details':
      return [node('doc', { content })];
    default: {
      const type = content.length > 0 ? 'bodiedExtension' : 'inlineExtension';
      return [node(type, { attrs: { extensionKey: name, parameters }, content })];
    }
  }
}

/** Reads ADF embedded as XML, which storage format uses for nodes such as decisions. */
export function readAdfNode(element: Element, reader: Reader): DocumentNode {
  return node(camelCase(element.attribs.type ?? ''), {
    attrs: valuesIn(element, reader),
    content: reader.content(element),
  });
}

function valuesIn(parent: Element, reader: Reader): JsonObject {
  return Object.fromEntries(
    childrenOf(parent, /^ac:adf-(attribute|parameter)$/).map((one) => [
      camelCase(one.attribs.key ?? ''),
      childOf(one, /^ac:adf-parameter$/) ? valuesIn(one, reader) : reader.words(one),
    ]),
  );
}

function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}
