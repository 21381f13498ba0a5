/** A range of text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/**
 * Finds one kind of value. To keep a scan linear, `cue` must never fail after an unbounded run, and
 * `read` may look only a bounded way ahead unless it accepts what it read.
 */
export interface Detector {
  /** Must have the `g` flag. */
  cue: RegExp;
  read(match: RegExpExecArray, text: string): Span | undefined;
}

export function scan(text: string, detectors: readonly Detector[]): Span[] {
  const spans: Span[] = [];
  for (const detector of detectors) {
    const { cue } = detector;
    cue.lastIndex = 0;
    for (let match = cue.exec(text); match; match = cue.exec(text)) {
      const span = detector.read(match, text);
      if (!span) continue;
      spans.push(span);
      cue.lastIndex = Math.max(cue.lastIndex, span.end);
    }
  }
  return spans;
}

/** A detector for the cue's matches, or for their first group if the cue has the `d` flag. */
export function matching(
  cue: RegExp,
  accept: (value: string, start: number, text: string) => boolean = () => true,
): Detector {
  return {
    cue,
    read(match, text) {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      return accept(text.slice(start, end), start, text) ? { start, end } : undefined;
    },
  };
}

/**
 * Matches only outside a longer word, decimal, version or UUID. Adjacent Korean letters are
 * allowed.
 */
export function alone(pattern: RegExp): RegExp {
  return new RegExp(
    String.raw`(?<![A-Za-z\d]|\d[-.])(?:${pattern.source})(?![A-Za-z\d]|[-.]\d)`,
    'g',
  );
}

/** Sorts spans and joins those that overlap. The first and longest keeps its other fields. */
export function merge<S extends Span>(spans: S[]): S[] {
  const merged: S[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

/** Rewrites merged spans, and the text between them, from left to right. */
export function rewrite<S extends Span>(
  text: string,
  spans: S[],
  inside: (value: string, span: S) => string,
  between: (text: string) => string = (same) => same,
): string {
  let result = '';
  let done = 0;
  for (const span of spans) {
    result +=
      between(text.slice(done, span.start)) + inside(text.slice(span.start, span.end), span);
    done = span.end;
  }
  return result + between(text.slice(done));
}

/** Where a `g` pattern next matches, or else the end of the text. */
export function nextIndex(text: string, from: number, pattern: RegExp): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

export function textBefore(text: string, index: number, length: number): string {
  return text.slice(Math.max(0, index - length), index);
}
