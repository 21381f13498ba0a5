import { mapLeaves, type Json } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import { LongNumber } from '../../core/numbers.js';
import type { CodeJob } from '../code-job.js';

const HELPERS = `
def __now(_, tz=None):
    if tz is None:
        return __instant.replace(tzinfo=None)
    local = __instant.replace(tzinfo=tz)
    return local + (__instant - local)

def __utcnow(cls):
    return __now(cls, __datetime.timezone.utc).replace(tzinfo=None)

def __today(cls):
    return __now(cls).date() if cls is __datetime.date else __now(cls)

def __timestamp(moment):
    return moment.replace(tzinfo=moment.tzinfo or __instant.tzinfo).timestamp()

def __dotted(value, names):
    for name in names:
        value = value[name] if isinstance(value, dict) else getattr(value, name)
    return value

def __key(key):
    if key is None or isinstance(key, (str, int, float)):
        return key
    if isinstance(key, __datetime.date):
        return key.isoformat()
    raise TypeError(f"the result holds a dict key of type {type(key).__name__}")

def __plain(value):
    kind = type(value).__name__
    if kind in ("str", "int", "bool", "NoneType"):
        return value
    if kind == "float":
        if value - value != 0:
            raise ValueError("the result holds nan or inf, which is not a finite number")
        return value
    if kind == "dict":
        return {__key(key): __plain(member) for key, member in value.items()}
    if kind in ("list", "tuple", "set", "frozenset", "range", "dict_keys", "dict_values", "dict_items"):
        return [__plain(member) for member in value]
    if isinstance(value, __datetime.date):
        return value.isoformat()
    raise TypeError(f"the result holds a value of type {kind}")

def __result(value):
    return __json.dumps(__plain(value), ensure_ascii=False, separators=(",", ":"))
`;

/** The source that runs before the author's code: `adaptPython`'s helpers, and the variables. */
export function prelude({ now, variables }: CodeJob): string {
  return [
    'import datetime as __datetime',
    'import json as __json',
    `__instant = __datetime.datetime.fromisoformat(${JSON.stringify(now)})`,
    HELPERS,
    ...Object.entries(variables).map(
      // A JSON string literal is also a valid Python one.
      ([name, value]) =>
        `${name} = __json.loads(${JSON.stringify(stringifyJson(mapLeaves(value, forMonty)))})`,
    ),
  ].join('\n');
}

function forMonty(leaf: Json): Json {
  // Monty rejects a lone surrogate, which truncated text may end in.
  if (typeof leaf === 'string') return leaf.replace(/\p{Surrogate}/gu, '\uFFFD');
  return leaf instanceof LongNumber && !leaf.isInteger ? { digits: leaf.digits } : leaf;
}
