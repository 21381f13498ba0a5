import { Type } from 'typebox';
import { parseDurationMs } from '../../core/duration.js';
import { invalidInput } from '../../core/errors.js';
import { parseIsoTime } from '../../core/time.js';

export const TIME_FORMS = 'now, now-10m, or a time with its zone, such as 2026-01-05T09:00:00Z';

/** In epoch milliseconds. */
export interface Period {
  start: number;
  end: number;
}

/** The arguments that `readWindow` reads. */
export const windowArguments = {
  start: Type.String({ default: 'now-1h', description: `From when: ${TIME_FORMS}.` }),
  end: Type.String({ default: 'now', description: 'Until when, written as start is.' }),
};

/** Parses a time argument into epoch milliseconds. */
export function readTime(argument: string, text: string, now: number): number {
  if (text === 'now') return now;
  const ago = text.startsWith('now-') ? parseDurationMs(text.slice(4)) : undefined;
  const written = parseIsoTime(text);
  const time = ago === undefined ? written?.hasOffset && written.epochMs : now - ago;
  if (time && time > 0) return time;
  throw invalidInput(`"${argument}" is not a time.`, `Write ${TIME_FORMS}.`);
}

export function readWindow(input: { start: string; end: string }, now: number): Period {
  const start = readTime('start', input.start, now);
  const end = readTime('end', input.end, now);
  if (start < end) return { start, end };
  throw invalidInput('"start" is not before "end".', 'Give an earlier start, such as now-1h.');
}

export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace('.000Z', 'Z');
}
