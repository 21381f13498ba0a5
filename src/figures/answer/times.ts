import type { Amount } from '../text/amounts.js';
import type { DateParts, DateMention } from '../text/dates.js';
import { isIn, spanOf, type Span } from '../text/span.js';
import type { Binding, Clauses } from './clauses.js';
import * as cues from './cues/index.js';
import type { Role } from './roles.js';
import type { Scan } from './scan.js';

/** The time that a claim refers to: one of some dates, or a range. */
export interface TimeFrame {
  on?: DateParts[];
  since?: DateParts;
  until?: DateParts;
  /** The date that the claim compares with: "than in 2020". */
  against?: DateParts;
  /** The date stands for its week: "the week of 4 March". */
  isWeek?: boolean;
}

/**
 * Picks between a measure's current and previous column. `last` is the column for "last week",
 * which may be either of them.
 */
export type Period = (typeof cues.PERIODS)[number]['period'] | 'either';

const START_BEFORE =
  /\b(?:from|since|between|after|period of|(?<!week )starting(?: in| on)?) (?:the |early |late |mid-?)*$/;
const START_AFTER = /^ ?(?:부터|이후|이래|에서|[-–~] ?@|(?:to|through) @)/;
const WEEK_BEFORE = /\bweek (?:of|starting|beginning) $/;
const LATER = /\b(?:then|before \w+ing|later|since)\b| 뒤| 후/;
const END_BEFORE =
  /(?:\b(?:to|until|till|through|before|ending|between [^,]*@ and) |@ ?[-–~] ?)(?:the |early |late |mid-?|end of )*$/;
const END_AFTER = /^ ?(?:까지|이전|사이)/;

/** Classifies a sentence's dates (on, since, until, against), and binds them to its figures. */
export class TimeReader {
  readonly #scan: Scan;
  readonly #clauses: Clauses;
  readonly #roles: Role[];
  readonly #headings: Scan[];
  readonly #dateRoles: Map<DateMention, keyof TimeFrame>;

  constructor(scan: Scan, clauses: Clauses, roles: Role[], headings: Scan[]) {
    this.#roles = roles;
    this.#headings = headings;
    this.#scan = scan;
    this.#clauses = clauses;
    this.#dateRoles = new Map(scan.dates.map((date) => [date, this.#dateRoleOf(date)]));
  }

