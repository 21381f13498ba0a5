import { count } from '../../core/wording.js';
import { isError } from './levels.js';
import {
  listNames,
  firstOf,
  filterByEnvironment,
  filterByNamespace,
  filterByService,
} from './scope.js';
import { sumOf, type Search, type LogCounts, type Tally } from './stores/store.js';

export interface ErrorCount {
  /** The service's lines in this environment, and those of them that are errors. */
  lines: Tally[];
  errors: Tally[];
  notes: string[];
  /** Why the errors could not be counted. */
  reason?: string;
}

/** Counts the service's errors. Reports zero only if errors would have been visible. */
export function countErrors(
  { tallies, fields, searched, incomplete }: LogCounts,
  { workload, settings, ownLocation }: Search,
  isSingleEnvironment: boolean,
): ErrorCount {
  const unchecked = (reason: string): ErrorCount => ({ lines: [], errors: [], notes: [], reason });
  const withVerdict = (among: Tally[], verdict: boolean | undefined): Tally[] =>
    among.filter(({ values }) => isError(values, fields.level, settings.errorLevels) === verdict);
  const errorsIn = (among: Tally[]): number => sumOf(withVerdict(among, true));
  const gap = incomplete && `Part of the logs could not be searched: ${incomplete}.`;

  let lines = tallies;
  const notes: string[] = [];
  for (const keep of [filterByService, filterByEnvironment, filterByNamespace]) {
    const scope = keep(lines, { workload, fields, ownLocation, isSingleEnvironment, errorsIn });
    lines = scope.tallies;
    notes.push(...scope.notes);
    if (lines.length === 0)
      return unchecked(
        gap ??
          scope.notes.at(-1) ??
          `${searched} has no lines of ${workload.service} in this period.`,
      );
  }

  const errors = withVerdict(lines, true);
  const unread = withVerdict(lines, undefined);
  const levels = new Set(unread.flatMap((tally) => firstOf(tally, fields.level) ?? []));
  // Loki and OpenTelemetry use these values for a line with no level.
  for (const none of ['unknown', '0']) levels.delete(none);
  const unknownLevelNote = `No level could be read in ${count(sumOf(unread), 'line')} of ${workload.service}'s ${sumOf(lines).toLocaleString('en-US')}${levels.size > 0 ? ` (found: ${listNames(levels)})` : ''}.`;
  if (errors.length === 0) {
    if (gap) return unchecked(gap);
    // A few lines with no level are normal, but an unknown level may mean an error.
    if (levels.size > 0 || 2 * sumOf(unread) >= sumOf(lines))
      return unchecked(
        `${unknownLevelNote} Set logs.fields.level or logs.error_levels under "services".`,
      );
  }
  if (unread.length > 0) notes.push(unknownLevelNote);
  if (gap) notes.push(gap);
  return { lines, errors, notes };
}
