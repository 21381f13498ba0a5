import type { Secrets } from '../../core/secrets/index.js';
import { startOf } from '../../core/text.js';
import { isoTime } from '../http/index.js';
import { entryOf } from './entries.js';
import type { Findings } from './findings.js';
import { groupByMessage } from './grouping.js';
import { dimensionsOf } from './stores/fields.js';
import { sumOf, type Line, type LogCounts, type Tally } from './stores/store.js';

/** The size of the first read, which estimates the length of a line. */
const FIRST_READ_LINES = 100;
/** Elasticsearch's limit for one search. */
const MAX_LINES = 10_000;
const MAX_GROUPS = 10;
const MAX_MESSAGE_LENGTH = 300;
const MAX_STACK_LENGTH = 2000;

/** Groups all of the errors, or a sample of them when they would not fit in `mostBytes`. */
export async function readErrors(
  counts: LogCounts,
  errors: Tally[],
  maxBytes: number,
  secrets: Secrets,
): Promise<Pick<Findings, 'total' | 'groups' | 'sampled' | 'samples'>> {
  const { fields } = counts;
  const lines = errors.length > 0 ? await readLines(counts, errors, maxBytes) : [];
  const entries = lines.map((line) => ({ line, ...entryOf(line, fields) }));
  const groups = groupByMessage(entries).slice(0, MAX_GROUPS);
  const shown = groups.map((group) => {
    const newest = group.reduce((a, b) => (b.time > a.time ? b : a));
    return entryOf(newest.line, fields, (text) => secrets.redactText(text));
  });
  const samples = shown.map(({ time, message, stack }) => ({
    time: isoTime(time),
    message: cut(message, MAX_MESSAGE_LENGTH),
    stack: stack ? cut(stack, MAX_STACK_LENGTH) : null,
  }));
  // Lines may have arrived since they were counted.
  const total = Math.max(sumOf(errors), lines.length);
  return {
    total,
    groups: samples.map(({ message }, at) => ({ message, count: groups[at]?.length ?? 0 })),
    sampled: lines.length < total ? lines.length : null,
    samples,
  };
}

async function readLines(counts: LogCounts, errors: Tally[], maxBytes: number): Promise<Line[]> {
  let { lines, bytes } = await counts.read(errors, FIRST_READ_LINES, 'any');
  if (lines.length === FIRST_READ_LINES) {
    const fitting = Math.ceil((maxBytes * FIRST_READ_LINES) / bytes);
    ({ lines } = await counts.read(errors, Math.min(MAX_LINES, fitting), 'fair'));
  }

  const dimensions = dimensionsOf(counts.fields);
  const keyOf = ({ location, values }: Line | Tally): string =>
    JSON.stringify([location, ...dimensions.map((name) => values[name] || '')]);
  const wanted = new Set(errors.map(keyOf));
  return lines.filter((line) => wanted.has(keyOf(line)));
}

/** Truncates at a word boundary, because masking would miss half of an address or card number. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = startOf(text, length);
  return `${start.replace(/[\w.@:+-]{1,100}$/, '').replace(/[\d\s().+-]{1,30}$/, '') || start}…`;
}
