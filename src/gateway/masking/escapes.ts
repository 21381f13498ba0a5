/**
 * The text with JSON's escapes and terminal colours turned to as many line breaks, so that the `n`
 * of `\n` is not read as the start of the next word, and every position stays where it was.
 */
export function blankEscapes(text: string): string {
  return text.replace(/(?:\\u001b|\p{Cc})\[[\d;]{0,12}m|\\(?:u[\da-fA-F]{4}|[nrt])/gu, (escape) =>
    '\n'.repeat(escape.length),
  );
}
