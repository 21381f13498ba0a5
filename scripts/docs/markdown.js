export function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

export const code = (text) => `\`${text}\``;

/** A description is plain text, in which Markdown must not see tags or emphasis. */
export const plainText = (text = '') => text.replace(/[<*]|(?<!\w)_/g, '\\$&');

/** A heading's anchor, as GitHub makes it. */
export function anchorOf(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}
