import { startOf } from '../../core/text.js';
import type { Source } from './scan.js';

const LAST_LINE = 1_000_000;

/** The added and unchanged lines that one file's hunks show, by their number in the new version. */
export function linesShown(patch: string): Map<number, string> {
  const lines = new Map<number, string>();
  let next: number | undefined;
  for (const line of patch.split('\n')) {
    const start = /^@@ -[\d,]+ \+(\d+)/.exec(line)?.[1];
    if (start) next = Number(start);
    else if (next !== undefined && /^[+ ]/.test(line)) lines.set(next++, line.slice(1));
  }
  return lines;
}

/** Rebuilds files from a git diff. Lines outside the hunks are blank, to keep the numbering. */
export function sourcesIn(diff: string): Source[] {
  // Avoids /^/m, which would also match after a \r or U+2028 in a file's text.
  const sections = diff.split(/\n(?=diff --git )/).filter((section) => section.trim());
  return sections.flatMap((section): Source[] => {
    // Without git's headers, the hunks of different files cannot be separated.
    if (!section.trimStart().startsWith('diff --git '))
      return [{ path: 'the diff', content: null, omitted: "it is not in git's format" }];
    const header = section.split('\n@@', 1).join('').split(/\r?\n/);
    if (header.includes('+++ /dev/null')) return [];
    const name = header.find((line) => line.startsWith('+++ '))?.slice(4);
    const path = name ? unquote(name).replace(/^b\//, '') : startOf(header[0] ?? '', 200);
    const lines = linesShown(section);
    const length = [...lines.keys()].reduce((last, line) => Math.max(last, line), 0);
    if (!name || length > LAST_LINE || !section.includes('\n@@'))
      return [{ path, content: null, omitted: 'the diff does not show its text' }];
    const content = Array.from({ length }, (_, index) => `${lines.get(index + 1) ?? ''}\n`);
    return [{ path, content: content.join('') }];
  });
}

/** A name that is not valid JSON, such as one with git's octal escapes, is kept as written. */
function unquote(name: string): string {
  const isJson = /^"([^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*"$/u.test(name);
  return isJson ? (JSON.parse(name) as string) : name.replace(/^"|"$|\t$/g, '');
}
