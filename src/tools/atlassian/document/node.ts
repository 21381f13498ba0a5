import { isObject, type JsonObject } from '../../../core/json.js';

/** A node or a mark of Atlassian Document Format (ADF), the tree in which Jira keeps rich text. */
export interface DocumentNode {
  type: string;
  attrs: JsonObject;
  content: DocumentNode[];
  marks: DocumentNode[];
  text: string;
}

/** Node types that take their own lines even when empty. */
const BLOCKS = new Set(
  `doc paragraph heading codeBlock caption rule panel expand nestedExpand blockquote table tableRow
  tableCell blockCard embedCard syncBlock extension bodiedExtension extensionFrame layoutColumn
  bulletList orderedList taskList listItem taskItem decisionItem`.split(/\s+/),
);

export function node(type: string, parts: Partial<DocumentNode> = {}): DocumentNode {
  return { attrs: {}, content: [], marks: [], text: '', ...parts, type };
}

/** Parses a node from Jira, which omits empty fields. */
export function toNode(json: unknown): DocumentNode {
  if (!isObject(json) || typeof json.type !== 'string') return node('doc');
  const { attrs, content, marks, text } = json;
  return node(json.type, {
    attrs: isObject(attrs) ? attrs : {},
    content: Array.isArray(content) ? content.map(toNode) : [],
    marks: Array.isArray(marks) ? marks.map(toNode) : [],
    text: typeof text === 'string' ? text : '',
  });
}

/** Adds the marks to the nodes and all of their descendants. */
export function marked(nodes: DocumentNode[], marks: DocumentNode[]): DocumentNode[] {
  if (marks.length === 0) return nodes;
  return nodes.map((one) => ({
    ...one,
    marks: [...one.marks, ...marks],
    content: marked(one.content, marks),
  }));
}

export function isBlock({ type, content }: DocumentNode): boolean {
  return BLOCKS.has(type) || content.length > 0;
}

/** Returns an attribute as text, or an empty string if it is missing. */
export function attribute({ attrs }: { attrs: JsonObject }, name: string): string {
  const value = attrs[name] ?? '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
