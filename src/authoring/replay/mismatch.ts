import { isObject, type Json } from '../../core/json.js';

/** A replay numbers its requests from 1, and errors quote the number. */
const REQUEST_NUMBER = /\b(Request|Draft) #\d+/g;

/** Where two values differ. A missing side is undefined. */
export interface Mismatch {
  path: string;
  before: Json | undefined;
  after: Json | undefined;
}

/** Finds the first difference, by its deepest path. */
export function firstMismatch(
  path: string,
  before: Json | undefined,
  after: Json | undefined,
): Mismatch | undefined {
  if (Array.isArray(before) && Array.isArray(after)) {
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      const found = firstMismatch(`${path}[${index}]`, before[index], after[index]);
      if (found) return found;
    }
    return undefined;
  }
  if (isObject(before) && isObject(after)) {
    for (const key of Object.keys({ ...before, ...after })) {
      const found = firstMismatch(path ? `${path}.${key}` : key, before[key], after[key]);
      if (found) return found;
    }
    return undefined;
  }
  return before === after || unnumbered(before) === unnumbered(after)
    ? undefined
    : { path, before, after };
}

function unnumbered(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? value.replace(REQUEST_NUMBER, '$1 #') : value;
}
