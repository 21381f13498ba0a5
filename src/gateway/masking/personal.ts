import { isObject, type Json } from '../../core/json.js';
import { isPlaceholder } from '../../core/secrets/values.js';
import type { Masked } from './placeholders.js';

export const NAME = 'NAME';

const PEOPLE =
  '(customer|user|employee|contact|patient|member|person|people|holder|cardholder|recipient|buyer|requester|author|assignee|reporter|speaker|attendee)s?';

/** Field names that mark a value as personal, by placeholder kind. */
const FIELDS: Record<string, RegExp> = {
  [NAME]: new RegExp(
    `(^|_)((first|last|middle|given|family|full|real|sur|nick|${PEOPLE})_?name|author|assignee|reporter|speaker|cardholder)$|성명|고객명|담당자$`,
  ),
  EMAIL: /(^|_)e_?mail(_address)?$|이메일/,
  PHONE: /(^|_)(phone|telephone|mobile|tel|fax)(_?(number|no))?$|전화|휴대폰|연락처/,
  ADDRESS: /(^|_)(address|addr|street)(_?(line_?)?\d)?$|주소$/,
  BIRTH: /(^|_)(birth_?(day|date)|date_of_birth|dob)$|생년월일|생일/,
  ID: /(^|_)(ssn|rrn|iban|passport|(passport|account|licen[cs]e|resident|social_security|card)_?(number|no)|(tax|national)_id)$|주민(등록)?번호|여권번호|계좌번호|카드번호/,
};
/** The value must fit too: `address` may be a host, and `mobile` a count of visits. */
const SHAPES: Record<string, RegExp> = {
  [NAME]: /^(?=.*\p{L}).{2,80}$/u,
  EMAIL: /.@./,
  PHONE: /^\D*(\d\D*){7,}$/,
  ADDRESS: /\S\s+\S/,
  BIRTH: /\d{4}/,
  ID: /^\D*(\d\D*){6,}$/,
};
const ABOUT_PEOPLE = new RegExp(`(^|_)${PEOPLE}$|고객`);
const BARE_NAME = /^(name|display_name|이름)$/;
const NOBODY = /^(unknown|unassigned|anonymous|none|null|n\/a|an app)$/i;
const LIKE_A_NAME = /^(\p{Lu}[\p{Ll}'.-]+( \p{Lu}[\p{L}'.-]*){0,3}|[가-힣]{2,4})$/u;
const SLACK_USER = /^[UW]0[A-Z\d]{6,}$/;

/**
 * Finds personal values that only their field's name identifies. With `likely`, includes names that
 * could be a company's or a product's.
 */
export function personalValues(data: Json, likely = false): Masked[] {
  const found: Masked[] = [];
  const fields = new Map<string, { words: string; kind?: string }>();
  const fieldOf = (key: string): { words: string; kind?: string } => {
    const known = fields.get(key) ?? readField(key);
    fields.set(key, known);
    return known;
  };

  const visit = (value: Json, key: string, inPerson: boolean): void => {
    const { words, kind } = fieldOf(key);
    if (Array.isArray(value)) return value.forEach((item) => visit(item, key, inPerson));
    if (isObject(value)) {
      const isPerson = ABOUT_PEOPLE.test(words) || Object.entries(value).some(isPersonalDetail);
      return Object.entries(value).forEach(([name, item]) => visit(item, name, isPerson));
    }
    const text = value === null || typeof value === 'boolean' ? '' : String(value).trim();
    if (NOBODY.test(text) || isPlaceholder(text)) return;
    const isName = BARE_NAME.test(words);
    const certain = kind ?? (isName && inPerson ? NAME : undefined);
    if (certain && SHAPES[certain]?.test(text))
      found.push(...(certain === NAME ? nameAndItsParts(text) : [{ kind: certain, value: text }]));
    else if (likely && SLACK_USER.test(text)) found.push({ kind: 'USER', value: text });
    else if (likely && (isName || ABOUT_PEOPLE.test(words)) && LIKE_A_NAME.test(text))
      found.push({ kind: NAME, value: text });
  };
  const isPersonalDetail = ([key, value]: [string, Json]): boolean => {
    const { kind = NAME } = fieldOf(key);
    return kind !== NAME && !isObject(value) && !!SHAPES[kind]?.test(JSON.stringify(value));
  };

  visit(data, '', false);
  return found;
}

/** A name and each word of it, since people are also called by one part. */
export function nameAndItsParts(name: string): Masked[] {
  const words = name.split(/[\s,]+/).filter((word) => /^\p{Lu}\p{L}{2,}$/u.test(word));
  return [name, ...words].map((value) => ({ kind: NAME, value }));
}

function readField(key: string): { words: string; kind?: string } {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .toLowerCase();
  return { words, kind: Object.keys(FIELDS).find((kind) => FIELDS[kind]?.test(words)) };
}
