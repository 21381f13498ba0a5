import type { NamedRows } from '../sources/names.js';
import type { Amount } from '../text/amounts.js';
import type { DateMention } from '../text/dates.js';
import { isIn, type Span } from '../text/span.js';
import { stem, WORD } from '../text/words.js';
import { Clauses } from './clauses.js';
import * as cues from './cues/index.js';
import { measuresOf, weightsOf, type Measure, type Weights } from './measures.js';
import { rolesOf, type Role } from './roles.js';
import type { Scan } from './scan.js';
import { inheritedSubjects, rowsNamedIn, subjectsOf, type Subject } from './subjects.js';
import { TimeReader, type Period, type TimeFrame } from './times.js';
import {
  directionOf,
  directionsIn,
  rankedFigureOf,
  ranksIn,
  type Direction,
  type Rank,
} from './trends.js';

/** The subject, measure, time and direction that a clause states, without its numbers. */
export interface Statement {
  subjects: Subject[];
  words: Weights;
  when: TimeFrame;
  direction?: Direction;
  rank?: Rank;
  /** The clause's skeleton (see `Scan`), for cues that apply to the whole clause. */
  clause: string;
}

/** A number, with everything that its sentence says about it. */
export interface Claim extends Statement, Measure {
  amount: Amount;
  role: Role;
  period: Period;
  /** The dates that a rank is taken over: "from March to May, with a peak of 12.3 on 4 April". */
  dateRange: TimeFrame;
  /** The clause's skeleton up to the figure. */
  lead: string;
  /** The skeleton of the nearest heading, or of the sentence that this one continues. */
  heading: string;
  /** Neither the sentence nor its context names a row: "revenue was $5,000". */
  isGeneral: boolean;
  /** The clause starts with a name that no row has: "Central had $5,000". */
  hasUnknownName: boolean;
  /** The sentence's other rows; `comparedWith` has those that the subject is compared with. */
  others: NamedRows[];
  comparedWith: NamedRows[];
  /** The length of the figure's list: 2 for each figure of "41 and 73". */
  listed: number;
  /** The earlier figure of a "from … to …" pair. Set only on the later one. */
  partner?: Amount;
  /** Stems of the words next to the figure, used to find it in unstructured text. */
  neighbours: string[];
  /** Shared by the claims of one sentence. */
  sentence: { amounts: Amount[]; words: Weights };
}

/** The headings above a sentence, nearest first, and the sentence before it. */
interface Surroundings {
  headings: Scan[];
  previous?: Scan;
}

const CONTINUATION =
  /^\s*(?:(?:it|its|that|they|their|up|down|previously)\b|this (?:is|was|marks|represents)\b|이는|이 ?팀)/;
const LEADING_NAME =
  /^([\s,;]*(?:and |while |but )?)(\p{Lu}\p{Ll}+) (?:ha[sd]|made|sold|took|earned|posted|recorded|generated|brought|leads|led) /u;
const PRONOUN = /^(?:One|Each|Some\w*|Another|They|We|He|She|You|Both|None|Nobody|These|Those)$/;
const NEIGHBOURS = 2;

/** Reads what a sentence claims about each of its numbers and dates. */
export class ClaimReader {
  readonly #scan: Scan;
  readonly #surroundings: Surroundings;
  readonly #clauses: Clauses;
  readonly #roles: Role[];
  readonly #times: TimeReader;
  readonly #directions: Direction[];
  readonly #ranks: Rank[];

  constructor(scan: Scan, surroundings: Surroundings) {
    this.#scan = scan;
    this.#surroundings = surroundings;
    this.#clauses = new Clauses(scan);
    this.#roles = rolesOf(scan, this.#clauses);
    this.#times = new TimeReader(scan, this.#clauses, this.#roles, surroundings.headings);
    this.#directions = directionsIn(scan);
    this.#ranks = ranksIn(scan, this.#clauses, this.#directions);
  }

