import { secrecyOf } from './names.js';

/** Names of variables that are settings and not secrets, by their last word: `AWS_REGION`. */
const SETTING_NAME =
  /^LC_|(^|_)(TZ|TIMEZONE|LANG|LANGUAGE|LOCALE|ENCODING|TERM|SHELL|PATH|HOME|DIR|TMPDIR|ENV|ENVIRONMENT|STAGE|MODE|LEVEL|FORMAT|VERSION|TIMEOUT|LIMIT|PORT|REGION|ZONE|CLUSTER|NAMESPACE|PROFILE|PROJECT|TEAM|BRANCH|CURRENCY)$/i;
const SETTING_VALUES = [
  /^(true|false|enabled|disabled|default|production|staging|development)$/i,
  // A file path. The plain first folder excludes random base64 that starts with a slash.
  /^[~.]?\/[a-z]{2,}(\/[\w.@ -]+)*\/?$/,
  // An address with no login, path or query.
  /^https?:\/\/[\w.-]+(:\d+)?\/?$/,
];

/** Whether a variable passed to a program is a secret. Anything not plainly a setting is. */
export function isSecretVariable(name: string, value: string): boolean {
  if (secrecyOf(name) === 'certain' || /(^|_)PIN$/i.test(name)) return true;
  const isSetting = SETTING_NAME.test(name) || SETTING_VALUES.some((shape) => shape.test(value));
  return !isSetting && value.length > 5;
}

/** The value and each of its lines, since an error may quote only one line. */
export function withItsLines(value: string): string[] {
  return [value, ...value.split('\n').map((line) => line.trim())];
}
