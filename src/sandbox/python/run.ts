import { MontyRepl, MontyRuntimeError } from '@pydantic/monty';
import { codeFailed, outOfMemory, type CodeJob } from '../code-job.js';
import { ONLY_DIGITS } from '../code-numbers.js';
import { adaptPython } from './adapt.js';
import { adviceFor } from './advice.js';
import { prelude } from './prelude.js';

/** Monty's file name for the second source that it is fed, which is the author's code. */
const AUTHORS_FILE = '<python-input-1>';

/** Returns the result as JSON text. */
export function runPython(job: CodeJob, hasOnlyDigits: boolean): string {
  const python = new MontyRepl({ limits: { maxMemory: job.memoryBytes } });
  try {
    python.feed(prelude(job));
    return (python.feed(adaptPython(job.code)) as string | null) ?? 'null';
  } catch (error) {
    if (!(error instanceof MontyRuntimeError)) throw error;
    if (error.exception.typeName === 'MemoryError') throw outOfMemory(job);
    const frame = error.traceback().findLast(({ filename }) => filename === AUTHORS_FILE);
    const metDigits = hasOnlyDigits && /^TypeError.*\bdict\b/.test(error.message);
    const advice = metDigits ? ONLY_DIGITS : adviceFor(error.message);
    throw codeFailed(job, error.message, frame?.line, advice);
  }
}
