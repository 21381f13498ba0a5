const PIECE =
  /<!\[CDATA\[(?<code>[^]*?)\]\]>|<ac:parameter\b[^<>]*>[^<]*|<(?<tag>\/?[\w:-]+)[^<>]*>|&(?<entity>#?\w+);/g;
const ENDS_A_LINE = /^(br|\/(p|h\d|li|tr|pre|ac:plain-text-body|ac:task))$/;
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: ' ',
    lsquo: '‘',
    rsquo: '’',
    ldquo: '“',
    rdquo: '”',
    ndash: '–',
    mdash: '—',
    hellip: '…',
  }),
);

/** A page's words, with a line for each block. An entity that is not known is left as it is. */
export function textOfStorage(storage: string): string {
  return storage
    .replace(PIECE, (piece, code?: string, tag?: string, entity?: string) => {
      if (entity) return characterFor(entity) ?? piece;
      if (tag === 'li') return '- ';
      if (tag === '/td' || tag === '/th') return '\t';
      return code ?? (ENDS_A_LINE.test(tag ?? '') ? '\n' : '');
    })
    .trim();
}

function characterFor(entity: string): string | undefined {
  const point = Number(entity.replace('#', '0'));
  return entity.startsWith('#') && point <= 0x10ffff
    ? String.fromCodePoint(point)
    : ENTITIES.get(entity);
}
