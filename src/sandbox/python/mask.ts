const LITERAL = '"';
const OPENING_QUOTE = /(?:(?<![\p{ID_Continue}])([a-z]{1,2}))?("""|'''|"|')/iuy;

/**
 * Python source with only its code left, and at the same offsets: comments and line continuations
 * become spaces, and the text of strings becomes quotes. The fields of an f-string are code.
 */
export function maskPython(source: string): string {
  let mask = '';
  const next = (): string => source.charAt(mask.length);
  const isAt = (text: string): boolean => source.startsWith(text, mask.length);
  const hide = (length: number, filler = LITERAL): void => void (mask += filler.repeat(length));

  /** Reads to the end of the source or, in an f-string's field, to the end of the expression. */
  function readCode(isField: boolean): void {
    let depth = 0;
    while (next()) {
      if (isField && depth === 0 && (isAt('}') || isAt(':'))) return;
      OPENING_QUOTE.lastIndex = mask.length;
      const opening = OPENING_QUOTE.exec(source);
      if (opening) readString(opening);
      else if (isAt('#')) while (next() && !isAt('\n')) hide(1, ' ');
      else if (isAt('\\\n')) hide(2, ' ');
      else {
        depth += nesting(next());
        mask += next();
      }
    }
  }

  function readString([opening, prefix = '', quote = '']: RegExpExecArray): void {
    const hasFields = /^(f|fr|rf)$/i.test(prefix);
    // A keyword may touch a string, as in `x or"a"`.
    const isKeyword = /^(if|in|is|or)$/.test(prefix);
    mask += isKeyword ? prefix : '';
    hide(isKeyword ? quote.length : opening.length);
    while (next() && !isAt(quote)) {
      if (isAt('{{') || (isAt('\\') && !isAt('\\{'))) hide(2);
      else if (hasFields && isAt('{')) readField();
      else hide(1);
    }
    hide(quote.length);
  }

  function readField(): void {
    hide(1, '{');
    readCode(true);
    while (next() && !isAt('}')) {
      if (isAt('{')) readField();
      else hide(1);
    }
    hide(1, '}');
  }

  readCode(false);
  return mask.slice(0, source.length);
}

/** How a character changes the depth of brackets. */
export function nesting(character: string): number {
  return /[([{]/.test(character) ? 1 : /[)\]}]/.test(character) ? -1 : 0;
}
