import { walkTokens } from 'marked';
import { lexMarkdown } from '../../core/markdown.js';

/** Matches an escape (to skip it), a lone tilde, or two tildes between digits. */
const RANGE_SIGN = /\\[^]|((?<!~)~(?!~)|(?<=\d)~~(?=\d))/g;

/** GitHub strikes out what lies between single tildes, as in `3~5분, 최대 10~20분`. */
export function escapeTildes(markdown: string): string {
  const verbatim = offsetsInCodeAndLinks(markdown);
  return rewrite(markdown, (tildes, offset) =>
    verbatim.has(offset) ? tildes : tildes.replaceAll('~', '\\~'),
  );
}

/**
 * Finds tildes in code and links, where a backslash would show. Tokens have no positions, so each
 * tilde is replaced by its offset before lexing.
 */
function offsetsInCodeAndLinks(markdown: string): Set<number> {
  const numbered = rewrite(markdown, (_, offset) => `\uE000${offset}\uE000`);
  const offsets = new Set<number>();
  if (numbered === markdown) return offsets;
  void walkTokens(lexMarkdown(numbered) ?? [], ({ type, raw }) => {
    if (!['code', 'codespan', 'link'].includes(type)) return;
    for (const [, offset] of raw.matchAll(/\uE000(\d+)\uE000/g)) offsets.add(Number(offset));
  });
  return offsets;
}

function rewrite(markdown: string, change: (tildes: string, offset: number) => string): string {
  return markdown.replace(RANGE_SIGN, (match, tildes: string | undefined, offset: number) =>
    tildes ? change(tildes, offset) : match,
  );
}
