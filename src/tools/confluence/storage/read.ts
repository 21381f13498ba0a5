import { DomUtils, ElementType, parseDocument } from 'htmlparser2';
import { invalidInput } from '../../../core/errors.js';
import { isBlock, marked, node, type DocumentNode } from '../../atlassian/document/node.js';
import { textOfDocument } from '../../atlassian/document/text.js';
import { readElement } from './elements.js';
import type { Element, Markup, Reader } from './markup.js';

const MAX_DEPTH = 200;

interface Context {
  names: Map<string, string>;
  depth: number;
  isVerbatim: boolean;
}

/** A page as plain text. A mention holds only an account id, so `lookUp` gives the names. */
export async function textOfStorage(
  storage: string,
  lookUp: (accountIds: string[]) => Promise<Map<string, string>>,
): Promise<string> {
  // Storage format is XML, but with HTML's entities.
  const { children } = parseDocument(storage, { recognizeCDATA: true, recognizeSelfClosing: true });
  const ids = DomUtils.findAll(({ name }) => name === 'ri:user', children).flatMap(
    ({ attribs }) => attribs['ri:account-id'] || [],
  );
  const names = await lookUp([...new Set(ids)]);
  return textOf(read(children, { names, depth: 0, isVerbatim: false }));
}

function textOf(nodes: DocumentNode[]): string {
  return textOfDocument(node('doc', { content: trimmed(nodes) }));
}

function read(markup: Markup[], context: Context): DocumentNode[] {
  if (context.depth > MAX_DEPTH) {
    throw invalidInput(
      `The page nests over ${MAX_DEPTH} deep.`,
      'Put fewer lists, tables or macros inside each other.',
    );
  }
  return markup.flatMap((one) => {
    if ('attribs' in one) return marked(readElement(one, readerIn(context)), marksOf(one));
    if ('children' in one) return read(one.children, context);
    if (one.type !== ElementType.Text) return [];
    const text = context.isVerbatim ? one.data : one.data.replace(/[ \t\r\n]+/g, ' ');
    return node('text', { text });
  });
}

function readerIn(context: Context): Reader {
  const inside = (parent: Element | undefined, isVerbatim = context.isVerbatim): DocumentNode[] =>
    read(parent?.children ?? [], { ...context, depth: context.depth + 1, isVerbatim });
  return {
    inline: (parent) => inside(parent),
    content: (parent) => trimmed(inside(parent)),
    verbatim: (parent) => inside(parent, true),
    words: (parent) => textOf(inside(parent)),
    nameOf: (accountId) => context.names.get(accountId),
  };
}

/** Keeps only the styles that affect meaning: strikethrough, subscript and superscript. */
function marksOf({ name, attribs }: Element): DocumentNode[] {
  const isStruck = /^(s|del|strike)$/.test(name) || /line-through/i.test(attribs.style ?? '');
  return [
    ...(isStruck ? [node('strike')] : []),
    ...(/^su[bp]$/.test(name) ? [node('subsup', { attrs: { type: name } })] : []),
  ];
}

/** Drops the spaces that a browser would: at the ends of lines, and after another space. */
function trimmed(nodes: DocumentNode[]): DocumentNode[] {
  const endsLine = (one: DocumentNode | undefined): boolean =>
    !one || one.type === 'hardBreak' || isBlock(one);
  const kept: DocumentNode[] = [];
  const dropLastSpace = (): void => {
    const last = kept.at(-1);
    if (last?.text === ' ') kept.pop();
    else if (last) last.text = last.text.replace(/ $/, '');
  };
  for (const one of nodes) {
    const last = kept.at(-1);
    if (endsLine(one)) dropLastSpace();
    else if (endsLine(last) || last?.text.endsWith(' ')) one.text = one.text.replace(/^ /, '');
    if (one.type !== 'text' || one.text) kept.push(one);
  }
  dropLastSpace();
  return kept;
}
