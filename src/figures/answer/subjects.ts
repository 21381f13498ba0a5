import { groupBy } from '../../core/collections.js';
import type { Label } from '../sources/label.js';
import type { NamedRows, NameMention } from '../sources/names.js';
import type { Amount } from '../text/amounts.js';
import type { Clauses } from './clauses.js';
import * as cues from './cues/index.js';
import type { Role } from './roles.js';
import type { Scan } from './scan.js';

/** The rows that a figure refers to, as named in one label column. */
export interface Subject {
  named: NamedRows[];
  /**
   * `firm`: exactly these rows. `either`: any one of them. `loose`: these, or all rows together.
   */
  strength: 'firm' | 'either' | 'loose';
}

/** A clause that starts a new, unnamed subject: ", and the smallest team has". */
const NEW_SUBJECT = /\b(?:the|an?|another|one|other)\b.*\b(?:has|had|have|is|was|were|are)\b/;

/** The subjects that a figure's own sentence gives it. */
export function subjectsOf(
  amount: Amount,
  role: Role,
  { names }: Scan,
  clauses: Clauses,
): Subject[] {
  return [...byLabel(names).values()].flatMap((mentions): Subject[] => {
    const binding = clauses.bind(amount, mentions);
    const isCarried = binding?.reach === 'carried';
    if (!binding || (isCarried && NEW_SUBJECT.test(clauses.leadUpTo(amount)))) return [];
    // In "Web leads Core by 73 to 41", the 41 is Core's.
    if (role === 'base' && binding.reach !== 'attached')
      return [{ named: rowsNamedIn(mentions), strength: 'either' }];

    const mayBeAll =
      cues.TOTAL.test(clauses.statementOf(amount)) || !clauses.isContinuation(amount);
    const isLoose = role === 'whole' || (isCarried && mayBeAll);
    return [
      {
        named: rowsNamedIn(binding.mentions),
        strength: binding.isEither ? 'either' : isLoose ? 'loose' : 'firm',
      },
    ];
  });
}

/**
 * Subjects from a heading or the previous sentence. One is inherited only if it is a single name,
 * in a label column that the sentence does not use.
 */
export function inheritedSubjects(scan: Scan, context: Scan[]): Subject[] {
  const taken = new Set(byLabel(scan.names).keys());
  return context
    .flatMap(({ names }) => [...byLabel(names)])
    .flatMap(([label, mentions]): Subject[] => {
      const named = [...new Set(rowsNamedIn(mentions))];
      const isFree = !taken.has(label);
      taken.add(label);
      return isFree && named.length === 1 ? [{ named, strength: 'loose' }] : [];
    });
}

export function rowsNamedIn(mentions: NameMention[]): NamedRows[] {
  return mentions.flatMap(({ named }) => named);
}

/** Groups mentions by label column. A name found in several columns is split between them. */
function byLabel(mentions: NameMention[]): Map<Label, NameMention[]> {
  const parts = mentions.flatMap((mention) =>
    [...groupBy(mention.named, ({ label }) => label).values()].map((named) => ({
      ...mention,
      named,
    })),
  );
  return groupBy(parts, ({ named }) => named[0].label);
}
