import { isObject, mapItems, orderedObject, type Json } from '../../core/json.js';

const isIndex = (key: string): boolean => /^\d+$/.test(key);

/**
 * JavaScript moves keys such as "2026" to the front of each object that code makes, as by
 * `{ ...row }`. This puts them back where they stood in the objects that the code was given.
 */
export function withKeyOrderOf(given: Json, result: Json): Json {
  const [bySet, byIndex] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const note = (value: Json): Json => {
    const keys = isObject(value) ? Object.keys(value) : [];
    for (const key of keys.filter(isIndex)) if (!byIndex.has(key)) byIndex.set(key, keys);
    if (keys.some(isIndex)) bySet.set(setOf(keys), keys);
    return mapItems(value, note);
  };
  const restore = (value: Json): Json => {
    const copy = mapItems(value, restore);
    if (!isObject(copy)) return copy;
    const keys = Object.keys(copy);
    // Any other order is the code's own choice, or was never lost.
    const isMoved = Object.keys({ ...copy }).every((key, at) => key === keys[at]);
    const order = isMoved && (bySet.get(setOf(keys)) ?? byIndex.get(keys[0] ?? ''));
    return order
      ? orderedObject(inOriginalOrder(keys, order).map((key) => [key, copy[key] ?? null]))
      : copy;
  };
  note(given);
  return byIndex.size > 0 ? restore(result) : result;
}

function setOf(keys: string[]): string {
  return JSON.stringify(keys.toSorted());
}

/**
 * Puts each numeric key after the named key that precedes it in `order`. Named keys keep their
 * order.
 */
function inOriginalOrder(keys: string[], order: string[]): string[] {
  const [present, known] = [new Set(keys), new Set(order)];
  const unanchored: string[] = [];
  const followers = new Map<string, string[]>();
  let group = unanchored;
  for (const key of order.filter((one) => present.has(one))) {
    if (isIndex(key)) group.push(key);
    else followers.set(key, (group = []));
  }
  const rest = keys
    .filter((key) => !isIndex(key) || !known.has(key))
    .flatMap((key) => [key].concat(followers.get(key) ?? []));
  return isIndex(order[0] ?? '') ? [...unanchored, ...rest] : [...rest, ...unanchored];
}
