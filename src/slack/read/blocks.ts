import type { Json, JsonObject } from '../../core/json.js';
import { objectsOf, textOf } from './loose.js';
import { fromMrkdwn, fromPlainText, named, toLines, type Piece } from './mrkdwn.js';

/** Deeper than anything that Slack accepts. */
const MAX_DEPTH = 12;

/** Skipped, since a label such as a Resolve button's says nothing about the alert. */
const controls = /^(?:actions|input|button|overflow)$|select$/;

/** The words of Block Kit blocks, in reading order. */
export function readBlocks(blocks: Json | undefined): Piece[] {
  return readAll(blocks, 0).filter((piece) => piece.lines.length > 0);
}

function readAll(nodes: Json | undefined, depth: number): Piece[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(nodes)) return nodes.flatMap((node) => readAll(node, depth + 1));
  return objectsOf([nodes ?? null]).flatMap((node) => read(node, depth));
}

function read(node: JsonObject, depth: number): Piece[] {
  const type = textOf(node.type);
  if (controls.test(type)) return [];
  if (/^rich_text_(?:section|quote|preformatted)$/.test(type)) return [readRichText(node)];
  if (typeof node.text === 'string') return [readText(node)];
  return Object.entries(node).flatMap(([key, child]) =>
    key === 'fields' ? objectsOf(child).map(readField) : readAll(child, depth + 1),
  );
}

function readText({ type, text }: JsonObject): Piece {
  const isLiteral = type === 'plain_text' || type === 'raw_text';
  return (isLiteral ? fromPlainText : fromMrkdwn)(textOf(text));
}

/** A section's field has no name, so by convention a bold first line is its name. */
function readField(field: JsonObject): Piece {
  const [, name, value] = /^\*([^*\n]+)\*:? ?\n([^]*)/.exec(textOf(field.text)) ?? [];
  if (!name || !value) return readText(field);
  return named(fromMrkdwn(name).lines.join(' '), fromMrkdwn(value));
}

function readRichText(node: JsonObject): Piece {
  const elements = objectsOf(node.elements);
  return {
    lines: toLines(elements.map(inlineText).join('')),
    links: elements.map((element) => textOf(element.url)).filter(Boolean),
    isCode: node.type === 'rich_text_preformatted',
  };
}

function inlineText(element: JsonObject): string {
  const { type, text, url, fallback, name, range, user_id, usergroup_id, channel_id } = element;
  if (type === 'emoji') return `:${textOf(name)}:`;
  if (type === 'channel') return `#${textOf(channel_id)}`;
  const mentioned = textOf(user_id ?? usergroup_id ?? range);
  return mentioned ? `@${mentioned}` : textOf(text) || textOf(fallback) || textOf(url);
}
