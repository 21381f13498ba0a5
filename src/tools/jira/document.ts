import { isObject, type Json, type JsonObject } from '../../core/json.js';

// Jira keeps rich text as a tree, in Atlassian Document Format.

const LINES = ['paragraph', 'heading', 'codeBlock', 'blockCard', 'hardBreak'];

export function textOfDocument(document: unknown): string {
  return textIn(document).trim();
}

function textIn(node: unknown): string {
  if (!isObject(node)) return '';
  // Mentions, emoji and link cards have their words among their attributes.
  const { text, url } = { ...(isObject(node.attrs) && node.attrs), ...node } as JsonObject;
  const own = text ?? url;
  const inner = Array.isArray(node.content) ? node.content.map(textIn).join('') : '';
  const words = typeof own === 'string' ? own : inner;
  if (node.type === 'listItem') return `- ${words}`;
  return LINES.some((type) => type === node.type) ? `${words}\n` : words;
}

/** A paragraph for each line. Nothing in the text can become a mention, a link or a macro. */
export function documentOf(text: string): Json {
  const content = text
    .split(/\r?\n/)
    .map((line) => ({ type: 'paragraph', content: line ? [{ type: 'text', text: line }] : [] }));
  return { type: 'doc', version: 1, content };
}
