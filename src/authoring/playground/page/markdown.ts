import { h, type Child } from './dom.js';
import { withEmoji } from './emoji.js';
import { lexer, type MarkedToken, type Token, type Tokens } from './marked.js';
import { link, reference } from './references.js';

/** Builds elements from marked's tokens and never from its HTML, so raw HTML shows as text. */
export function markdown(text: string): HTMLElement {
  return h('div', { class: 'markdown' }, render(lexer(text)));
}

export function table(
  header: Child[],
  rows: Child[][],
  alignments: (string | null | undefined)[],
): HTMLElement {
  const row = (tag: 'th' | 'td', cells: Child[]): HTMLElement =>
    h(
      'tr',
      {},
      cells.map((cell, column) => h(tag, { 'data-align': alignments[column] ?? undefined }, cell)),
    );
  return h(
    'div',
    { class: 'table' },
    h(
      'table',
      {},
      h('thead', {}, row('th', header)),
      h(
        'tbody',
        {},
        rows.map((cells) => row('td', cells)),
      ),
    ),
  );
}

function render(tokens: Token[]): Child {
  return (tokens as MarkedToken[]).map(renderToken);
}

function renderToken(token: MarkedToken): Child {
  switch (token.type) {
    case 'heading':
      return h(token.depth <= 2 ? 'h3' : 'h4', {}, render(token.tokens));
    case 'paragraph':
      return h('p', {}, render(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, {}, render(token.tokens));
    case 'list':
      return h(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined },
        render(token.items),
      );
    case 'list_item':
      return h('li', {}, render(token.tokens));
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table': {
      const cells = (row: Tokens.TableCell[]): Child[] => row.map((cell) => render(cell.tokens));
      return table(cells(token.header), token.rows.map(cells), token.align);
    }
    case 'code':
      return h('pre', {}, token.text);
    case 'codespan':
      return h('code', {}, token.text);
    case 'link':
      return link(token.href, render(token.tokens));
    case 'image':
      return link(token.href, token.text || token.href);
    case 'br':
    case 'hr':
      return h(token.type);
    case 'escape':
      return token.text;
    case 'text':
      return token.tokens ? render(token.tokens) : words(token.raw);
    case 'html':
      return words(token.raw);
    case 'space':
    case 'def':
      return undefined;
  }
}

function words(text: string): Child {
  return text
    .split(/(<[@#!][^<>]+>)/)
    .map((part, index) =>
      index % 2 ? (reference(part.slice(1, -1)) ?? part) : decodeEntities(withEmoji(part)),
    );
}

function decodeEntities(text: string): string {
  return text.replaceAll(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent,
  );
}
