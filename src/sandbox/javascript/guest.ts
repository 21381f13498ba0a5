import type { orderedObject } from '../../core/json.js';

/** A value that JSON cannot carry into QuickJS. It is sent as `{ [mark]: Marked }`. */
export type Marked = { integer: string } | { digits: string } | { entries: [string, unknown][] };

/**
 * Sets up the globals, and returns the function that turns a result into JSON text. Its source runs
 * inside QuickJS, so it must not refer to anything outside itself.
 */
export function setUpGuest(
  variables: string,
  nowMs: number,
  mark: string,
  toObject: typeof orderedObject,
): (result: unknown) => string {
  const { stringify } = JSON;
  const SystemDate = Date;
  SystemDate.now = () => nowMs;
  const ignore = (): void => {};

  function unmark(_key: string, value: Record<string, Marked | undefined> | null): unknown {
    const marked = value?.[mark];
    if (!marked) return value;
    if ('entries' in marked) return toObject(marked.entries);
    if ('integer' in marked) return BigInt(marked.integer);
    return Object.defineProperty(marked, Symbol.toPrimitive, {
      value(wanted: string): string {
        if (wanted === 'string') return marked.digits;
        throw new TypeError('a long decimal cannot be used as a number');
      },
    });
  }
  // The code's own JSON.stringify would otherwise refuse a row with a long id.
  Object.defineProperty(BigInt.prototype, 'toJSON', {
    value(this: bigint): string {
      return String(this);
    },
  });

  Object.assign(globalThis, JSON.parse(variables, variables.includes(mark) ? unmark : undefined), {
    console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore },
    Date: new Proxy(SystemDate, {
      apply: () => new SystemDate(nowMs).toString(),
      construct: (target, parts, subclass) =>
        Reflect.construct(target, parts.length > 0 ? parts : [nowMs], subclass) as Date,
    }),
  });

  // Disables `eval` and `Function`, with which a model's output could become code.
  function runText(): never {
    throw new EvalError('text cannot be run as code');
  }
  runText.prototype = Function.prototype;
  for (const kind of [function () {}, function* () {}, async () => {}, async function* () {}])
    Object.defineProperty(Object.getPrototypeOf(kind), 'constructor', { value: runText });
  Object.assign(globalThis, { eval: runText, Function: runText });

  function refuse(what: string): never {
    throw new TypeError(`the result holds ${what}`);
  }

  function plain(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (value === null && this[key] instanceof SystemDate) refuse('an invalid date');
    if (typeof this[key] === 'bigint') return mark + String(value);
    if (typeof value === 'number') {
      if (!Number.isFinite(value)) refuse(`${value}, which is not a finite number`);
      if (Math.abs(value) > Number.MAX_SAFE_INTEGER) refuse('an integer too large to keep exactly');
      return value;
    }
    if (value instanceof Set) return Array.from<unknown>(value);
    if (value instanceof Map)
      return toObject(Array.from(value, ([name, item]) => [String(name), item as unknown]));
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (!['Object', 'Array', 'String', 'Boolean', 'Null', 'Undefined'].includes(type)) {
      refuse(`a value of type ${type}`);
    }
    return value ?? null;
  }

  return (result) => stringify(result, plain).replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
}
