import { firstOf } from './scope.js';
import type { Fields } from './stores/fields.js';
import type { Line } from './stores/store.js';

export const NO_MESSAGE = '(no message)';

interface Entry {
  time: number;
  message: string;
  stack: string | undefined;
}

/** `clean` runs on each text before it is split, so that redaction sees whole secrets. */
export function entryOf(line: Line, fields: Fields, clean = (text: string) => text): Entry {
  const read = (text: string | undefined): string[] =>
    text ? clean(text).trim().split(/\r?\n/) : [];
  const message = read(firstOf(line, fields.message) ?? line.text);
  const error = read(firstOf(line, fields.error));
  const stack = read(firstOf(line, fields.stack));

  // "Request failed" says little without the error and the status that were logged beside it.
  const [logged, cause] = [headline(message), headline(error) || headline(stack)];
  const text = logged.includes(cause) ? logged : [logged, cause].filter(Boolean).join(': ');
  const status = fields.status
    .map((name) => line.values[name])
    .find((it) => /^[45]\d\d$/.test(it ?? ''));
  const suffix = status && !text.includes(status) ? ` (status ${status})` : '';
  return {
    time: line.time,
    message: (text + suffix).trim() || NO_MESSAGE,
    stack: [stack, error, message]
      .find((lines) => lines.length > (lines === stack ? 0 : 1))
      ?.join('\n'),
  };
}

/** The error's summary line: the last line of a Python traceback, and otherwise the first. */
function headline(lines: string[]): string {
  return (lines[0]?.startsWith('Traceback') ? lines.at(-1) : lines[0])?.trim() ?? '';
}
