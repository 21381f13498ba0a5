import type { KnownBlock, RichTextBlockElement, RichTextElement } from '@slack/types';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { monospaceTable, TABLE_LIMITS, tableBlock } from './table.js';
import { clip, span, spansWithEmoji, type Style } from './text.js';

// Slack's own `markdown` block would resolve the mentions and labelled links in the data,
// so Markdown is translated to rich text, where text is only ever text.

const DEEPEST_INDENT = 6;
const LONGEST_URL = 3000;
// The lexer recurses once a level, and nobody nests this deep on purpose.
const ABSURD_NESTING = /^(?: *(?:>|[-+*] |\d+[.)] )){30}|[*_~]{100}/m;

/** Keeps no limit on size: see `preview`. */
export function markdownBlocks(markdown: string): KnownBlock[] {
  const tokens: Token[] = ABSURD_NESTING.test(markdown)
    ? [{ type: 'text', raw: markdown, text: markdown }]
    : Lexer.lex(markdown, { gfm: true, breaks: true });
  const blocks: KnownBlock[] = [];
  for (const token of known(tokens)) {
    if (token.type === 'hr') {
      blocks.push({ type: 'divider' });
    } else if (token.type === 'table' && isFirstTableThatFits(token, blocks)) {
      blocks.push(tableBlock(cells(token)));
    } else {
      // A block each, because Slack spaces blocks apart and runs a block's elements together.
      const elements = blockElements(token);
      if (elements.length > 0) blocks.push({ type: 'rich_text', elements });
    }
  }
  return blocks;
}

/** Without extensions, the lexer makes only its own kinds of token. */
function known(tokens: Token[]): MarkedToken[] {
  return tokens as MarkedToken[];
}

function isFirstTableThatFits(table: Tokens.Table, earlier: KnownBlock[]): boolean {
  return (
    table.rows.length < TABLE_LIMITS.rows &&
    table.header.length <= TABLE_LIMITS.columns &&
    !earlier.some((block) => block.type === 'table')
  );
}

function cells(table: Tokens.Table): string[][] {
  const textOf = (element: RichTextElement): string => {
    if (element.type === 'link') return element.url;
    if (element.type === 'emoji') return `:${element.name}:`;
    return element.type === 'text' ? element.text : '';
  };
  return [table.header, ...table.rows].map((row) =>
    row.map((cell) => inline(cell.tokens).map(textOf).join('')),
  );
}

function blockElements(token: MarkedToken): RichTextBlockElement[] {
  switch (token.type) {
    case 'space':
      return [];
    case 'list':
      return listElements(token, 0);
    case 'table':
      return [monospaceTable(cells(token))];
    case 'code':
      return [{ type: 'rich_text_preformatted', elements: [span(token.text)] }];
    case 'blockquote':
      return [{ type: 'rich_text_quote', elements: lines(token.tokens) }];
    default:
      return [{ type: 'rich_text_section', elements: lines([token]) }];
  }
}

/** Slack has no nesting: a list is followed by an indented one, and then resumed. */
function listElements(list: Tokens.List, depth: number): RichTextBlockElement[] {
  const elements: RichTextBlockElement[] = [];
  let current: Extract<RichTextBlockElement, { type: 'rich_text_list' }> | undefined;
  for (const [index, item] of list.items.entries()) {
    if (!current) {
      const offset = list.ordered ? Math.max(0, Number(list.start) - 1 + index) : 0;
      current = {
        type: 'rich_text_list',
        style: list.ordered ? 'ordered' : 'bullet',
        indent: Math.min(depth, DEEPEST_INDENT),
        elements: [],
        ...(offset > 0 && { offset }),
      };
      elements.push(current);
    }
    const own = item.tokens.filter((token) => token.type !== 'list');
    current.elements.push({ type: 'rich_text_section', elements: lines(own) });
    for (const token of known(item.tokens)) {
      if (token.type !== 'list') continue;
      elements.push(...listElements(token, depth + 1));
      current = undefined;
    }
  }
  return elements;
}

/** Block tokens as one run of text, for the places where Slack allows nothing else. */
function lines(tokens: Token[]): RichTextElement[] {
  const parts = known(tokens).filter((token) => token.type !== 'space');
  const elements = parts.flatMap((token, index) => {
    const startsLine = index > 0 && parts[index - 1]?.type !== 'checkbox';
    return [...(startsLine ? [span('\n')] : []), ...inline([token])];
  });
  return elements.length > 0 ? elements : [span(' ')];
}

function inline(tokens: Token[], style: Style = {}): RichTextElement[] {
  return known(tokens).flatMap((token): RichTextElement[] => {
    switch (token.type) {
      case 'heading':
      case 'strong':
        return inline(token.tokens, { ...style, bold: true });
      case 'em':
        return inline(token.tokens, { ...style, italic: true });
      case 'del':
        // One tilde usually means "about" or a range, as in 3~5.
        if (!token.raw.startsWith('~~')) return [span(token.raw, style)];
        return inline(token.tokens, { ...style, strike: true });
      case 'code':
      case 'codespan':
        return [span(token.text, { ...style, code: true })];
      case 'link':
      case 'image':
        return link(token, style);
      case 'br':
        return [span('\n')];
      case 'checkbox':
        return [span(token.checked ? '☑ ' : '☐ ')];
      case 'escape':
        return [span(token.text, style)];
      case 'paragraph':
      case 'text':
        return token.tokens ? inline(token.tokens, style) : spansWithEmoji(token.text, style);
      default:
        return [span(token.raw.trimEnd(), style)];
    }
  });
}

/** A link always shows where it goes, so a label cannot disguise it. */
function link(token: Tokens.Link | Tokens.Image, style: Style): RichTextElement[] {
  const isWebAddress = /^https?:\/\/[^\s<>|]+$/.test(token.href) && URL.canParse(token.href);
  if (!isWebAddress || token.href !== clip(token.href, LONGEST_URL)) {
    return [span(token.raw, style)];
  }
  const address: RichTextElement = { type: 'link', url: token.href };
  if (!token.text || token.href.endsWith(`//${token.text}`) || token.href === token.text) {
    return [address];
  }
  return [...inline(token.tokens, style), span(' (', style), address, span(')', style)];
}
