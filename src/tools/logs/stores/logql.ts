import { placeholdersIn, settingPattern, type Workload } from '../../../catalog/index.js';
import { namesOfEnvironment } from '../../../core/environment.js';
import { escapeRegex, queryText } from '../../prometheus/query-text.js';
import { spellingsOf } from './names.js';
import type { Tally } from './store.js';

/** The label for a plain line's first level word, for a Loki that does not detect levels. */
export const LEVEL_IN_TEXT = 'level_in_text';
const LEVEL_WORDS = 'TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL|PANIC';

/** Parser stages that turn each field of a line into a label, whatever its format. */
export const PARSERS = `| json | logfmt | regexp ${quoted(`\\b(?P<${LEVEL_IN_TEXT}>${LEVEL_WORDS})\\b`)} | drop __error__, __error_details__`;

/** Converts a field name as Loki's parsers do: `log.level` becomes `log_level`. */
export function labelOf(field: string): string {
  return field.replace(/\W/g, '_').replace(/^\d/, '_$&');
}

/** LogQL uses Go's string syntax, which accepts JSON strings. */
function quoted(text: string): string {
  return JSON.stringify(text);
}

export function serviceSelector(label: string, service: string): string {
  const names = spellingsOf(service).map(escapeRegex);
  return `{${label}=~${quoted(`(?i)(${names.join('|')})`)}}`;
}

/** One selector per alias of the environment, given name first. None if a value is missing. */
export function fillSelectors(setting: string, workload: Workload): string[] {
  const names = placeholdersIn(setting);
  if (names.some((name) => !workload[name])) return [];
  const { environment: given } = workload;
  const others = given && names.includes('environment') ? namesOfEnvironment(given) : [];
  return [...new Set([given, ...others])].map((environment) => {
    const query = settingPattern(setting, { ...workload, environment });
    return queryText(setting, { patterns: { query } }).trim();
  });
}

/** Matches every line of the tallies, and possibly others that combine their values. */
export function filtersFor(tallies: Tally[], labels: string[]): string {
  return labels
    .map((label) => {
      const values = new Set(tallies.map((tally) => tally.values[label] ?? ''));
      return `| ${[...values].map((value) => `${label}=${quoted(value)}`).join(' or ')}`;
    })
    .join(' ');
}
