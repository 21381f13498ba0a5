import type { Amount } from '../text/amounts.js';
import { overwriteSpans, isIn } from '../text/span.js';
import { lines } from '../text/words.js';
import type { Clauses } from './clauses.js';
import { isOnlyFiller } from './cues/index.js';
import type { Role } from './roles.js';
import type { Scan, WordMention } from './scan.js';

/** Word stems that point to a column, each with a weight for how strongly. */
export type Weights = Map<string, number>;

/** The words that tell what a figure measures. */
export interface Measure {
  words: Weights;
  /** The noun that the figure counts: "orders" in "35 orders". */
  noun?: string;
  /** The clause has only filler and words from the data, so it cannot hold an unrecognised name. */
  isPlain: boolean;
}

const NOUN = new RegExp(lines`
    ^[ -](?:(?:new|open|more|fewer|total|active|unique|of the|of its|§+) )?([a-z]{3,}s|people
    |staff|team|day|week|month|year)\b|^(?:의)? ?([가-힣]+)`);
const NOT_A_NOUN =
  /^(?:was|has|its|this|thus|plus|less|across|versus|whereas|remains|\w+ss|\w+ous)$/;
/** The text allowed between a figure and a later measure word: " new " in "35 new orders". */
const BEFORE_TRAILING_WORD = new RegExp(lines`
    ^(?:[ -](?!(?:and|or|but|with|while|to|on|vs) )(?:[a-z]+ )?(?:(?:in|of|are|were|is|still
    |total|new|more|fewer) ){0,3}|[의을를이가] )$`);
/** The text between two figures that share the second's measure words: "from 30 to 35 orders". */
const SHARES_WORDS = /^ (?:to|and) $/;
const NEAR_WORDS = 5;
/** A predicate names the measure even from far away: "30 of the shipments were late". */
const PREDICATE = /ed$|\b(?:is|are|was|were) \w+$/;
/** A subject that names no row: "we processed", "there are". */
const IMPERSONAL_SUBJECT = /^\W*(?:we \w+|there|our)\b/;

/**
 * The measure of each figure in a sentence. `heading` supplies words where the sentence has none.
 */
export function measuresOf(
  scan: Scan,
  roles: Role[],
  clauses: Clauses,
  heading: Weights,
): Measure[] {
  const { amounts, words, skeleton } = scan;
  const trailing = new Map(amounts.map((amount) => [amount, trailingWords(amount, scan, clauses)]));
  const leading = words.filter((mention) => ![...trailing.values()].includes(mention));
  const wordless = overwriteSpans(skeleton, words, '§');

  const measures: Measure[] = [];
  for (const [index, amount] of amounts.entries()) {
    const [previous, next] = [amounts[index - 1], amounts[index + 1]];
    const clause = clauses.around(amount);
    const noun = nounOf(index, scan, roles);
    const earlier = leading.filter(
      (it) => it.end <= amount.start && !(roles[index] === 'change' && clauses.isObject(it)),
    );
    const fresh = earlier.filter(({ start }) => start >= (previous?.end ?? 0));

    const isPlain = isOnlyFiller(
      wordless.slice(clause.start, clause.end).replace(IMPERSONAL_SUBJECT, ''),
    );
    const inClause = [
      fresh,
      roles[index - 1] === 'whole' || (/^[a-z]/.test(noun ?? '') && !isPlain) ? [] : earlier,
    ].map((some) => some.filter((it) => isIn(it, clause)));
    const shared =
      next && SHARES_WORDS.test(clauses.between(amount, next)) ? trailing.get(next) : undefined;
    const isLast = !next || !isIn(next, clause);
    const later = isLast
      ? leading.filter(
          (it) =>
            it.start >= amount.end &&
            isIn(it, clause) &&
            (clauses.between(amount, it).split(' ').length <= NEAR_WORDS ||
              PREDICATE.test(clauses.between(amount, it) + clauses.text(it))) &&
            !clauses.isObject(it),
        )
      : [];
    const after = trailing.get(amount) ?? shared;
    const own = weightsOf([
      ...(inClause.find(({ length }) => length > 0) ?? []),
      ...(after ? [after] : []),
      ...later,
    ]);

    const endsMove =
      roles[index] === 'to' && roles[index - 1] === 'from' && fresh.length === 0 && !after;
    const inherits = endsMove || (own.size === 0 && isPlain);
    const inherited = fresh.length > 0 ? weightsOf(fresh) : (measures.at(-1)?.words ?? heading);
    measures.push({
      // In "28 of 35 points done", the words describe the part (28) and not the whole (35).
      words:
        roles[index] === 'whole' && roles[index - 1]
          ? new Map<string, number>()
          : (clauses.paired(amount, words)?.stems ?? (inherits ? inherited : own)),
      noun,
      isPlain,
    });
  }
  return measures;
}

export function weightsOf(mentions: WordMention[]): Weights {
  return new Map(mentions.flatMap(({ stems }) => [...stems]));
}

function trailingWords(
  amount: Amount,
  { words, amounts }: Scan,
  clauses: Clauses,
): WordMention | undefined {
  const leadsFigure = (mention: WordMention): boolean =>
    amounts.some((it) => it.start >= mention.end && /^:? $/.test(clauses.between(mention, it)));
  const mention = words.find(
    (it) =>
      it.start >= amount.end &&
      BEFORE_TRAILING_WORD.test(clauses.between(amount, it)) &&
      (/^ (?:more |fewer |less )?$/.test(clauses.between(amount, it)) || !clauses.isObject(it)),
  );
  // In "orders 35 revenue $4,200", each word goes with the figure after it.
  const isLed = words.some(
    (it) => it.end <= amount.start && /^:? $/.test(clauses.between(it, amount)),
  );
  return mention && isLed && leadsFigure(mention) ? undefined : mention;
}

/** The noun that a figure counts. A part and its whole share one: "2 of the 4 regions". */
function nounOf(
  index: number,
  { text, skeleton, amounts, names }: Scan,
  roles: Role[],
): string | undefined {
  const wholes =
    roles[index] === 'whole' ? [] : [index + 1, index - 1].filter((at) => roles[at] === 'whole');
  // In "58 monitors", the noun is a row's name, so the figure counts units of that row.
  const name = names.find(({ start }) => start === (amounts[index]?.end ?? 0) + 1);
  if (
    name &&
    /[a-z]s$/.test(text.slice(name.start, name.end)) &&
    !name.named[0]?.spelling.endsWith('s')
  )
    return 'units';
  return [...wholes, index]
    .flatMap((at) => amounts[at] ?? [])
    .filter(({ unit }) => unit?.kind !== 'times')
    .flatMap(({ phrase, end }) =>
      /곳\S/.test(text.slice(end - 1, end + 1))
        ? ['곳']
        : (NOUN.exec(skeleton.slice(phrase.end))?.slice(1) ?? []),
    )
    .find((word) => word && !NOT_A_NOUN.test(word));
}
