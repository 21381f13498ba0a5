import { isDeepStrictEqual } from 'node:util';
import { isContainer, isObject, mapItems, type Json } from '../json.js';
import { stringifyJson } from '../json-text.js';
import { isNumber } from '../numbers.js';
import { bare, hasMarks, marksOf, markWhole, readMarks, worstOf, writeMarks } from './copy.js';
import { Quotations } from './quotations.js';

/**
 * Makes the marked copy of a result. `inputs` are the marked copies of the computation's inputs,
 * and `rerun` is its result on those. Marks can change a computation, so `rerun` only locates the
 * marks: the copy is always `result` itself, with marks added.
 */
export function carryMarks<T extends Json>(result: T, rerun: Json | undefined, inputs?: Json): T;
export function carryMarks(result: Json, rerun: Json | undefined, inputs: Json = null): Json {
  const sources = [rerun ?? null, inputs];
  if (!hasMarks(sources)) return result;
  let parts: Map<string, Json> | undefined;
  let quotations: Quotations | undefined;

  const carry = (value: Json, copy: Json | undefined, key?: string | number): Json => {
    if (copy !== undefined && isDeepStrictEqual(bare(copy), value)) return copy;
    if (isContainer(value)) {
      // A row that was only moved, as by a sort, is looked up whole.
      const known = (parts ??= partsOf(sources)).get(stringifyJson(value));
      return known ?? mapItems(value, (child, at) => carry(child, childOf(copy, at), at));
    }
    if (typeof value !== 'string' && !isNumber(value)) return value;
    if (typeof value === 'string' && typeof copy === 'string') {
      const { text, marks } = readMarks(copy);
      if (text === value) return writeMarks(text, marks);
    }
    // A marked number is text, so a sum of such numbers is text in the rerun.
    if (isNumber(value) && typeof copy === 'string' && hasMarks(copy))
      return markWhole(value, worstOf(marksOf(copy)));
    const marks = (quotations ??= new Quotations(sources)).marksIn(String(value), key);
    if (marks.length === 0) return value;
    return typeof value === 'string' ? writeMarks(value, marks) : markWhole(value, worstOf(marks));
  };
  return carry(result, rerun);
}

function childOf(holder: Json | undefined, key: string | number): Json | undefined {
  if (Array.isArray(holder)) return holder[Number(key)];
  return isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

/** Indexes each list and object of a marked copy by its unmarked JSON. */
function partsOf(copy: Json, parts = new Map<string, Json>()): Map<string, Json> {
  if (!isContainer(copy)) return parts;
  const json = stringifyJson(bare(copy));
  if (!parts.has(json)) parts.set(json, copy);
  for (const child of Object.values(copy)) partsOf(child, parts);
  return parts;
}
