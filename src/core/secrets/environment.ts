import { secrecyOf } from './names.js';

/** The last word of a variable that says how or where a program runs, such as `AWS_REGION`. */
const SETTING_NAME =
  /^LC_|(^|_)(TZ|TIMEZONE|LANG|LANGUAGE|LOCALE|ENCODING|TERM|SHELL|PATH|HOME|DIR|TMPDIR|ENV|ENVIRONMENT|STAGE|MODE|LEVEL|FORMAT|VERSION|TIMEOUT|LIMIT|PORT|REGION|ZONE|CLUSTER|NAMESPACE|PROFILE|PROJECT|TEAM|BRANCH|CURRENCY)$/i;
const SETTING_VALUES = [
  /^(true|false|enabled|disabled|default|production|staging|development)$/i,
  // A file's path. Random base64 that starts with a slash has no plain first folder.
  /^[~.]?\/[a-z]{2,}(\/[\w.@ -]+)*\/?$/,
  // An address with no login, path or query.
  /^https?:\/\/[\w.-]+(:\d+)?\/?$/,
];

/** Whether a variable that is passed to a program is a secret. It is, unless it is plainly a setting. */
export function isSecretVariable(name: string, value: string): boolean {
  if (secrecyOf(name) === 'certain' || /(^|_)PIN$/i.test(name)) return true;
  const isSetting = SETTING_NAME.test(name) || SETTING_VALUES.some((shape) => shape.test(value));
  return !isSetting && value.length > 5;
}

/** The value, and each line of it, since an error quotes only one line. */
export function withItsLines(value: string): string[] {
  return [value, ...value.split('\n').map((line) => line.trim())];
}
