import type { Secrets } from '../../core/secrets.js';
import { startOf } from '../../core/text.js';
import { isoTime } from '../http/index.js';
import { entryOf } from './entries.js';
import type { Findings } from './findings.js';
import { groupByMessage } from './grouping.js';
import { dimensionsOf } from './stores/fields.js';
import { sumOf, type Line, type Survey, type Tally } from './stores/store.js';

/** The size of the first read, which estimates the length of a line. */
const FIRST_READING = 100;
/** Elasticsearch's limit for one search. */
const MOST_LINES = 10_000;
const MOST_GROUPS = 10;
const LONGEST_MESSAGE = 300;
const LONGEST_STACK = 2000;

/** Groups all of the errors, or a sample of them when they would not fit in `mostBytes`. */
export async function readErrors(
  survey: Survey,
  errors: Tally[],
  mostBytes: number,
  secrets: Secrets,
): Promise<Pick<Findings, 'total' | 'groups' | 'sampled' | 'samples'>> {
  const { fields } = survey;
  const lines = errors.length > 0 ? await readLines(survey, errors, mostBytes) : [];
  const entries = lines.map((line) => ({ line, ...entryOf(line, fields) }));
  const groups = groupByMessage(entries).slice(0, MOST_GROUPS);
  const shown = groups.map((group) => {
    const newest = group.reduce((a, b) => (b.time > a.time ? b : a));
    return entryOf(newest.line, fields, (text) => secrets.redactText(text));
  });
  const samples = shown.map(({ time, message, stack }) => ({
    time: isoTime(time),
    message: cut(message, LONGEST_MESSAGE),
    stack: stack ? cut(stack, LONGEST_STACK) : null,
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

async function readLines(survey: Survey, errors: Tally[], mostBytes: number): Promise<Line[]> {
  let { lines, bytes } = await survey.read(errors, FIRST_READING, 'any');
  if (lines.length === FIRST_READING) {
    const fitting = Math.ceil((mostBytes * FIRST_READING) / bytes);
    ({ lines } = await survey.read(errors, Math.min(MOST_LINES, fitting), 'fair'));
  }

  const dimensions = dimensionsOf(survey.fields);
  const keyOf = ({ place, values }: Line | Tally): string =>
    JSON.stringify([place, ...dimensions.map((name) => values[name] || '')]);
  const wanted = new Set(errors.map(keyOf));
  return lines.filter((line) => wanted.has(keyOf(line)));
}

/** Truncates at a word boundary, because masking would miss half of an address or card number. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = startOf(text, length);
  return `${start.replace(/[\w.@:+-]{1,100}$/, '').replace(/[\d\s().+-]{1,30}$/, '') || start}…`;
}