  /** The time frame given by one clause's dates. */
  within(clause: Span): TimeFrame {
    const dates = this.#scan.dates.filter((date) => isIn(date, clause));
    const on = dates
      .filter((date) => this.#dateRoles.get(date) === 'on')
      .flatMap(({ interpretations }) => interpretations);
    return {
      ...this.#dateRangeIn(dates),
      on: on.length > 0 ? on : undefined,
      isWeek: dates.some((date) => this.#isWeek(date)),
    };
  }

  whenOf(amount: Amount, role: Role): TimeFrame {
    const points = this.#scan.dates.filter(
      (date) =>
        this.#dateRoles.get(date) === 'on' ||
        (this.#isOwn(date, amount) && (role !== 'from' || this.#dateRoles.get(date) !== 'until')),
    );
    const binding = this.#bind(amount, role, points);
    const on = binding?.mentions.flatMap(({ interpretations }) => interpretations);
    const against = this.#scan.dates.find(
      (date) => this.#dateRoles.get(date) === 'against' && !binding?.mentions.includes(date),
    )?.interpretations[0];
    const isOwn =
      binding?.reach === 'attached' ||
      binding?.mentions.some((date) => this.#isOwn(date, amount)) ||
      (role === 'base' && binding?.reach === 'clause');
    const isWeek = binding?.mentions.some((date) => this.#isWeek(date));
    if (isOwn && role !== 'change') return { on, against, isWeek };

    const { since, until } = this.dateRangeOf(amount);
    if (role === 'from' && since) return { on: [since] };
    // In "on 4 March it rose from 9.1", the 9.1 is from before that day.
    if (role === 'from' || role === 'base') return { until: on?.at(-1) };
    return role === 'to' && since && until && !on
      ? { on: [until], since }
      : { since, until, on, against, isWeek };
  }

  /** The heading's date, if the heading has exactly one and the sentence has none. */
  underHeading(): TimeFrame | undefined {
    const [date, another] = this.#headings.find(({ dates }) => dates.length > 0)?.dates ?? [];
    const isRange = this.#headings.some(({ skeleton }) =>
      /(?:week of|since|from|until|to) @|@ ?(?:주|부터|까지)/.test(skeleton),
    );
    return date && !another && !date.until && !isRange && this.#scan.dates.length === 0
      ? { on: date.interpretations }
      : undefined;
  }

  /** The date range in the figure's clause, or else one that comes before the first figure. */
  dateRangeOf(amount: Amount): TimeFrame {
    const { dates, amounts } = this.#scan;
    const clause = this.#clauses.around(amount);
    const own = dates.filter(
      (date) => isIn(date, clause) && !amounts.some((it) => this.#isOwn(date, it)),
    );
    const opening = dates.filter(
      ({ end }) => end <= Math.min(clause.start, amounts[0]?.start ?? 0),
    );
    const before = dates.filter(
      (date) =>
        isIn(date, this.#clauses.around(amount, -1)) && this.#clauses.text(clause).startsWith('('),
    );
    return (
      [own, before, opening]
        .map((some) => this.#dateRangeIn(some))
        .find(({ since, until }) => since ?? until) ?? {}
    );
  }

  periodOf(amount: Amount, role: Role): Period {
    if (role === 'from') return 'past';
    if (role === 'base' || role === 'whole') return 'either';
    if (role === 'to' || role === 'change') return 'now';

    const mentions = periodsIn(this.#scan);
    const says = (period: Period): boolean => mentions.some((mention) => mention.period === period);
    // In "41, down from last week", "last week" dates the baseline and not the 41.
    const usable = mentions.filter(
      (it) =>
        !/\b(?:from|since|on) $/.test(this.#clauses.between(undefined, it)) ||
        this.#isOwn(it, amount),
    );
    const period = this.#bind(amount, role, usable)?.mentions[0]?.period;
    // In "Last week sales were $5,000, up 10%", last week may be the data's current period.
    const isCompared = says('past') || this.#roles.some((it) => it === 'from' || it === 'change');
    if (period === 'last' && isCompared && !says('now')) return 'either';
    if (period) return period;

    const isUnderHeading = this.#headings.some((heading) =>
      periodsIn(heading).some((it) => it.period !== 'now'),
    );
    return isUnderHeading || says('now') || cues.FIRST.test(this.#clauses.leadUpTo(amount))
      ? 'either'
      : 'now';
  }

  /**
   * Binds a figure to a date or period. One that opens the sentence lasts until the time moves on:
   * "In 1950 it was 38, and has risen to 60". One that belongs to an earlier figure carries over
   * only to a change in that figure: "12.3 on 4 March, up 2".
   */
  #bind<Mention extends Span>(
    amount: Amount,
    role: Role,
    mentions: Mention[],
  ): Binding<Mention> | undefined {
    const clauses = this.#clauses;
    const binding = clauses.bind(amount, mentions);
    const [first] = binding?.mentions ?? [];
    if (!first || binding?.reach !== 'carried' || first.start > amount.start) return binding;
    if (LATER.test(clauses.between(first, amount))) return undefined;

    const source = clauses.around(first);
    const earlierFigure = this.#scan.amounts.find(
      (it) => it.start < amount.start && it.start >= source.start,
    );
    if (!earlierFigure)
      return clauses.isContinuation(amount) || cues.isOnlyFiller(clauses.text(source))
        ? binding
        : undefined;
    if (role === 'change' || role === 'from' || clauses.listedWith(amount).includes(earlierFigure))
      return binding;

    const clause = clauses.around(amount);
    const hasOwnSubject = [...this.#scan.names, ...this.#scan.words].some((it) => isIn(it, clause));
    const isOpening = first.start < earlierFigure.start && !clauses.text(source).startsWith('(');
    return isOpening && (hasOwnSubject || (role === 'level' && clauses.isContinuation(amount)))
      ? binding
      : undefined;
  }

  /** Whether the mention comes just before the figure: "Monday's 9.1", "2025년 120건". */
  #isOwn(mention: Span, amount: Amount): boolean {
    return (
      mention.end <= amount.start &&
      /^(?:'s|[의.:])? ?\(?$/.test(this.#clauses.between(mention, amount))
    );
  }

  #isWeek(date: DateMention): boolean {
    return (
      WEEK_BEFORE.test(this.#clauses.between(undefined, date)) ||
      /^ ?주/.test(this.#clauses.between(date, undefined))
    );
  }

  #dateRoleOf(date: DateMention): keyof TimeFrame {
    const before = this.#clauses.between(undefined, date);
    const after = this.#clauses.between(date, undefined);
    if (END_BEFORE.test(before) || END_AFTER.test(after)) return 'until';
    const isStart = date.until ?? (START_BEFORE.test(before) || START_AFTER.test(after));
    if (isStart) return 'since';
    // In "April was up 30% on March", "on" introduces the baseline.
    const isSecond =
      /@.*(?: (?:up|down) #+(?: \w+)?|# (?:increase|rise|gain|drop|fall|decline|decrease)) on $/.test(
        before,
      );
    return isSecond || this.#clauses.isObject(date) ? 'against' : 'on';
  }

  #dateRangeIn(dates: DateMention[]): TimeFrame {
    const [first, last] = (['since', 'until'] as const).map((edge) =>
      dates.find((date) => this.#dateRoles.get(date) === edge),
    );
    const [since] = first?.interpretations ?? [];
    const until = first?.until ?? last?.interpretations[0];
    // Each end borrows a missing year or month: "from March to May 2020", "3월 25일부터 31일까지".
    const shared = (from: DateParts = {}, to: DateParts = {}): DateParts => ({
      ...(from.year && (to.month ?? to.quarter ?? to.day) && { year: from.year }),
      ...(from.month && to.day && { month: from.month }),
    });
    const wraps = (since?.month ?? 0) > (until?.month ?? 12);
    return {
      since: since && { ...(!wraps && shared(until, since)), ...since },
      until: until && { ...(!wraps && shared(since, until)), ...until },
    };
  }
}

function periodsIn({ skeleton }: Scan): (Span & { period: Period })[] {
  return cues.PERIODS.flatMap(({ pattern, period }) =>
    [...skeleton.matchAll(pattern)].map((match) => ({ ...spanOf(match), period })),
  ).sort((a, b) => a.start - b.start);
}
