import type { Amount } from '../text/amounts.js';
import type { Clauses } from './clauses.js';
import * as cues from './cues/index.js';
import type { Scan } from './scan.js';

/**
 * A figure's role in its sentence. In "Web rose by 13, from 60 to 73 of 114, against 41" the roles
 * are `change`, `from`, `to`, `whole` and `base`. A `level` is a plain value, and `either` may be a
 * level or a change.
 */
export type Role = 'level' | 'change' | 'either' | 'from' | 'to' | 'whole' | 'base';

/** A figure, and the skeleton around it. */
interface RoleContext {
  amount: Amount;
  previous?: { amount: Amount; role: Role };
  /** The skeleton since the previous figure. `after` runs to the end of the sentence. */
  before: string;
  after: string;
  statement: string;
  /** The hedge before the figure, such as "above ". Empty if there is none. */
  hedge: string;
  /** A direction word such as "rose" comes before the figure in its clause. */
  followsDirection: boolean;
}

/** The text between a figure and one that restates it or is listed with it: "13, or 21.7%". */
const RESTATES = /^(?: [a-z]+){0,2}(?:,? (?:or|and) | ?\(|, |[와과] | ?[-–~] ?)$/;
/** Text to skip between a figure and the word that gives its role: "(21.7%)" in "13건(21.7%) 증가". */
const ASIDE = /^(?: ?\(#+\)|(?:,|[와과]) #+(?=[,가-힣]| [가-힣])| ?[-–~] ?#+)+/;
const LEADS_TO = /^[^#,]* to #|^ and #+ to |^[-–]#/;

export function rolesOf({ amounts, text }: Scan, clauses: Clauses): Role[] {
  const roles: Role[] = [];
  for (const [index, amount] of amounts.entries()) {
    const [earlier, role] = [amounts[index - 1], roles.at(-1)];
    const lead = clauses.leadUpTo(amount);
    roles.push(
      roleAt({
        amount,
        previous: earlier && role && { amount: earlier, role },
        before: clauses.between(earlier, amount),
        after: clauses.between(amount, undefined),
        statement: clauses.statementOf(amount),
        hedge: text.slice(amount.phrase.start, amount.start),
        followsDirection: cues.DIRECTIONS.some(({ pattern }) => lead.search(pattern) >= 0),
      }),
    );
  }
  return roles;
}

function roleAt(context: RoleContext): Role {
  const { amount, previous, before, statement, hedge, followsDirection } = context;
  const after = context.after.replace(ASIDE, '');
  const isRange = cues.RANGE.test(statement);
  if (amount.sign === 1 || amount.unit?.isPoints || amount.unit?.kind === 'times') return 'change';
  // "Rose above 50" gives a level, and "rose over 50%" a change.
  if (followsDirection && /^(?:above|below|under)/i.test(hedge)) return 'to';
  if (cues.CHANGE_BEFORE.test(before) || cues.CHANGE_AFTER.test(after))
    return after.startsWith(' new ') ? 'either' : 'change';
  if (!isRange && (cues.FROM_AFTER.test(after) || isStart(context))) return 'from';
  if (!isRange && isEnd(context, after)) return 'to';
  if (
    cues.BASE_BEFORE.test(before) ||
    cues.BASE_AFTER.test(after) ||
    (previous && before === ' to ')
  )
    return 'base';
  if ((previous && cues.WHOLE_BEFORE.test(before)) || cues.WHOLE_AFTER.test(after)) return 'whole';
  // "Up 20% (70)" restates the change, and "up 20% (420 bookings)" gives the level.
  if (previous?.role === 'change' && restates(context))
    return before.includes('(') && !amount.unit ? 'either' : 'change';
  if (amount.sign === -1 || cues.MAYBE_CHANGE.test(statement)) return 'either';
  return previous && restates(context) ? previous.role : 'level';
}

/** Whether the figure is where a change started. In "rose to $4,200 from 35 orders", 35 is not. */
function isStart({ amount, previous, before, after, followsDirection }: RoleContext): boolean {
  const isOtherKind =
    previous?.amount.unit?.kind === 'money' && !amount.unit && /^ [a-z]+s\b/.test(after);
  const isOfChange =
    followsDirection ||
    previous?.role === 'to' ||
    previous?.role === 'change' ||
    LEADS_TO.test(after);
  return cues.FROM_BEFORE.test(before) && isOfChange && !isOtherKind;
}

function isEnd({ previous, before }: RoleContext, after: string): boolean {
  if (cues.TO_AFTER.test(after)) return true;
  if (previous?.role === 'from')
    return cues.TO_BEFORE.test(before) || /^[-–]$/.test(before) || /^(?:으?로|까지)/.test(after);
  return cues.TO_BEFORE.test(before) && !/compared to $|^ to $/.test(before);
}

/**
 * Whether the figure repeats the previous role. "(21.7%)" does after "by 13", but not after "to
 * 73".
 */
function restates({ amount, previous, before }: RoleContext): boolean {
  if (!previous || previous.role === 'level' || !RESTATES.test(before)) return false;
  const isAlike = previous.amount.unit?.kind === amount.unit?.kind;
  if (previous.role === 'change' || previous.role === 'either')
    return !isAlike || /and|[와과~–-]/.test(before);
  return isAlike && !before.includes('(');
}
