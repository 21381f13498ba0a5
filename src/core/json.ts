import { LongNumber } from './numbers.js';

export type Json = null | boolean | number | LongNumber | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

/** A list or an object. */
export function isContainer(value: unknown): value is Json[] | JsonObject {
  return typeof value === 'object' && value !== null && !(value instanceof LongNumber);
}

/**
 * Like `Object.fromEntries`, but keeps keys such as "2026" in place, where JavaScript would list
 * them first. A spread copy loses the order. Its source also runs in QuickJS, so it must stay
 * self-contained.
 */
export function orderedObject<T>(entries: [string, T][]): Record<string, T> {
  const object = Object.fromEntries(entries);
  if (!entries.some(([key]) => /^\d+$/.test(key))) return object;
  const order = [...new Set(entries.map(([key]) => key))];
  if (Object.keys(object).every((key, at) => key === order[at])) return object;
  return new Proxy(object, {
    ownKeys() {
      const [all, kept] = [
        Reflect.ownKeys(object),
        order.filter((key) => Object.hasOwn(object, key)),
      ];
      return all.length === kept.length ? kept : [...new Set([...kept, ...all])];
    },
  });
}

/** Maps each item of a list or field of an object. Returns any other value unchanged. */
export function mapItems(
  value: Json,
  change: (item: Json, key: string | number) => Json,
  rename = (key: string): string => key,
): Json {
  if (Array.isArray(value)) return value.map((item, at) => change(item, at));
  if (!isObject(value)) return value;
  return orderedObject(
    Object.entries(value).map(([key, item]) => [rename(key), change(item, key)]),
  );
}

/** Maps every scalar in a value, at any depth. */
export function mapLeaves(
  value: Json,
  change: (leaf: Json) => Json,
  rename?: (key: string) => string,
): Json {
  const walk = (part: Json): Json =>
    isContainer(part) ? mapItems(part, walk, rename) : change(part);
  return walk(value);
}

/** Rewrites every string in a value, keys included. */
export function mapStrings<T extends Json>(value: T, rewrite: (text: string) => string): T;
export function mapStrings(value: Json, rewrite: (text: string) => string): Json {
  return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? rewrite(leaf) : leaf), rewrite);
}

/** A value's size in bytes, as JSON. */
export function sizeOf(value: Json): number {
  return Buffer.byteLength(JSON.stringify(value));
}
