import type { Amount } from '../text/amounts.js';
import { overwriteSpans, isIn, spanOf, type Span } from '../text/span.js';
import { lines } from '../text/words.js';
import { CLAUSE_BREAK, isOnlyFiller, OBJECT_AFTER, OBJECT_BEFORE } from './cues/index.js';
import type { Scan } from './scan.js';

/** The rows, dates or periods that a figure refers to, of those that its sentence mentions. */
export interface Binding<Mention> {
  mentions: Mention[];
  /** `attached`: "41 in Core". `clause`: "Core has 41". `carried`: named in another clause. */
  reach: 'attached' | 'clause' | 'carried';
  /** The figure may refer to any one of the mentions: "Web is ahead of Core at 73". */
  isEither?: boolean;
}

/** Mentions joined by "and" or commas. Most lists have one mention. */
interface List<Mention> extends Span {
  mentions: Mention[];
}

const LIST_SEPARATOR =
  /^(?:'s|[가-힣]?[와과]|[가-힣]?(?=[,·]))?(?:,? (?:and|or|plus|&|및) (?:the )?|, ?| ?· ?|(?<=[와과]) ?)[/.]?$/;
const FIGURE_SEPARATOR = /^(?: [a-z]+)?(?:,? (?:and|및) |, |[와과] | vs\.? | versus | 대 )$/;
const LINK = new RegExp(lines`
    \b(?:in|for|on|at|from|by|of|to|across|during|as of)(?: the| team| early| late| the (?:end
    |week) of)?[ -](?:mid-)?$|^ ?\($|^ (?:[a-z]+ )?$`);
const OWN_FIGURE = /^(?:'s(?: [a-z]+(?: of)?)?|[가-힣]?의)? ?\(?$/;
const NEXT_FIGURE = /^,? (?:at|with|on|which (?:ha[sd]|is at|was at)) $/;
/** A figure or date in brackets that does not end its clause: "Web (73) leads". */
const BRACKETED_FIGURE =
  /\(#+(?: [a-z]+)?\)(?= (?:is|was|has|had|than|leads?|led|trails|remains|beat|\w+ed)\b|[가-힣])|\(@+\)/g;
/** A clause that is only a figure, between commas. */
const ASIDE = /^[,(] ?#+(?: [a-z]+)?$/;
const RELATIVE = /^[\s,]*(?:which|who|when|where)\b/;
/**
 * An opening clause that says how the next figure was computed: "Averaged over the 4 hotels, …".
 */
const SCOPING = /^\s*(?:averaged|summed|across)\b/;
const FRONTED = /^[\s,]*(?:at|with|having|up|down|from)\b/;

/** Splits a sentence into clauses, and binds each figure to the mentions that it refers to. */
export class Clauses {
  readonly #skeleton: string;
  readonly #amounts: Amount[];
  readonly #starts: number[];
  readonly #figureLists: Amount[][];

  constructor({ skeleton, amounts, names, dates, words }: Scan) {
    this.#skeleton = skeleton;
    this.#amounts = amounts;
    const isScore = names.length === 2 && /§,? #+ to #/.test(skeleton);
    this.#figureLists = runsOf(
      amounts,
      (a, b) =>
        (FIGURE_SEPARATOR.test(this.between(a, b)) || (isScore && this.between(a, b) === ' to ')) &&
        isPercent(a) === isPercent(b),
    );
    const lists = [names, dates, words].flatMap((mentions) => this.#listsOf<Span>(mentions));
    const tags = [...skeleton.matchAll(BRACKETED_FIGURE)].map(spanOf);
    const breaks = [
      ...overwriteSpans(skeleton, [...lists, ...tags], '§').matchAll(CLAUSE_BREAK),
    ].map(({ index }) => index);
    // Adjacent breaks count once, such as the comma and the word in ", with 73".
    this.#starts = [
      0,
      ...breaks.filter(
        (at, index) => index === 0 || /[^\s,;()]/.test(skeleton.slice(breaks[index - 1], at)),
      ),
    ];
  }

  /** The clause that contains the span, or the clause `steps` away from that one. */
  around({ start }: Span, steps = 0): Span {
    const index = this.#starts.findLastIndex((at) => at <= start) + steps;
    const { length } = this.#skeleton;
    if (index < 0) return { start: 0, end: 0 };
    return { start: this.#starts[index] ?? length, end: this.#starts[index + 1] ?? length };
  }

  text({ start, end }: Span): string {
    return this.#skeleton.slice(start, end);
  }

  between(first: Span | undefined, second: Span | undefined): string {
    return this.#skeleton.slice(edges(first)?.end ?? 0, edges(second)?.start);
  }

  /** The skeleton from the start of the figure's clause up to the figure. */
  leadUpTo(amount: Amount): string {
    return this.text({ start: this.around(amount).start, end: amount.phrase.start });
  }

  /** Whether the figure's clause only continues the previous one, as ", up from 60" does. */
  isContinuation(amount: Amount): boolean {
    const lead = this.leadUpTo(amount);
    return isOnlyFiller(lead) || RELATIVE.test(lead);
  }

  /** The figure's clause, with the previous clause if that only introduces it: "In total, 73". */
  statementOf(amount: Amount): string {
    const before = this.text(this.around(amount, -1));
    const isOpening =
      !before.includes('#') &&
      (this.isContinuation(amount) || before.trim().split(' ').length <= 3);
    const first = this.text(this.around({ start: 0, end: 0 }));
    const isScoped = this.around(amount).start > 0 && SCOPING.test(first) && before === first;
    return (isOpening || isScoped ? before : '') + this.text(this.around(amount));
  }

  /** Whether the mention is the object of a comparison, as Core is in "more than Core". */
  isObject(mention: Span): boolean {
    return (
      OBJECT_BEFORE.test(this.#skeleton.slice(Math.max(0, mention.start - 40), mention.start)) ||
      OBJECT_AFTER.test(this.#skeleton.slice(mention.end)) ||
      this.text(mention).endsWith('보다')
    );
  }

  /** The list that a figure belongs to, such as "41 and 73". */
  listedWith(amount: Amount): Amount[] {
    return this.#figureLists.find((list) => list.includes(amount)) ?? [];
  }

  /** Pairs two lists of equal length by position: "Core and Web have 41 and 73". */
  paired<Mention extends Span>(amount: Amount, mentions: Mention[]): Mention | undefined {
    const figures = this.listedWith(amount);
    const lists = figures.length > 1 ? this.#listsOf(mentions) : [];
    const list = lists.find((it) => it.mentions.length === figures.length);
    return list?.mentions[figures.indexOf(amount)];
  }

  /** In "Web beat Core, 73 vs 41", two figures go with the sentence's two mentions. */
  #scored<Mention extends Span>(amount: Amount, mentions: Mention[]): Mention | undefined {
    const figures = this.listedWith(amount);
    const isScore =
      figures.length === 2 && /vs|versus|to|대/.test(this.between(figures[0], figures[1]));
    const areBefore =
      mentions.length === 2 && mentions.every(({ end }) => end < (figures[0]?.start ?? 0));
    return isScore && areBefore ? mentions[figures.indexOf(amount)] : undefined;
  }

  bind<Mention extends Span>(amount: Amount, mentions: Mention[]): Binding<Mention> | undefined {
    const paired = this.paired(amount, mentions) ?? this.#scored(amount, mentions);
    if (paired) return { mentions: [paired], reach: 'attached' };

    const lists = this.#listsOf(mentions);
    const subjects = lists.filter((list) => !this.isObject(list));
    const clause = this.around(amount);
    const earlier = subjects.filter(({ end }) => end <= amount.start);
    const later = subjects.filter(({ start }) => start >= amount.end);
    const as = (
      reach: Binding<Mention>['reach'],
      list?: List<Mention>,
    ): Binding<Mention> | undefined => list && { mentions: list.mentions, reach };

    const last = lists.findLast(({ end }) => end <= amount.start);
    const gap = last ? this.between(last, amount) : undefined;
    if (last && !earlier.includes(last) && OWN_FIGURE.test(gap ?? '-')) return as('attached', last);
    if (last && !earlier.includes(last) && NEXT_FIGURE.test(gap ?? '')) {
      const comparedWith = amount === this.#amounts[0] ? (earlier.at(-1)?.mentions ?? []) : [];
      return { mentions: [...last.mentions, ...comparedWith], reach: 'clause', isEither: true };
    }
    return (
      as(
        'attached',
        later.find((list) => this.#figureOf(list) === amount),
      ) ??
      as(
        'clause',
        earlier.findLast((list) => list.start >= clause.start && !this.#figureOf(list)),
      ) ??
      as(
        'clause',
        later.find((list) => list.end <= clause.end && !this.#leadsFigure(list)),
      ) ??
      as('carried', earlier.at(-1)) ??
      as(
        'carried',
        later.find((list) => this.#endsList(list, amount)),
      ) ??
      as(
        'carried',
        later.find((list) => this.#looksAhead(amount, list)),
      )
    );
  }

  /** The figure that comes just before a mention and belongs to it: "41 in Core", "73 (Web)". */
  #figureOf(list: Span): Amount | undefined {
    const amount = this.#amounts.findLast(({ end }) => end <= list.start);
    const gap = this.between(amount, list);
    if (!amount || (this.#leadsFigure(list) && gap !== ' ')) return undefined;
    const isNear = this.around(list).start <= amount.start || /^ ?\($/.test(gap);
    const isKorean = /[가-힣]/.test(this.#skeleton);
    return isNear && LINK.test(gap) && !(isKorean && !gap.includes('(')) ? amount : undefined;
  }

  /** Whether a mention after a list applies to this earlier figure: "50 and 10 deals last week". */
  #endsList(list: Span, amount: Amount): boolean {
    const last = this.listedWith(amount).at(-1) ?? amount;
    return last !== amount && list.start >= last.end && isIn(list, this.around(last));
  }

  /** Whether a mention comes just before a figure of its own: "Core's 41", "전주 56건". */
  #leadsFigure(list: Span): boolean {
    const next = this.#amounts.find(({ start }) => start >= list.end);
    return next !== undefined && /^(?:'s|[가-힣]*|[.:])? ?\(?$/.test(this.between(list, next));
  }

  /**
   * Whether a figure refers to a mention in a later clause: "At 73, Web leads", "it peaked at 12.3,
   * on 4 March", "the worst, 585, was on 4 March".
   */
  #looksAhead(amount: Amount, list: Span): boolean {
    const [own, next] = [this.text(this.around(amount)), this.around(amount, 1)];
    const isNext = isIn(list, next) && !this.text(next).includes('#');
    return (
      (FRONTED.test(own) && this.around(amount).start === 0) ||
      (isNext && (isOnlyFiller(this.text(next)) || ASIDE.test(own)))
    );
  }

  #listsOf<Mention extends Span>(mentions: Mention[]): List<Mention>[] {
    const isJoined = (first: Span, second: Span): boolean => {
      if (!LIST_SEPARATOR.test(this.between(first, second))) return false;
      // In "41 in Core and Web has 73", each name has a figure of its own.
      const before = this.#skeleton
        .slice(0, first.start)
        .split(/[,;()]| (?:and|while|but) /)
        .at(-1);
      const after = this.#skeleton.slice(second.end).split(/[,;]| (?:and|while|but) /)[0];
      return !(before?.includes('#') && after?.includes('#'));
    };
    return runsOf(mentions, isJoined).map((run) => ({
      start: run[0]?.start ?? 0,
      end: run.at(-1)?.end ?? 0,
      mentions: run,
    }));
  }
}

function isPercent({ unit }: Amount): boolean {
  return unit?.kind === 'percent';
}

function edges(span: Span | Amount | undefined): Span | undefined {
  return span && 'phrase' in span ? span.phrase : span;
}

function runsOf<Item>(items: Item[], isJoined: (first: Item, second: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    if (run && last && isJoined(last, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
