import { maskPython, nesting } from './mask.js';

const CLOCK_CALL = /\.\s*(now|utcnow|today|timestamp)\s*\(/;
const DOTTED_PATH =
  /(?<![\p{ID_Continue}.])(?:inputs|context|steps|item)(?:\.\p{ID_Continue}+(?!\p{ID_Continue}|\s*\())+/u;

/**
 * Rewrites code to call the prelude's helpers for what the Monty interpreter lacks. Monty has no
 * clock, has no object that takes both `.name` and `["name"]`, and returns the `repr` of a value
 * that it cannot export. Line numbers, strings and comments are unchanged.
 */
export function adaptPython(code: string): string {
  const source = new Source(code.replaceAll('\r\n', '\n'));

  for (const { start, end } of topLevelReturnValues(source.mask).reverse()) {
    source.replace(end, end, '))');
    source.replace(start, start, ' __result((');
  }

  for (let call; (call = CLOCK_CALL.exec(source.mask));) {
    const start = receiverStart(source.mask, call.index);
    source.replace(call.index, call.index + call[0].length, `,${call[0].replace(/\S/g, '')}`);
    source.replace(start, start, `__${call[1]}(`);
  }

  for (let path; (path = DOTTED_PATH.exec(source.mask));) {
    const [root, ...names] = path[0].split('.');
    const call = `__dotted(${root}, ${JSON.stringify(names)})`;
    source.replace(path.index, path.index + path[0].length, call);
  }

  // Monty would take a last expression as the result.
  return `${source.text}\nNone`;
}

/** Source and its mask, edited together. */
class Source {
  text: string;
  mask: string;

  constructor(text: string) {
    this.text = text;
    this.mask = maskPython(text);
  }

  replace(start: number, end: number, replacement: string): void {
    this.text = this.text.slice(0, start) + replacement + this.text.slice(end);
    this.mask = this.mask.slice(0, start) + replacement + this.mask.slice(end);
  }
}

interface Span {
  start: number;
  end: number;
}

function topLevelReturnValues(mask: string): Span[] {
  const values: Span[] = [];
  let functionIndent = Infinity;
  for (const { start, end } of logicalLines(mask)) {
    const line = mask.slice(start, end);
    const indent = line.search(/\S/);
    if (indent === -1 || indent > functionIndent) continue;
    functionIndent = /^\s*(async\s+)?def\s/.test(line) ? indent : Infinity;
    const found = /(?<!\p{ID_Continue})return(?!\p{ID_Continue})([^;]*[^;\s])/u.exec(line);
    if (!found || functionIndent === indent) continue;
    const at = start + found.index;
    values.push({ start: at + 'return'.length, end: at + found[0].length });
  }
  return values;
}

/** Splits at line breaks outside brackets. */
function* logicalLines(mask: string): Generator<Span> {
  let [start, depth] = [0, 0];
  for (let at = 0; at <= mask.length; at++) {
    depth += nesting(mask.charAt(at));
    if (depth !== 0 || (at < mask.length && mask[at] !== '\n')) continue;
    yield { start, end: at };
    start = at + 1;
  }
}

/** Where the `a.b(c)[d]` before a dot begins. */
function receiverStart(mask: string, dot: number): number {
  let [start, depth] = [dot, 0];
  for (; start > 0; start--) {
    const previous = mask.charAt(start - 1);
    const isPart = /[\p{ID_Continue}.)\]]/u.test(previous);
    const isGapBeforeDot = /^\s+\./.test(mask.slice(start - 1, dot + 1));
    if (depth === 0 && !isPart && !isGapBeforeDot) break;
    depth -= nesting(previous);
  }
  return start;
}
