import { isContainer, type Json } from '../../core/json.js';
import { isNumber, isWhole, toNumber, type Numeric } from '../../core/numbers.js';
import { isBlank, singleLine } from '../../core/text.js';
import { count, didYouMean, listOf } from '../../core/wording.js';
import { matchesWhole } from '../pattern.js';
import type { Input, InputType } from '../skill.js';

export type Scalar = string | Numeric | boolean;

/** A value, or the rest of a sentence that starts with the input's name. */
export type Reading<T = Json> = { value: T } | { problem: string };

type Option = NonNullable<Input['options']>[number];

const MOST_OPTIONS_LISTED = 12;

/** Converts what was typed or picked to the input's type, and holds it to the input's rules. */
export function readInputValue(input: Input, given: Json): Reading {
  const reading = input.type === 'list' ? readList(input, given) : readOne(input, given);
  if ('problem' in reading) return reading;
  const problem = boundsProblem(input, reading.value);
  return problem ? { problem } : reading;
}

function readList(input: Input, given: Json): Reading<Scalar[]> {
  const items = typeof given === 'string' ? splitList(input, given) : [given].flat();
  const values: Scalar[] = [];
  for (const item of items) {
    const reading = readOne(input, item);
    if ('problem' in reading) return { problem: `has an item that ${reading.problem}` };
    values.push(reading.value);
  }
  return { value: values };
}

export function splitList(input: Input, text: string): string[] {
  if (findOption(input, text)) return [text];
  return text
    .split(/[,，、\n]/)
    .map((item) => item.trim())
    .filter((item) => !isBlank(item));
}

function readOne(input: Input, given: Json): Reading<Scalar> {
  if (given === null || isContainer(given)) return { problem: 'must be a single value.' };
  const option = findOption(input, given);
  if (option) return { value: option.value };

  const reading = readScalar(input.type, given);
  if (input.options && !input.allowOther) {
    const listed = 'value' in reading && input.options.some(({ value }) => value === reading.value);
    if (!listed) return { problem: optionsProblem(input.options, String(given)) };
  }
  if ('value' in reading && input.pattern && !matchesWhole(input.pattern, String(reading.value))) {
    return { problem: `must match the pattern ${input.pattern}.` };
  }
  return reading;
}

/** By its value or its label, in any case or width. */
export function findOption({ options }: Input, given: Scalar): Option | undefined {
  const fold = (text: Scalar): string => singleLine(String(text).normalize('NFKC').toLowerCase());
  // Spaces are ignored: Korean spacing varies, and people join a label's words to avoid quotes.
  const joined = (text: Scalar): string => fold(text).replace(/(?<=\p{L})[ _-](?=\p{L})/gu, '');
  return (
    options?.find(({ value }) => String(value) === String(given)) ??
    options?.find(({ value }) => fold(value) === fold(given)) ??
    options?.find(({ label }) => fold(label) === fold(given)) ??
    options?.find(({ label, value }) => label !== String(value) && joined(label) === joined(given))
  );
}

function optionsProblem(options: Option[], typed: string): string {
  const spellings = options.flatMap(({ label, value }) => [label, String(value)]);
  const shown = options.map(({ label, value }) =>
    label === String(value) ? label : `${String(value)} (${label})`,
  );
  const choices =
    shown.length > MOST_OPTIONS_LISTED ? `one of its ${shown.length} options` : listOf(shown, 'or');
  return `must be ${choices}. ${didYouMean(typed, spellings) ?? ''}`.trim();
}

/** For a list, reads one item. */
export function readScalar(type: InputType, given: Scalar): Reading<Scalar> {
  const text = String(given).trim();
  const either = (value: Scalar | undefined, wanted: string): Reading<Scalar> =>
    value === undefined ? { problem: `must be ${wanted}.` } : { value };
  switch (type) {
    case 'list':
      return { value: given };
    case 'string':
    case 'text':
      return { value: String(given) };
    case 'integer': {
      const number = readNumber(given);
      const isWholeNumber = number !== undefined && isWhole(number);
      if (isWholeNumber && !Number.isSafeInteger(number)) {
        return { problem: 'is too large to be held exactly.' };
      }
      return either(isWholeNumber ? number : undefined, 'a whole number, such as 12');
    }
    case 'number':
      return either(readNumber(given), 'a number, such as 1,250.5');
    case 'boolean':
      return either(readBoolean(text.normalize('NFKC')), 'yes or no');
    case 'date':
      return either(
        readDate(text.normalize('NFKC')),
        'a real date with the year first, such as 2026-03-31',
      );
    case 'user':
      return either(readUser(text), "a person picked from Slack's @ list, a user id or an email");
    case 'channel':
      return either(readChannel(text), 'a channel, such as #general');
  }
}

function readNumber(given: Scalar): Numeric | undefined {
  if (isNumber(given)) return given;
  const text = String(given).normalize('NFKC').trim().replace('−', '-');
  // Commas count only between thousands: "1,5" could be one and a half, or a slip.
  if (!/^[+-]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d+)?|\.\d+)$/.test(text)) return undefined;
  const number = toNumber(text.replaceAll(',', ''));
  return Number.isFinite(Number(number)) ? number : undefined;
}

function readBoolean(text: string): boolean | undefined {
  if (/^(true|yes|y|on|1)$/i.test(text)) return true;
  return /^(false|no|n|off|0)$/i.test(text) ? false : undefined;
}

function readDate(text: string): string | undefined {
  const [, year, month, day] = /^(\d{4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,2})\.?$/.exec(text) ?? [];
  if (!year || !month || !day) return undefined;
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const instant = Date.parse(date);
  return !Number.isNaN(instant) && new Date(instant).toISOString().startsWith(date)
    ? date
    : undefined;
}

function readUser(text: string): string | undefined {
  const user = /^<(?:@|mailto:)([^|>]+)(?:\|[^>]*)?>$/.exec(text)?.[1] ?? text;
  return /^([UW][A-Z0-9_]+|[^\s@<>]+@[^\s@<>]+)$/.test(user) ? user : undefined;
}

function readChannel(text: string): string | undefined {
  const channel = /^<#([^|>]+)(?:\|[^>]*)?>$/.exec(text)?.[1] ?? text;
  if (/^[CDG][A-Z0-9_]+$/.test(channel)) return channel;
  const name = /^#?([\p{L}\p{N}_.-]+)$/u.exec(channel)?.[1];
  return name && `#${name.toLowerCase()}`;
}

function boundsProblem({ type, min, max }: Input, value: Scalar | Scalar[]): string | undefined {
  if (type === 'date') {
    if (min !== undefined && String(value) < String(min)) return `must be ${min} or later.`;
    if (max !== undefined && String(value) > String(max)) return `must be ${max} or earlier.`;
    return undefined;
  }
  if (min === undefined && max === undefined) return undefined;
  const [amount, unit] = Array.isArray(value)
    ? [value.length, 'item']
    : typeof value === 'string'
      ? [Array.from(value).length, 'character']
      : [Number(value), undefined];
  const demand = (side: string, bound: number): string =>
    unit ? `must have ${side} ${count(bound, unit)}.` : `must be ${side} ${bound}.`;
  if (amount < Number(min)) return demand('at least', Number(min));
  return amount > Number(max) ? demand('at most', Number(max)) : undefined;
}
