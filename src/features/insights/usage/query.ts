import { DAY_MS } from '../../../core/duration.js';
import { invalidInput } from '../../../core/errors.js';
import { zonedDate } from '../../../core/time.js';
import { didYouMean, listOf } from '../../../core/wording.js';
import { periodOf } from '../../audit/period.js';
import type { Period } from './facts.js';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 3650;

export const dimensions = ['skill', 'user', 'model', 'day'] as const;
export type Dimension = (typeof dimensions)[number];

export interface UsageQuery {
  by: Dimension;
  /** As in an audit search, but `7d` is seven whole days, of which today is the last. */
  since?: string;
  until?: string;
  skill?: string;
  /** A Slack user id or an email. */
  user?: string;
}

/** Uses whole days unless times are given, so that no row covers only part of a day by surprise. */
export function periodFor({ since, until }: UsageQuery, now: number, timezone: string): Period {
  const { before = Infinity } = periodOf({ until }, now, timezone);
  const end = Math.min(before, now + 1);
  const firstOf = (days: number, last: number): string =>
    zonedDate(Date.parse(zonedDate(last, timezone)) - (days - 1) * DAY_MS, 'UTC');
  const from =
    since === undefined
      ? firstOf(DEFAULT_DAYS, end - 1)
      : /^\d+ ?d$/i.test(since)
        ? firstOf(parseDays(since, 'since'), now)
        : since;
  const { since: start = end } = periodOf({ since: from, until }, now, timezone);
  if (start >= end)
    throw invalidInput(`"since" (${since}) is in the future.`, 'Give an earlier time.');
  return { since: start, before: end };
}

/** Reads `30` or `30d`. */
export function parseDays(text: string, setting: string): number {
  const days = Number(/^(\d+) ?d?$/i.exec(text)?.[1]);
  if (days >= 1 && days <= MAX_DAYS) return days;
  throw invalidInput(`"${setting}" is "${text}".`, `Give a number of days from 1 to ${MAX_DAYS}.`);
}

/** Matches a choice in any letter case, singular or plural. */
export function parseChoice<T extends string>(
  text: string,
  choices: readonly T[],
  setting: string,
): T {
  const singular = (word: string): string => word.toLowerCase().replace(/s$/, '');
  const choice = choices.find((known) => singular(known) === singular(text));
  if (choice) return choice;
  throw invalidInput(
    `"${setting}" cannot be "${text}".`,
    didYouMean(text, choices) ?? `Use ${listOf(choices, 'or')}.`,
  );
}
