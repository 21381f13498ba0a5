import type { Json } from '../../core/json.js';
import { toNode } from '../atlassian/document/node.js';
import { textOfDocument } from '../atlassian/document/text.js';

/** The text of a rich-text field, which may be null. */
export function textOfField(field: unknown): string {
  return textOfDocument(toNode(field));
}

/** Makes one paragraph per line, so the text cannot become a mention, link or macro. */
export function documentOf(text: string): Json {
  const content = text
    .split(/\r?\n/)
    .map((line) => ({ type: 'paragraph', content: line ? [{ type: 'text', text: line }] : [] }));
  return { type: 'doc', version: 1, content };
}
