import { SkillrailError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { raiseLimit } from '../core/limits.js';

export interface CodeJob {
  language: 'python' | 'javascript';
  code: string;
  /** Each key is an identifier in the code. */
  variables: JsonObject;
  /** The time that the code sees. Its offset sets the local zone: `2026-12-25T09:30:00+09:00`. */
  now: string;
  memoryBytes: number;
  resultBytes: number;
}

/** A limit, because the code controls its error's text, which is stored and shown. */
const MAX_CAUSE_LENGTH = 4000;

export function codeFailed(
  job: CodeJob,
  cause: string,
  line?: number,
  fix?: string,
): SkillrailError {
  // An unclosed bracket is reported in the wrapper after the code, so the line is clamped.
  const lastLine = job.code.trimEnd().split('\n').length;
  const place = line ? ` at line ${Math.min(line, lastLine)}` : '';
  const words =
    cause.length > MAX_CAUSE_LENGTH
      ? `${cause.slice(0, MAX_CAUSE_LENGTH)}…`
      : `${cause.replace(/\.$/, '')}.`;
  return new SkillrailError('failed', `The code failed${place}: ${words}`, {
    fix: fix ?? "Correct the step's code.",
  });
}

export function outOfMemory(job: CodeJob): SkillrailError {
  const megabytes = Number((job.memoryBytes / 2 ** 20).toFixed(1));
  return new SkillrailError(
    'limit_exceeded',
    `The code needs more than ${megabytes} MB of memory.`,
    {
      fix: raiseLimit('code_memory_bytes'),
    },
  );
}
