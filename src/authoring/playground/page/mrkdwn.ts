import type { TextObject } from '@slack/types';
import { h, type Child } from './dom.js';
import { withEmoji } from './emoji.js';
import { reference } from './references.js';

const INLINE =
  /`(?<code>[^`\n]+)`|<(?<bracketed>[^<>\n]+)>|:[\w+-]+:|(?<![\p{L}\p{N}])(?<mark>[*_~])(?<marked>\S(?:.*?\S)??)\k<mark>(?![\p{L}\p{N}])/gu;
const QUOTED_LINES = /((?:^(?:>|&gt;).*\n?)+)/m;
const TAGS = { '*': 'strong', _: 'em', '~': 's' } as const;

export function textObject(object: TextObject | undefined): Child {
  if (!object) return undefined;
  if (object.type === 'mrkdwn') return mrkdwn(object.text);
  return object.emoji === false ? unescape(object.text) : withEmoji(unescape(object.text));
}

/** Slack's own markup, which is not Markdown. */
export function mrkdwn(text: string): Child {
  return text
    .split(/```\n?(.+?)```\n?/s)
    .map((part, index) => (index % 2 ? h('pre', {}, unescape(part)) : withQuotes(part)));
}

function withQuotes(text: string): Child {
  return text
    .split(QUOTED_LINES)
    .map((part, index) =>
      index % 2 ? h('blockquote', {}, inline(part.replaceAll(/^(>|&gt;) ?/gm, ''))) : inline(part),
    );
}

function inline(text: string): Child {
  const parts: Child[] = [];
  let position = 0;
  for (const match of text.matchAll(INLINE)) {
    parts.push(unescape(text.slice(position, match.index)), token(match));
    position = match.index + match[0].length;
  }
  return [...parts, unescape(text.slice(position))];
}

function token(match: RegExpExecArray): Child {
  const { code, bracketed, mark, marked } = match.groups ?? {};
  if (code) return h('code', {}, unescape(code));
  if (bracketed) return reference(unescape(bracketed)) ?? unescape(match[0]);
  return marked ? h(TAGS[mark as keyof typeof TAGS], {}, inline(marked)) : withEmoji(match[0]);
}

function unescape(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
