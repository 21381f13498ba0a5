/** A range of text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf({ 0: text, index }: RegExpExecArray): Span {
  return { start: index, end: index + text.length };
}

/** Overwrites spans with one character, so that later patterns skip them and offsets still hold. */
export function overwriteSpans(text: string, spans: Span[], character: string): string {
  let [covered, at] = ['', 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= at) continue;
    covered += text.slice(at, Math.max(at, start)) + character.repeat(end - Math.max(at, start));
    at = end;
  }
  return covered + text.slice(at);
}

/** Converts full-width forms, odd spaces and the minus sign to ASCII, and keeps every offset. */
export function toAscii(text: string): string {
  return text
    .replace(/[\uFF01-\uFF5E\uFFE0-\uFFE6\u00A0\u2007\u2009\u202F\u3000]/g, (character) =>
      character.normalize('NFKC').charAt(0),
    )
    .replaceAll('−', '-')
    .replaceAll('’', "'");
}

export function isIn(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.start < outer.end;
}
