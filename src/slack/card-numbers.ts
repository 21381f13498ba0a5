import { isUtf8 } from 'node:buffer';
import { isObject, orderedObject, type Json } from '../core/json.js';
import { isNumber } from '../core/numbers.js';
import { cardDetectors, passesLuhn } from '../core/secrets/cards.js';
import { alone, matching, merge, rewrite, scan, textBefore } from '../core/secrets/spans.js';

const LONG_NUMBER = /(?<!\d)[2-9](?:[-–. \u00A0]{0,2}\d){12}/;
/** The rarer lengths and issuers, which count only where a label says "card". */
const anyCard = matching(
  alone(/[2-9]\d{12,18}|[2-9]\d{3}(?:[-. ]\d{4}){3}[-. ]\d{1,3}/),
  passesLuhn,
);

const SAYS_CARD = /card|(^| )(pan|cc|visa|amex)( |$)|카드/;
/** Words near a number in prose that outweigh its label. */
const MENTIONS_CARD = /\b(cards?|visa|mastercard|amex|exp|expiry|expires|cv[vc])\b|카드|유효기간/i;
const SAYS_OTHER =
  /(^| )(ids?|order|invoice|receipt|tracking|shipment|transaction|reference|ref|sku|barcode|serial|imei|amount|total|revenue|balance|price|bytes|timestamp|ord|inv|txn)( (number|no|num|code))?$|(주문|송장|거래)(번호)?$|금액$|합계$/;
/** One or two words, with nothing but punctuation between them and the number. */
const LABEL = /((?:[\p{L}_]+[ -])?[\p{L}_]+)[ "'`*:=#-]{0,6}$/u;
const LABEL_CHARACTERS = 48;
const SEPARATORS = ['|', '\t', ','];

/**
 * Masks payment card numbers to their last four digits. One long number in ten passes the Luhn
 * check, so a number stays if its field, column or preceding word labels it as something else.
 */
export function withoutCards<T extends string | object>(value: T): T {
  return masked(value as Json, '') as T;
}

/** Masks card numbers in a text file. A binary file is returned unchanged. */
export function fileWithoutCards(name: string, bytes: Uint8Array): Uint8Array {
  if (!isUtf8(bytes)) return bytes;
  const text = maskText(Buffer.from(bytes).toString(), '');
  if (!/\.jsonl?$/i.test(name)) return Buffer.from(text);
  // A masked JSON number must be quoted.
  const quoted = (token: string): string => (token.startsWith('"') ? token : `"${token}"`);
  return Buffer.from(text.replace(/"(?:[^"\\]|\\.)*"|•••• \d{4}/g, quoted));
}

function masked(value: Json, field: string): Json {
  if (typeof value === 'string') return maskText(value, field);
  if (isNumber(value)) {
    const text = Number(value) < 1e12 ? '' : maskText(String(value), field);
    return text.includes('•') ? text : value;
  }
  if (Array.isArray(value)) {
    // Fast path: a large result is rendered many times, and seldom has a long number.
    const isClear = value.length > 100 && !LONG_NUMBER.test(JSON.stringify(value));
    return isClear ? value : value.map((item) => masked(item, field));
  }
  if (!isObject(value)) return value;
  // A run's reply is a list of `{ name, value }`.
  const fieldOf = (key: string): string =>
    key === 'value' && typeof value.name === 'string' ? value.name : key;
  return orderedObject(
    Object.entries(value).map(([key, item]) => [maskText(key, ''), masked(item, fieldOf(key))]),
  );
}

function maskText(text: string, field: string): string {
  if (!LONG_NUMBER.test(text)) return text;
  const lines = text.split('\n');
  let heading = '';
  const maskedLines = lines.map((line, index) => {
    // A table's heading is the first line of a text or of a paragraph, or the one above its rule.
    if (!lines[index - 1]?.trim() || /^\s*\|?\s*:?-+:?\s*\|/.test(lines[index + 1] ?? ''))
      heading = line;
    if (!LONG_NUMBER.test(line)) return line;
    const columns = columnsOf(heading, line);
    const labelOf = (start: number, end: number): string => {
      const number = line.slice(start, end);
      if (number.length === text.length) return wordsOf(field);
      const before = LABEL.exec(textBefore(line, start, LABEL_CHARACTERS))?.[1];
      return wordsOf(columns.get(number) ?? before ?? '');
    };
    const cards = [
      ...scan(line, cardDetectors).filter(({ start, end }) => {
        const [number, label] = [line.slice(start, end), labelOf(start, end)];
        const around = line.slice(Math.max(0, start - LABEL_CHARACTERS), end + LABEL_CHARACTERS);
        const isInProse = columns.size === 0 && !/["']\s*:/.test(around);
        const isPlainlyCard = /[ \u00A0]/.test(number) || (isInProse && MENTIONS_CARD.test(around));
        return isPlainlyCard || SAYS_CARD.test(label) || !SAYS_OTHER.test(label);
      }),
      ...scan(line, [anyCard]).filter(({ start, end }) => SAYS_CARD.test(labelOf(start, end))),
    ];
    return rewrite(line, merge(cards), (card) => `•••• ${card.replace(/\D/g, '').slice(-4)}`);
  });
  return maskedLines.join('\n');
}

/** Maps each cell of a Markdown or CSV row to its heading. A repeated value gets none. */
function columnsOf(heading: string, line: string): Map<string, string> {
  const columns = new Map<string, string>();
  const separator = SEPARATORS.find((one) => heading.includes(one)) ?? ',';
  const [names, cells] = [cellsOf(heading, separator), cellsOf(line, separator)];
  if (heading === line || names.length !== cells.length) return columns;
  cells.forEach((cell, index) => columns.set(cell, columns.has(cell) ? '' : (names[index] ?? '')));
  return columns;
}

function cellsOf(line: string, separator: string): string[] {
  return line
    .replace(/"[^"]*"/g, (quoted) => quoted.slice(1, -1).replaceAll(separator, ' '))
    .split(separator)
    .map((cell) => cell.trim());
}

function wordsOf(label: string): string {
  return label
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()
    .toLowerCase();
}
