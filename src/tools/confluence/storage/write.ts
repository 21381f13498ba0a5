import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import { invalidInput } from '../../../core/errors.js';
import { MAX_MARKDOWN_NESTING, lexMarkdown } from '../../../core/markdown.js';

const NOT_IN_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const INLINE_TAGS = { strong: 'strong', em: 'em', del: 's' };

/** Converts Markdown to storage format (XHTML). HTML in the text is escaped, never passed on. */
export function writeStorage(markdown: string): string {
  const tokens = lexMarkdown(markdown.replace(/^\uFEFF/, ''));
  if (!tokens) {
    throw invalidInput(
      `The Markdown nests over ${MAX_MARKDOWN_NESTING} deep.`,
      'Put fewer quotes, lists or marks of emphasis inside each other.',
    );
  }
  const storage = write(tokens);
  if (storage) return storage.replace(NOT_IN_XML, '\uFFFD');
  throw invalidInput('The page would be empty.', 'Give Markdown that has some text.');
}

function write(tokens: Token[]): string {
  return (tokens as MarkedToken[]).map(writeToken).join('');
}

function writeToken(token: MarkedToken): string {
  switch (token.type) {
    case 'heading':
      return tag(`h${token.depth}`, write(token.tokens));
    case 'paragraph':
      return tag('p', write(token.tokens));
    case 'blockquote':
      return tag('blockquote', write(token.tokens));
    case 'list':
      return token.ordered
        ? `<ol start="${Number(token.start)}">${write(token.items)}</ol>`
        : tag('ul', write(token.items));
    case 'list_item':
      return tag('li', write(token.tokens));
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table': {
      const rows = [row('th', token.header), ...token.rows.map((cells) => row('td', cells))];
      return tag('table', tag('tbody', rows.join('')));
    }
    case 'code':
      return codeMacro(token);
    case 'codespan':
      return tag('code', escape(token.text));
    case 'strong':
    case 'em':
    case 'del':
      return tag(INLINE_TAGS[token.type], write(token.tokens));
    // An image becomes a link, or every reader's browser would fetch a URL that the text chose.
    case 'image':
    case 'link':
      return link(token);
    case 'br':
    case 'hr':
      return `<${token.type} />`;
    case 'html':
      return token.block
        ? tag('p', escape(token.text.trim()).replaceAll('\n', '<br />'))
        : escape(token.text);
    case 'escape':
      return escape(token.text);
    case 'text':
      return token.tokens ? write(token.tokens) : escapeProse(token.text);
    case 'space':
    case 'def':
      return '';
  }
}

function tag(name: string, content: string): string {
  return `<${name}>${content}</${name}>`;
}

function row(cell: 'th' | 'td', cells: Tokens.TableCell[]): string {
  return tag('tr', cells.map(({ tokens }) => tag(cell, write(tokens))).join(''));
}

function link({ href, tokens, raw }: Tokens.Link | Tokens.Image): string {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return escape(raw);
  return `<a href="${escapeProse(href)}">${write(tokens) || escape(href)}</a>`;
}

function codeMacro({ text, lang = '' }: Tokens.Code): string {
  const language = /^[\w#+-]+/.exec(lang)?.[0];
  const parameter = language ? `<ac:parameter ac:name="language">${language}</ac:parameter>` : '';
  const body = tag(
    'ac:plain-text-body',
    `<![CDATA[${text.replaceAll(']]>', ']]]]><![CDATA[>')}]]>`,
  );
  return `<ac:structured-macro ac:name="code">${parameter}${body}</ac:structured-macro>`;
}

function escape(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('"', '&quot;');
}

/** Decodes HTML entities before escaping, because XML defines only a few of them. */
function escapeProse(text: string): string {
  return escape(text.replace(/&\w+;/g, (entity) => decodeHTMLStrict(entity)));
}
