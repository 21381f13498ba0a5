import { readdirSync, readFileSync } from 'node:fs';
import { marked } from 'marked';
import { anchorOf } from '../../scripts/docs/markdown.js';
import { root } from '../support/cli.js';

const NOTE = /<!--\s*([a-z ]+):([^]*?)-->/g;

export const pages = [
  'README.md',
  ...readdirSync(`${root}docs`, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map(readPage);

export const examples = pages.flatMap((page) => page.examples);

export const pageAt = (path) => pages.find((page) => page.path === path);

export function readPage(path) {
  const text = readFileSync(root + path, 'utf8');
  const tokens = [];
  void marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const ofType = (...types) => tokens.filter(({ type }) => types.includes(type));
  return {
    path,
    text,
    examples: examplesIn(path, tokens),
    spans: ofType('codespan').map((span) => span.text),
    links: ofType('link', 'image').map(({ href }) => href),
    anchors: ofType('heading').map((heading) => anchorOf(heading.text)),
  };
}

function examplesIn(page, tokens) {
  const found = [];
  let heading;
  let notes = {};
  for (const { type, text, lang } of tokens) {
    if (type === 'heading') heading = text;
    if (type === 'code') {
      const title = `${page}, ${heading}: ${text.split('\n')[0].slice(0, 60)}`;
      found.push({ page, heading, title, language: lang, text, notes });
    }
    if (type === 'html')
      for (const [, name, value] of text.matchAll(NOTE)) notes[name] = value.trim();
    else if (type !== 'space') notes = {};
  }
  return found;
}
