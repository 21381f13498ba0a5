import { didYouMean, listOf } from '../core/wording.js';

const MOST_LISTED = 12;

/** A sentence that leads from a wrong name to a right one; empty when there is none to offer. */
export function suggest(typed: string, known: Iterable<string>): string {
  const names = [...new Set(known)];
  const canList = names.length > 0 && names.length <= MOST_LISTED;
  return didYouMean(typed, names) ?? (canList ? `Use ${listOf(names, 'or')}.` : '');
}

/** `There is no tool "x". Did you mean "y"?` */
export function noSuch(kind: string, typed: string, known: Iterable<string>): string {
  return `There is no ${kind} "${typed}". ${suggest(typed, known)}`.trim();
}

/** The name that `didYouMean` offers. */
export function likelyMeant(typed: string, known: string[]): string | undefined {
  const hint = didYouMean(typed, known);
  return known.find((name) => hint?.includes(`"${name}"`));
}
