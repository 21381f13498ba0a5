/**
 * How strongly a name implies a secret. Under a `certain` name (`password`) any value is one. Under
 * a `likely` name (`token`) the value must also look random.
 */
export type Secrecy = 'certain' | 'likely';

const MAX_NAME_LENGTH = 64;

const CERTAIN = [
  /(password|passwd|passphrase|비밀번호|패스워드|비번)$/,
  /(^|_)(db|pg|mysql|redis|smtp|mail|ftp|ldap|proxy|admin|root|user|login|auth)_?(pass|pwd?)$/,
  /(api|secret|secret_?access|private|signing|encryption)_?key$|secret_key_base$/,
  /(client|app|api|signing|webhook|jwt|session|consumer|shared)_?secret$/,
  /(access|refresh|auth|api|bearer|session|bot|private)_?token$/,
];
const LIKELY = [
  /(secret|token|credentials?|authorization|cookie|암호|토큰|시크릿|인증키|api_?키)$/,
  /(^|_)(pass|pwd?|auth)$/,
  /(^|_)(access|account|app|application|auth|client|integration|license|master|routing|service|subscription)_?key(_data)?$/,
];
/** Names that only resemble secrets: cursors (`page_token`) and flags (`has_password`). */
const HARMLESS = [
  /(page|paging|pagination|next|prev|previous|continuation|cursor|scroll|sync|resume|idempotency|request|dedup|cancel|cancellation|fencing|lock)_?token$/,
  /(^|_)(is|has|use|no|ask|show|require|requires|allow|forgot|existing)_/,
];

export function secrecyOf(name: string): Secrecy | undefined {
  const words = name
    .slice(-MAX_NAME_LENGTH)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .toLowerCase();
  const fits = (pattern: RegExp): boolean => pattern.test(words);
  const secrecy = CERTAIN.some(fits) ? 'certain' : LIKELY.some(fits) ? 'likely' : undefined;
  return secrecy && !HARMLESS.some(fits) ? secrecy : undefined;
}

/** The name that ends at `end`. In `\npassword`, the `n` of the escape is left out. */
export function nameEndingAt(text: string, end: number): string {
  let start = end;
  while (end - start < MAX_NAME_LENGTH && /[\w.가-힣-]/.test(text.charAt(start - 1))) start--;
  return text.slice(/^\\[nrt]/.test(text.slice(start - 1, start + 1)) ? start + 1 : start, end);
}
