import type { Secrecy } from './names.js';

export const REDACTED = '[secret]';

/** A placeholder: a variable, a template tag, a bound parameter, or an already hidden value. */
const PLACEHOLDER =
  /^(\$[{(]|\$([a-z_]+|\d+)$|[#%]?\{(\{|[\w.]*(\}|$))|%(\(\w+\))?[sdv]$|%\w+%$|<[\w -]+>|[:@][a-z_]+$|\?$|\[(secret|redacted|filtered|hidden|masked)\b|[*•]+$|[x.]{3,}$|your[-_])/i;

/** Words that forms, schemas and error messages put in a secret's place: `password: required`. */
const STATUS_WORD =
  /^(true|false|yes|no|y|n|on|off|null|nil|none|undefined|n\/a|-|str|string|text|bytes|secretstr|any|unknown|required|optional|missing|empty|set|unset|invalid|incorrect|wrong|expired|changed|ok|redacted|hidden|masked|await|new)$/i;
const LABEL = /^Password$|[Pp]assword | [Pp]assword|비밀번호($|[ 가를])/;
/** The syntax around the secret in an `Authorization` or `Cookie` header. */
const HEADER_SYNTAX = /^(bearer|basic|token|bot|apikey) |(?<=;) /gi;

const MAX_EXAMINED_LENGTH = 256;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value.slice(0, MAX_EXAMINED_LENGTH));
}

/** Whether a value is unlike a word, a number, a path or a name such as `api-tls-2026`. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, MAX_EXAMINED_LENGTH);
  if (head.length < 8 || /[^!-~]|^[~.]?\/[a-z]+\/|:\/\/|^arn:/.test(head)) return false;
  if (/^[a-z]+\d?([-_./]([a-z]+\d?|\d+))+$/i.test(head)) return false;
  const caseChanges = head.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (/\d/.test(head) && /[a-z]/i.test(head)) || caseChanges > head.length / 5;
}

/** Whether a whole string, found under a name of this secrecy, is a secret. */
export function isSecretValue(value: string, secrecy: Secrecy): boolean {
  const head = value.slice(0, MAX_EXAMINED_LENGTH);
  if (head.trim() === '' || isPlaceholder(head) || STATUS_WORD.test(head)) return false;
  if (secrecy === 'certain') return !LABEL.test(head);
  return looksRandom(head.replace(HEADER_SYNTAX, ''));
}
