import { PLACEHOLDER, placeholdersIn, type Workload } from '../../../catalog/index.js';
import { namesOfEnvironment } from '../../../core/environment.js';
import { invalidInput } from '../../../core/errors.js';
import { isPlainName } from '../../elasticsearch/index-pattern.js';
import { quoteValue } from '../../shared/quote.js';

/** The default indices of common log shippers. Restricted credentials may read only the first. */
export const DEFAULT_INDICES = [
  'logs-{{service}}-*',
  'logs*',
  '*-logs*',
  '*_logs*',
  'filebeat*',
  'fluent*',
  'otel*',
  'app-*',
  '{{service}}-*',
];

/** Returns one pattern per alias of the environment. A missing value becomes `*`. */
export function fillPatterns(setting: string, workload: Workload): string[] {
  const environments = workload.environment
    ? namesOfEnvironment(workload.environment)
    : [undefined];
  const patterns = environments.flatMap((environment) =>
    setting
      .split(',')
      .map((pattern) =>
        pattern
          .trim()
          .replace(
            PLACEHOLDER,
            (_, name: keyof Workload) => ({ ...workload, environment })[name]?.toLowerCase() ?? '*',
          ),
      ),
  );
  return [...new Set(patterns)];
}

/** Refuses a value that would widen the configured index pattern. */
export function assertFillable(setting: string, workload: Workload): void {
  for (const name of placeholdersIn(setting)) {
    const value = workload[name];
    if (value === undefined || isPlainName(value)) continue;
    throw invalidInput(
      `The ${name} ${quoteValue(value)} cannot be part of an index's name.`,
      'It starts with a letter or a digit, and may also hold ".", "_" and "-".',
    );
  }
}
