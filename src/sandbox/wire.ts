import { isProxy, isStringObject } from 'node:util/types';
import { parseJson, stringifyJson } from '../core/json-text.js';
import { LongNumber } from '../core/numbers.js';

// A structured clone rounds a `LongNumber` and rejects an ordered object (a Proxy). Both are sent
// as JSON inside a String object, which messages never hold otherwise.

export function toWire(message: object): object {
  return replaceParts(message, (part) =>
    part instanceof LongNumber || isProxy(part) ? new String(stringifyJson(part)) : undefined,
  ) as object;
}

export function fromWire<Message>(sent: object): Message {
  return replaceParts(sent, (part) =>
    isStringObject(part) ? parseJson(part.valueOf()) : undefined,
  ) as Message;
}

/**
 * Replaces parts of a value, and copies only the lists and objects that contain a replaced part.
 */
function replaceParts(value: unknown, swap: (part: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const other = swap(value);
  if (other !== undefined) return other;
  const parts = value as Record<string, unknown>;
  let copy: typeof parts | undefined;
  for (const key of Object.keys(parts)) {
    const part = replaceParts(parts[key], swap);
    if (part === parts[key]) continue;
    copy ??= (Array.isArray(value) ? value.slice() : { ...parts }) as typeof parts;
    copy[key] = part;
  }
  return copy ?? value;
}
