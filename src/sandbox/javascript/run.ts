import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { isProxy } from 'node:util/types';
import {
  errors,
  memoizePromiseFactory,
  newQuickJSWASMModule,
  newVariant,
  RELEASE_SYNC,
  type QuickJSContext,
} from 'quickjs-emscripten';
import { messageOf, type SkillrailError } from '../../core/errors.js';
import { isObject, mapItems, orderedObject, type Json } from '../../core/json.js';
import { LongNumber } from '../../core/numbers.js';
import { codeFailed, outOfMemory, type CodeJob } from '../code-job.js';
import { ONLY_DIGITS } from '../code-numbers.js';
import { setUpGuest, type Marked } from './guest.js';
import { BoundedMemory } from './memory.js';

// Node has this global, but its types come only with the DOM's.
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

/** Small enough that runaway recursion hits QuickJS's stack check before Node's. */
export const STACK_BYTES = 256 * 1024;

const MARK = randomUUID();

/** Compiling is most of a small job's cost. The compiled code holds no state, so jobs can share it. */
const wasmModule = memoizePromiseFactory(async () => {
  const beside = createRequire(createRequire(import.meta.url).resolve('quickjs-emscripten'));
  return WebAssembly.compile(
    await readFile(beside.resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
  );
});

export const PROGRAM_OPENING = '(function () {';

/** Wraps a step's code as a function's body, and keeps its line numbers. */
export function asProgram(code: string): string {
  return `${PROGRAM_OPENING}${code}\n})()`;
}

const ADVICE: [RegExp, string][] = [
  [
    /'(require|process|fetch)' is not defined/,
    'Code steps have no modules, files, network or environment: fetch data with a tool step.',
  ],
  [/'Intl' is not defined/, 'Return the value, and format it with a filter in a template.'],
  [/'setTimeout' is not defined|of type Promise/, 'Write the code without timers or promises.'],
  [/the result holds an integer/, 'Compute it with BigInt(), or return it as text, with String().'],
  [/a long decimal/, ONLY_DIGITS],
  [
    /bigint/i,
    'An integer past 2^53 is a BigInt. Convert the other side with BigInt(), or round this one with Number().',
  ],
  [/the result holds/, 'Return text, finite numbers, booleans, null, dates, arrays and objects.'],
];

/**
 * Returns the result as JSON text. Each job's interpreter is dropped whole, so no handle needs
 * freeing.
 */
export async function runJavaScript(job: CodeJob): Promise<string> {
  useOffsetOf(job.now);
  const memory = new BoundedMemory(job.memoryBytes);
  const quickjs = await newQuickJSWASMModule(
    newVariant(RELEASE_SYNC, { wasmModule, wasmMemory: memory }),
  );
  const context = quickjs.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();
  try {
    return evaluate(context, job);
  } catch (error) {
    const isFull = memory.isExhausted || messageOf(error) === 'out of memory';
    if (isFull) throw outOfMemory(job);
    throw describe(job, error instanceof errors.QuickJSUnwrapError ? error.cause : error);
  }
}

function evaluate(context: QuickJSContext, job: CodeJob): string {
  const setUp = context.evalCode(`(${setUpGuest.toString()})`, 'sandbox').unwrap();
  const variables = context.newString(JSON.stringify(withMarks(job.variables)));
  const now = context.newNumber(Date.parse(job.now));
  const toObject = context.evalCode(`(${orderedObject.toString()})`, 'sandbox').unwrap();
  const given = [variables, now, context.newString(MARK), toObject];
  const toJson = context.callFunction(setUp, context.undefined, given).unwrap();
  const result = context.evalCode(asProgram(job.code), 'step', { type: 'global' }).unwrap();
  return context.getString(context.callFunction(toJson, context.undefined, result).unwrap());
}

function withMarks(value: Json): Json {
  const marked = (what: Marked): Json => ({ [MARK]: what as Json });
  if (value instanceof LongNumber)
    return marked(value.isInteger ? { integer: value.digits } : { digits: value.digits });
  const copy = mapItems(value, withMarks);
  return isObject(copy) && isProxy(copy) ? marked({ entries: Object.entries(copy) }) : copy;
}

/** Patches the offset that QuickJS reads from this process, since `TZ` has no half-hour offsets. */
function useOffsetOf(now: string): void {
  const wallClock = now.replace(/[+-]\d\d:\d\d$/, 'Z');
  const minutesBehindUtc = (Date.parse(now) - Date.parse(wallClock)) / 60_000;
  Date.prototype.getTimezoneOffset = () => minutesBehindUtc;
}

function describe(job: CodeJob, thrown: unknown): SkillrailError {
  const { name, message, stack } = isObject(thrown) ? thrown : {};
  const cause =
    typeof name === 'string' && typeof message === 'string'
      ? `${name}: ${message}`
      : `it threw ${JSON.stringify(thrown)}`;
  const line = typeof stack === 'string' ? /\bstep:(\d+)/.exec(stack)?.[1] : undefined;
  const advice = ADVICE.find(([pattern]) => pattern.test(cause))?.[1];
  return codeFailed(job, cause, line ? Number(line) : undefined, advice);
}
