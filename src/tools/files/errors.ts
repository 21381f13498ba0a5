import { getSystemErrorMap } from 'node:util';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import { count } from '../../core/wording.js';

/** Undefined when there is no such file. */
export function ifPresent<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  });
}

/** Omits Node's message, which would reveal the folder's path on the server. */
export function fileError(cause: unknown, path: string): SkillrailError {
  if (cause instanceof SkillrailError) return cause;
  const { code, errno = 0 } = cause as NodeJS.ErrnoException;
  const [, problem = 'it is not a valid path'] = getSystemErrorMap().get(errno) ?? [];
  return new SkillrailError(
    code === 'ENOENT' ? 'not_found' : 'failed',
    `"${path}" cannot be used: ${problem}.`,
    { fix: "Check the path, and the files folder's permissions and free space.", cause },
  );
}

export function assertSizeFits(path: string, bytes: number, limits: Limits): void {
  if (bytes <= limits.result_bytes) return;
  throw new SkillrailError(
    'failed',
    `"${path}" is ${count(bytes, 'byte')}, over the limit of ${count(limits.result_bytes, 'byte')}.`,
    { fix: raiseLimit('result_bytes') },
  );
}

export function notAFile(path: string): SkillrailError {
  return invalidInput(`"${path}" is not a file.`, 'Name a file, such as reports/june.csv.');
}
