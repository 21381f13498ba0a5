import { ENTITIES } from './entities.js';

const PIECE =
  /<!\[CDATA\[(?<code>[^]*?)\]\]>|<ac:parameter\b[^<>]*>[^<]*|<(?<tag>\/?[\w:-]+)[^<>]*>|&(?<entity>#?\w+);/g;
const BLOCK = /^\/?(br|p|h\d|ul|ol|tr|pre|ac:plain-text-body|ac:task)$/;
/** Stands for a block's edge, so that several in a row make one line break. */
const EDGE = '\uFFFF';

/** A page's words, with a line for each block. An entity that is not known is left as it is. */
export function textOfStorage(storage: string): string {
  return storage
    .replace(PIECE, (piece, code?: string, tag?: string, entity?: string) => {
      if (entity) return characterFor(entity) ?? piece;
      if (tag === 'li') return `${EDGE}- `;
      if (tag === '/td' || tag === '/th') return '\t';
      // A link to a page often has no words but that page's title.
      if (tag === 'ri:page')
        return textOfStorage(/ri:content-title="([^"]*)"/.exec(piece)?.[1] ?? '') + ' ';
      return code ?? (BLOCK.test(tag ?? '') ? EDGE : '');
    })
    .replace(/\uFFFF+\t/g, '\t')
    .replace(/\t\uFFFF{2,}/g, EDGE)
    .replace(/(\t|\uFFFF- )\uFFFF/g, '$1')
    .replace(/\uFFFF+/g, '\n')
    .trim();
}

function characterFor(entity: string): string | undefined {
  const point = Number(entity.replace('#', '0'));
  return entity.startsWith('#') && point <= 0x10ffff
    ? String.fromCodePoint(point)
    : ENTITIES.get(entity);
}
