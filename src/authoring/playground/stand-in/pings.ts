import { isObject } from '../../../core/json.js';
import type { Content } from './protocol.js';

export interface Ping {
  channel: string;
  ts: string;
  /** A user id, a user group's id, `channel`, `here` or `everyone`. */
  target: string;
}

const BRACKETED = /<(?:@|!subteam\^|!(?=(?:channel|here|everyone)[|>]))(\w+)(?:\|[^<>]*)?>/g;
const BARE = /(?<![\w<])@(channel|here|everyone)\b/g;

/**
 * Whom a message would notify. Where Slack's behaviour is undocumented, this assumes a
 * notification.
 */
export function pingTargets(
  { text, blocks, attachments = [] }: Content,
  linkNames: boolean,
): string[] {
  const legacyTexts = attachments.flatMap((attachment) => [
    attachment.pretext,
    attachment.text,
    ...(attachment.fields ?? []).map((field) => field.value),
  ]);
  return [
    ...new Set([
      ...[text, ...legacyTexts].flatMap((part) => inText(part ?? '', linkNames)),
      ...inBlocks([blocks, attachments.map((attachment) => attachment.blocks)]),
    ]),
  ];
}

function inText(text: string, bareNamesPing: boolean): string[] {
  const matches = [...text.matchAll(BRACKETED), ...(bareNamesPing ? text.matchAll(BARE) : [])];
  return matches.flatMap(([, target]) => target ?? []);
}

function inBlocks(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(inBlocks);
  if (!isObject(node)) return [];
  if ((node.type === 'mrkdwn' || node.type === 'markdown') && typeof node.text === 'string') {
    return inText(node.text, node.verbatim !== true);
  }
  const richTextTarget = node.user_id ?? node.usergroup_id ?? node.range;
  return typeof richTextTarget === 'string' ? [richTextTarget] : inBlocks(Object.values(node));
}
