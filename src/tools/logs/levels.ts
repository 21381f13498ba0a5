import type { Values } from './stores/store.js';

const ERROR =
  /^(?:e|f|err|ero?r|error[2-4]?|fatal[2-4]?|ftl|crit|critical|alert|emerg|emergency|d?panic|severe)$/;
const NOT_ERROR =
  /^(?:[diw]|(?:trace|debug|info|warn)[2-4]?|trc|dbg|inf|wrn|vrb|warning|notice|information(?:al)?|verbose|fine(?:r|st)?|config|success|http|silly|log)$/;

/** For each numeric scale: its lowest level, its lowest error, and its highest level. */
const OPENTELEMETRY = [[1, 17, 24]];
const PYTHON = [[10, 40, 50]];
/** The scales of pino and Bunyan, and of Monolog. Below 10, loggers disagree on the direction. */
const OTHERS = [
  [10, 50, 60],
  [100, 400, 600],
];

/** Decides by the first level field with a known value. Undefined if there is none. */
export function isError(
  values: Values,
  fields: string[],
  errorLevels: string[] | undefined,
): boolean | undefined {
  for (const field of fields) {
    const level = values[field]?.trim().toLowerCase();
    if (!level) continue;
    if (errorLevels) return errorLevels.some((name) => name.toLowerCase() === level);
    const verdict = /^\d+$/.test(level) ? byNumber(field, Number(level)) : byName(level);
    if (verdict !== undefined) return verdict;
  }
  return undefined;
}

function byName(level: string): boolean | undefined {
  const name = level.replace(/^severity_number_|^\[|\]$/g, '');
  if (ERROR.test(name)) return true;
  return NOT_ERROR.test(name) ? false : undefined;
}

function byNumber(field: string, level: number): boolean | undefined {
  const scales = /severity.?number/i.test(field)
    ? OPENTELEMETRY
    : /levelno/i.test(field)
      ? PYTHON
      : OTHERS;
  const [, lowestError] = scales.find(([from = 0, , to = 0]) => from <= level && level <= to) ?? [];
  return lowestError === undefined ? undefined : level >= lowestError;
}
