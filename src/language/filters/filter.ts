import type { Json } from '../../core/json.js';
import { isWhole, numericValue, type Numeric } from '../../core/numbers.js';
import { spend, WORK } from '../runtime/allowance.js';
import { ValueError } from '../runtime/errors.js';
import { kindOf, type Scope } from '../runtime/values.js';

export interface Filter {
  /** The parameters' names. An optional one ends in `?`. */
  parameters: string[];
  apply(input: Json, args: Json[], scope: Scope): Json;
}

export type Filters = Record<string, Filter>;

export function wrongKind(wanted: string, value: Json | undefined, fix?: string): ValueError {
  const found = value ?? null;
  const advice = found === null ? 'If it may be null, put | default(...) first.' : fix;
  return new ValueError(`Expected ${wanted} but got ${kindOf(found)}`, advice);
}

/** Like `asList`, but charges no work per item, for filters that only index into the list. */
export function asIndexedList(value: Json): Json[] {
  if (!Array.isArray(value)) throw wrongKind('a list', value);
  return value;
}

export function asList(value: Json, workPerItem = WORK.item): Json[] {
  const list = asIndexedList(value);
  spend(list.length * workPerItem);
  return list;
}

export function asText(value: Json | undefined): string {
  if (typeof value !== 'string') throw wrongKind('text', value, 'Convert it with | string.');
  spend(value.length);
  return value;
}

export function asNumber(value: Json | undefined): Numeric {
  const number = numericValue(value);
  if (number === undefined) throw wrongKind('a number', value, 'Convert it with | number.');
  return number;
}

export function asInteger(value: Json | undefined, min = -Infinity, max = Infinity): number {
  if (!isWhole(asNumber(value))) throw new ValueError('Expected a whole number');
  const number = Number(value);
  if (number < min) throw new ValueError(`Expected a number of at least ${min}`);
  if (number > max) throw new ValueError(`Expected a number of at most ${max}`);
  return number;
}
