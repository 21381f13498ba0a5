/**
 * Replaces JSON escapes and ANSI colours with as many line breaks, so that the `n` of `\n` does not
 * join the next word and offsets stay the same.
 */
export function blankEscapes(text: string): string {
  return text.replace(/(?:\\u001b|\p{Cc})\[[\d;]{0,12}m|\\(?:u[\da-fA-F]{4}|[nrt])/gu, (escape) =>
    '\n'.repeat(escape.length),
  );
}
