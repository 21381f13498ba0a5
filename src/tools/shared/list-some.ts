import { listOf } from '../../core/wording.js';

/** Lists the first `max` names and counts the rest: `a, b and 3 more`. */
export function listSome(names: string[], max: number): string {
  const rest = names.length - max;
  return listOf(rest > 0 ? [...names.slice(0, max), `${rest} more`] : names);
}
