import { Monty, MontyRuntimeError, MontySyntaxError } from '@pydantic/monty';
import { adviceFor } from '../../sandbox/python/advice.js';
import type { ParseError } from './place.js';

const TRACEBACK = /^ {2}File ".*", line (\d+).*(?:\n {4}.*\n {4}( *)~)?/m;

/** Also reports syntax that Monty lacks, such as classes, since Monty would run none of the code. */
export function parseAsMonty(code: string): ParseError | undefined {
  try {
    new Monty(code);
    return undefined;
  } catch (error) {
    if (!(error instanceof MontySyntaxError || error instanceof MontyRuntimeError)) throw error;
    // Only the traceback has the place. Both kinds of error give one, though only one is typed so.
    const traceback = (error as MontyRuntimeError).display('traceback');
    const [, number = '1', lead] = TRACEBACK.exec(traceback) ?? [];
    const line = Number(number);
    // The traceback shows the line without its indentation.
    const indent = Math.max(0, code.split('\n')[line - 1]?.search(/\S/) ?? 0);
    return {
      cause: error.exception.message,
      line,
      column: lead === undefined ? undefined : indent + lead.length + 1,
      fix: adviceFor(error.message),
    };
  }
}

/** Monty parses all of Python first, and then stops at the first statement that it cannot run. */
export function parseAsPython(code: string): ParseError | undefined {
  const failure = parseAsMonty(`class Unsupported: pass\n${code}`);
  if (!failure || failure.line === 1) return undefined;
  return { ...failure, line: failure.line - 1, fix: undefined };
}
