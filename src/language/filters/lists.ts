import { isObject, type Json } from '../../core/json.js';
import { reserveBytes, reserveForJson, spend, WORK } from '../runtime/allowance.js';
import { sum } from '../runtime/arithmetic.js';
import { MissingValue, ValueError } from '../runtime/errors.js';
import {
  charactersOf,
  compare,
  isEqual,
  isTruthy,
  keysOf,
  member,
  own,
  toText,
  USE_DEFAULT,
} from '../runtime/values.js';
import {
  asInteger,
  asList,
  asNumber,
  asText,
  asIndexedList,
  wrongKind,
  type Filters,
} from './filter.js';

export const listFilters: Filters = {
  map: { parameters: ['field'], apply: (input, [field]) => column(input, field) },
  where: {
    parameters: ['field', 'value?'],
    apply: (input, [field, wanted]) =>
      asList(input).filter((item) => {
        const value = fieldOf(item, field);
        return wanted === undefined ? isTruthy(value) : isEqual(value, wanted);
      }),
  },
  join: { parameters: ['separator?'], apply: join },
  length: {
    parameters: [],
    apply(input) {
      if (typeof input === 'string') return charactersOf(input).length;
      if (isObject(input)) return keysOf(input).length;
      if (Array.isArray(input)) return input.length;
      throw wrongKind('a list, text or an object', input);
    },
  },
  sum: {
    parameters: ['field?'],
    apply: (input, [field]) => sum(nonNull(input, field).map(asNumber)),
  },
  min: { parameters: ['field?'], apply: (input, [field]) => extreme(nonNull(input, field), -1) },
  max: { parameters: ['field?'], apply: (input, [field]) => extreme(nonNull(input, field), 1) },
  sort: { parameters: ['field?', 'direction?'], apply: sort },
  first: { parameters: [], apply: (input) => asIndexedList(input).at(0) ?? null },
  last: { parameters: [], apply: (input) => asIndexedList(input).at(-1) ?? null },
  take: {
    parameters: ['count'],
    apply: (input, [amount]) => asList(asIndexedList(input).slice(0, asInteger(amount, 0))),
  },
  reverse: { parameters: [], apply: (input) => asList(input).toReversed() },
  unique: {
    parameters: ['field?'],
    apply(input, [field]) {
      const firsts = new Map<string, Json>();
      for (const item of asList(input, WORK.item * 8)) {
        const value = fieldOf(item, field);
        reserveForJson(value);
        const identity = JSON.stringify(value, sortKeys);
        if (!firsts.has(identity)) firsts.set(identity, item);
      }
      return [...firsts.values()];
    },
  },
};

/** `field` may be a path such as `user.name`. A field with that exact name takes precedence. */
function fieldOf(item: Json, field: Json | undefined): Json {
  if (field === undefined) return item;
  const isName = typeof field === 'string';
  const value = isName && isObject(item) ? own(item, field) : undefined;
  if (value !== undefined) return value;
  try {
    return (isName ? asText(field).split('.') : [field]).reduce(member, item);
  } catch (error) {
    // The usual advice does not apply: `| default` cannot reach one item's field.
    if (!(error instanceof MissingValue) || error.fix !== USE_DEFAULT) throw error;
    throw new ValueError(error.message, 'Name a field that every item has.');
  }
}

function join(input: Json, [separator = ', ']: Json[]): string {
  const [items, between] = [asList(input), asText(separator)];
  reserveForJson(items);
  reserveBytes(items.length * between.length);
  return items.map(toText).join(between);
}

function column(input: Json, field: Json | undefined): Json[] {
  return asList(input).map((item) => fieldOf(item, field));
}

/** Leaves out nulls, as SQL's aggregates do. */
function nonNull(input: Json, field: Json | undefined): Json[] {
  return column(input, field).filter((value) => value !== null);
}

function extreme(values: Json[], sign: 1 | -1): Json {
  const [first = null] = values;
  return values.reduce((best, value) => (compare(value, best) * sign > 0 ? value : best), first);
}

const signs = new Map([
  ['asc', 1],
  ['desc', -1],
]);

function sort(input: Json, args: Json[]): Json {
  const items = asList(input);
  const [field, direction = 'asc'] =
    args.length === 1 && !items.some(isObject) && signs.has(toText(args[0] ?? null).toLowerCase())
      ? [undefined, args[0]]
      : args;
  const sign = signs.get(toText(direction).toLowerCase());
  if (!sign) throw new ValueError('Expected the direction "asc" or "desc"');
  return items
    .map((item) => ({ item, key: fieldOf(item, field) }))
    .sort(({ key: a }, { key: b }) =>
      a === null || b === null ? Number(a === null) - Number(b === null) : compare(a, b) * sign,
    )
    .map(({ item }) => item);
}

function sortKeys(_key: string, value: Json): Json {
  spend(WORK.item * 4);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compare(a, b)));
}
