import type { KnownBlock, RichTextBlockElement, RichTextElement, TableBlock } from '@slack/types';
import type { MarkedToken, Token, Tokens } from 'marked';
import { lexMarkdown } from '../../core/markdown.js';
import { monospaceTable, TABLE_LIMITS, tableBlock } from './table.js';
import { clip, paragraph, span, spansWithEmoji, type Style } from './text.js';

// Slack's own `markdown` block would resolve the mentions and labelled links in the data,
// and its mrkdwn has no bold without a space on each side. So Markdown is translated to rich text,
// where text is only ever text and a style is a field.

const DEEPEST_INDENT = 6;
const LONGEST_URL = 3000;

/** Applies no size limit: see `previewMarkdown`. */
export function markdownBlocks(markdown: string): KnownBlock[] {
  const blocks: KnownBlock[] = [];
  for (const token of tokensOf(markdown)) {
    if (token.type === 'hr') {
      blocks.push({ type: 'divider' });
    } else if (token.type === 'table' && isFirstTableThatFits(token, blocks)) {
      blocks.push(styledTable(token));
    } else {
      // A block each, because Slack spaces blocks apart and runs a block's elements together.
      const elements = blockElements(token);
      if (elements.length > 0) blocks.push({ type: 'rich_text', elements });
    }
  }
  return blocks;
}

/** Strips Markdown, for the places where Slack has no rich text. */
export function markdownWords(markdown: string): string {
  return lines(tokensOf(markdown)).map(textOf).join('').trim();
}

function tokensOf(markdown: string): MarkedToken[] {
  const asText: Tokens.Text = { type: 'text', raw: markdown, text: markdown };
  return lexMarkdown(markdown, { breaks: true }) ?? [asText];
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

function styledTable(table: Tokens.Table): TableBlock {
  const block = tableBlock(cells(table));
  for (const [row, rowCells] of [table.header, ...table.rows].entries()) {
    for (const [column, { tokens }] of rowCells.entries()) {
      const elements = inline(tokens);
      const isStyled = elements.some((element) => 'style' in element);
      if (isStyled) block.rows[row]?.splice(column, 1, paragraph(...elements));
    }
  }
  return block;
}

function cells(table: Tokens.Table): string[][] {
  return [table.header, ...table.rows].map((row) =>
    row.map((cell) => inline(cell.tokens).map(textOf).join('')),
  );
}

function textOf(element: RichTextElement): string {
  if (element.type === 'link') return element.url;
  if (element.type === 'emoji') return `:${element.name}:`;
  return element.type === 'text' ? element.text : '';
}

/** Slack cannot nest, so quoted content gets a border and list content an indent. */
function blockElements(token: MarkedToken, depth = 0, isQuoted = false): RichTextBlockElement[] {
  const border = isQuoted && { border: 1 as const };
  switch (token.type) {
    case 'space':
      return [];
    case 'list':
      return listElements(token, depth, isQuoted);
    case 'table':
      return [{ ...monospaceTable(cells(token)), ...border }];
    case 'code':
      return [{ type: 'rich_text_preformatted', elements: [span(token.text)], ...border }];
    case 'blockquote':
      return containedElements(token.tokens, depth, true);
    default:
      return containedElements([token], depth, isQuoted);
  }
}

/** Paragraphs that follow each other share an element, since Slack runs sections together. */
function containedElements(
  tokens: Token[],
  depth: number,
  isQuoted: boolean,
): RichTextBlockElement[] {
  const elements: RichTextBlockElement[] = [];
  let prose: Token[] = [];
  const endProse = (): void => {
    const type = isQuoted ? 'rich_text_quote' : 'rich_text_section';
    if (prose.length > 0) elements.push({ type, elements: lines(prose) });
    prose = [];
  };
  for (const token of known(tokens)) {
    if (isContainer(token)) {
      endProse();
      elements.push(...blockElements(token, depth, isQuoted));
    } else if (token.type !== 'space') prose.push(token);
  }
  endProse();
  return elements;
}

function isContainer({ type }: Token): boolean {
  return type === 'list' || type === 'blockquote' || type === 'table';
}

/** A nested block ends the list, which resumes after it. */
function listElements(list: Tokens.List, depth: number, isQuoted: boolean): RichTextBlockElement[] {
  const elements: RichTextBlockElement[] = [];
  let current: Extract<RichTextBlockElement, { type: 'rich_text_list' }> | undefined;
  for (const [index, { tokens }] of list.items.entries()) {
    if (!current) {
      const offset = list.ordered ? Math.max(0, Number(list.start) - 1 + index) : 0;
      current = {
        type: 'rich_text_list',
        style: list.ordered ? 'ordered' : 'bullet',
        indent: Math.min(depth, DEEPEST_INDENT),
        elements: [],
        ...(offset > 0 && { offset }),
        ...(isQuoted && { border: 1 }),
      };
      elements.push(current);
    }
    const nested = tokens.findIndex(isContainer);
    const own = nested < 0 ? tokens : tokens.slice(0, nested);
    current.elements.push({ type: 'rich_text_section', elements: lines(own) });
    if (nested < 0) continue;
    elements.push(...containedElements(tokens.slice(nested), depth + 1, isQuoted));
    current = undefined;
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
        return inline(token.tokens, { ...style, strike: true });
      case 'code':
      case 'codespan':
        return [span(token.text, { ...style, code: true })];
      case 'link':
      case 'image':
        return link(token, style);
      case 'blockquote':
        return lines(token.tokens);
      case 'list':
        return token.items.flatMap((item, index) => {
          const marker = token.ordered ? `${Number(token.start) + index}.` : '•';
          return [span(`${index > 0 ? '\n' : ''}${marker} `), ...lines(item.tokens)];
        });
      case 'table':
        return [
          span(
            cells(token)
              .map((row) => row.join(' | '))
              .join('\n'),
          ),
        ];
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