  ofAmounts(): Claim[] {
    const [scan, clauses, roles] = [this.#scan, this.#clauses, this.#roles];
    const { amounts } = scan;
    const context = this.#context(CONTINUATION.test(scan.skeleton));
    const heading = weightsOf(context.find(({ words }) => words.length > 0)?.words ?? []);
    const sentence = { amounts, words: new Map([...heading, ...weightsOf(scan.words)]) };
    const rankByFigure = new Map(
      this.#ranks.toReversed().map((rank) => [rankedFigureOf(rank, amounts, roles, clauses), rank]),
    );

    return measuresOf(scan, roles, clauses, heading).flatMap((measure, index): Claim[] => {
      const [amount, role] = [amounts[index], roles[index]];
      if (!amount || !role) return [];
      const listed = clauses.listedWith(amount).length;
      // A list item such as "- Core: 41" takes its date, and any "total", from its heading.
      const isListed =
        measure.isPlain &&
        role === 'level' &&
        !rankByFigure.has(amount) &&
        /^§+[ :–—-]+$/.test(clauses.leadUpTo(amount));
      const isTotal = isListed && cues.TOTAL.test(context[0]?.skeleton ?? '');
      return [
        {
          ...measure,
          ...this.#rowsOf(amount, role, measure),
          amount,
          role,
          listed,
          sentence,
          when:
            (isListed ? this.#times.underHeading() : undefined) ?? this.#times.whenOf(amount, role),
          dateRange: this.#times.dateRangeOf(amount),
          period: this.#times.periodOf(amount, role),
          direction: directionOf(amount, role, this.#directions, clauses),
          // In "the gap between the highest and the lowest", neither rank is the gap's.
          rank:
            role === 'change' &&
            cues.GAP.test(clauses.statementOf(amount)) &&
            this.#ranks.length > 1
              ? undefined
              : rankByFigure.get(amount),
          hasUnknownName: this.#hasUnknownName(amount),
          heading: context[0]?.skeleton ?? '',
          partner: this.#partnerOf(index, listed),
          clause: (isTotal ? 'total ' : '') + clauses.statementOf(amount),
          lead: clauses.leadUpTo(amount),
          neighbours: this.#neighboursOf(amount.phrase),
        },
      ];
    });
  }

  /**
   * The statement about a date: "it peaked in March". Undefined if the clause has one of the
   * `measured` numbers, since the date is then checked with that number.
   */
  ofDate(date: DateMention, measured: Amount[]): Statement | undefined {
    const clauses = this.#clauses;
    const own = clauses.around(date);
    const isOpening = own.start === 0 && cues.isOnlyFiller(clauses.text(own));
    const clause = isOpening ? { ...own, end: clauses.around(date, 1).end } : own;
    if (measured.some((amount) => isIn(amount, clause))) return undefined;

    const ranks = this.#ranks.filter((rank) => isIn(rank, clause));
    const directions = this.#directions.filter((it) => isIn(it, clause) && !it.isComparison);
    const named = rowsNamedIn(this.#scan.names.filter(({ start }) => start < clause.end).slice(-1));
    return {
      subjects: named.map((one) => ({ named: [one], strength: 'firm' })),
      words: weightsOf(this.#scan.words.filter(({ start }) => start < clause.end)),
      when: this.#times.within(clause),
      direction: directions.length === 1 ? directions[0] : undefined,
      rank: ranks.findLast(({ start }) => start < date.start) ?? ranks[0],
      clause: clauses.text(clause),
    };
  }

  #context(withPrevious: boolean): Scan[] {
    const { headings, previous } = this.#surroundings;
    return withPrevious && previous ? [previous, ...headings] : headings;
  }

  #rowsOf(
    amount: Amount,
    role: Role,
    { isPlain }: Measure,
  ): Pick<Claim, 'subjects' | 'others' | 'comparedWith' | 'isGeneral'> {
    const [scan, clauses] = [this.#scan, this.#clauses];
    const isContinuation = CONTINUATION.test(scan.skeleton);
    const mayBeGeneral = isPlain && scan.names.length === 0 && clauses.around(amount).start === 0;
    const context = this.#context(isContinuation || mayBeGeneral);
    const subjects = [
      ...subjectsOf(amount, role, scan, clauses),
      ...inheritedSubjects(scan, context),
    ];

    const isOther = (named: NamedRows): boolean =>
      !subjects.some((subject) => subject.strength !== 'either' && subject.named.includes(named));
    // A change's baseline row may be in the next clause: "up 13 (against Core)".
    const { end } = clauses.around(amount, role === 'change' ? 1 : 0);
    const objects = scan.names.filter(
      (mention) => mention.start < end && clauses.isObject(mention),
    );
    const isAlone =
      this.#surroundings.headings.length === 0 && context.every(({ names }) => names.length === 0);
    return {
      subjects,
      others: rowsNamedIn(scan.names).filter(isOther),
      comparedWith: rowsNamedIn(objects).filter(isOther),
      isGeneral: mayBeGeneral && !isContinuation && isAlone,
    };
  }

  /**
   * The earlier figure in "from 56 to 41", "to 41 from 56" or "41, down from 56". Two lists are
   * paired by position.
   */
  #partnerOf(index: number, listed: number): Amount | undefined {
    const [before, first, second, after] = [-2 * listed, -listed, 0, listed].map(
      (step) => this.#roles[index + step],
    );
    const isPair =
      (first === 'from' && second === 'to' && (before !== 'to' || after !== 'from')) ||
      (second === 'from' &&
        (first === 'to' || first === 'level') &&
        after !== 'to' &&
        before !== 'from');
    return isPair ? this.#scan.amounts[index - listed] : undefined;
  }

  #hasUnknownName(amount: Amount): boolean {
    const { start } = this.#clauses.around(amount);
    const [, lead = '', name] = LEADING_NAME.exec(this.#scan.text.slice(start, amount.start)) ?? [];
    const isKnown = [...this.#scan.names, ...this.#scan.words].some(
      (it) => it.start === start + lead.length,
    );
    return name !== undefined && !isKnown && !cues.isCue(name) && !PRONOUN.test(name);
  }

  #neighboursOf({ start, end }: Span): string[] {
    const { skeleton } = this.#scan;
    const [before, after] = [skeleton.slice(0, start), skeleton.slice(end)].map((text) => [
      ...(text.match(WORD) ?? []),
    ]);
    return [...(before?.slice(-NEIGHBOURS) ?? []), ...(after?.slice(0, NEIGHBOURS) ?? [])]
      .filter((word) => !cues.isCue(word))
      .map(stem);
  }
}

/** Whether a bound is claimed for every row: "it stayed below 1", "it never exceeded 1". */
export function isThroughout({ amount, clause }: Claim): boolean {
  return amount.bound !== undefined && (amount.isNever === true || cues.THROUGHOUT.test(clause));
}
