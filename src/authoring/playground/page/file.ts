import type { SharedFile } from '../stand-in/protocol.js';
import { h } from './dom.js';
import { withToken } from './token.js';

const PREVIEW_LINES = 8;
const PREVIEW_CHARACTERS = 2000;

export function renderFile({ title, name, mimetype, size, url_private }: SharedFile): HTMLElement {
  const path = withToken(url_private);
  const isText = mimetype.startsWith('text/') || mimetype === 'application/json';
  return h(
    'figure',
    { class: 'file' },
    h(
      'figcaption',
      {},
      h(
        'div',
        {},
        h('strong', {}, title),
        h('small', {}, title !== name && `${name} · `, sizeOf(size)),
      ),
      h(
        'a',
        { class: 'button', href: path, download: name, 'aria-label': `Download ${name}` },
        'Download',
      ),
    ),
    mimetype.startsWith('image/') && h('img', { src: path, alt: title }),
    isText && preview(path),
  );
}

function preview(path: string): HTMLElement {
  const element = h('pre');
  void fetch(path)
    .then((response) => response.text())
    .then((text) => {
      const start = text
        .slice(0, PREVIEW_CHARACTERS)
        .split('\n')
        .slice(0, PREVIEW_LINES)
        .join('\n');
      element.textContent =
        start.length < text.trimEnd().length ? `${start}\n… download for the rest` : start;
    });
  return element;
}

function sizeOf(bytes: number): string {
  return bytes < 1000 ? `${bytes} B` : `${Math.round(bytes / 1000).toLocaleString('en-US')} kB`;
}
