import {
  errors,
  newQuickJSWASMModule,
  newVariant,
  RELEASE_SYNC,
  type QuickJSContext,
} from 'quickjs-emscripten';
import { messageOf, type SkillrailError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { codeFailed, outOfMemory, type CodeJob } from '../code-job.js';
import { setUpGuest } from './guest.js';
import { BoundedMemory } from './memory.js';

/** Small enough that runaway recursion meets QuickJS's check before it meets Node's. */
export const STACK_BYTES = 256 * 1024;

export const PROGRAM_OPENING = '(function () {';

/** A step's code is the body of a function, on the lines where it was written. */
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
  [/the result holds an integer/, 'Return it as text, with String().'],
  [/the result holds/, 'Return text, finite numbers, booleans, null, dates, arrays and objects.'],
];

/** The result, as JSON text. Each job has its own interpreter, dropped whole, so no handle is freed. */
export async function runJavaScript(job: CodeJob): Promise<string> {
  useOffsetOf(job.now);
  const memory = new BoundedMemory(job.memoryBytes);
  const quickjs = await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory: memory }));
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
  const variables = context.newString(JSON.stringify(job.variables));
  const now = context.newNumber(Date.parse(job.now));
  const toJson = context.callFunction(setUp, context.undefined, variables, now).unwrap();
  const result = context.evalCode(asProgram(job.code), 'step', { type: 'global' }).unwrap();
  return context.getString(context.callFunction(toJson, context.undefined, result).unwrap());
}

/** QuickJS asks this process for its local time, and the `TZ` variable has no half-hour offsets. */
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
