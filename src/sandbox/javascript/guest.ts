/**
 * Runs inside QuickJS, from its own source text, so it may use nothing from outside itself.
 * Sets up the globals, and returns the function that turns a result into JSON text.
 */
export function setUpGuest(variables: string, nowMs: number): (result: unknown) => string {
  const { stringify } = JSON;
  const SystemDate = Date;
  SystemDate.now = () => nowMs;
  const ignore = (): void => {};

  Object.assign(globalThis, JSON.parse(variables), {
    console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore },
    Date: new Proxy(SystemDate, {
      apply: () => new SystemDate(nowMs).toString(),
      construct: (target, parts, subclass) =>
        Reflect.construct(target, parts.length > 0 ? parts : [nowMs], subclass) as Date,
    }),
  });

  // With these, a value that a model wrote could become code.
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
    if (typeof value === 'number' || typeof value === 'bigint') {
      const number = Number(value);
      if (!Number.isFinite(number)) refuse(`${number}, which is not a finite number`);
      if (Math.abs(number) > Number.MAX_SAFE_INTEGER)
        refuse('an integer too large to keep exactly');
      return number;
    }
    if (value instanceof Set) return Array.from<unknown>(value);
    if (value instanceof Map) return Object.fromEntries<unknown>(value);
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (!['Object', 'Array', 'String', 'Boolean', 'Null', 'Undefined'].includes(type)) {
      refuse(`a value of type ${type}`);
    }
    return value ?? null;
  }

  return (result) => stringify(result, plain);
}
