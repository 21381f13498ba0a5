import type { Json } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';
import { spend, WORK } from '../runtime/allowance.js';

/** Parses as much as it can of a truncated JSON text. Undefined for any other text. */
export function parseJsonStart(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  spend(text.length * WORK.item);
  const closers: string[] = [];
  let [lastWhole, isInString] = [{ end: 0, closing: '' }, false];
  const closing = (): string => closers.toReversed().join('');
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') isInString = !isInString;
    else if (isInString) at += Number(character === '\\');
    else if (character === '[' || character === '{') closers.push(character === '[' ? ']' : '}');
    else if (character === ']' || character === '}') closers.pop();
    else if (character === ',') lastWhole = { end: at, closing: closing() };
  }
  if (closers.length === 0) return undefined;
  // A cut string, such as a log, is kept as far as it goes. A cut number is dropped.
  return (
    (isInString ? parse(`${text.replace(/\\(?:u[\da-f]{0,3})?$/, '')}"${closing()}`) : undefined) ??
    parse(text.slice(0, lastWhole.end) + lastWhole.closing)
  );
}

function parse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
