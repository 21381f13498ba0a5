import type { parseDocument } from 'htmlparser2';
import type { DocumentNode } from '../../atlassian/document/node.js';

export type Markup = ReturnType<typeof parseDocument>['children'][number];
export type Element = Extract<Markup, { attribs: unknown }>;

/** Reads what is inside an element. */
export interface Reader {
  /** The children as inline nodes. */
  inline(parent: Element | undefined): DocumentNode[];
  /** The content of a block, without the spaces at the ends of its lines. */
  content(parent: Element | undefined): DocumentNode[];
  /** The children as code, with whitespace preserved. */
  verbatim(parent: Element | undefined): DocumentNode[];
  /** The children as plain text, as for a parameter. */
  words(parent: Element | undefined): string;
  nameOf(accountId: string): string | undefined;
}

export function childrenOf(parent: Element, name: RegExp): Element[] {
  return parent.children.filter(
    (child): child is Element => 'attribs' in child && name.test(child.name),
  );
}

export function childOf(parent: Element, name: RegExp): Element | undefined {
  return childrenOf(parent, name)[0];
}
