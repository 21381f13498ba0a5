import { createHash } from 'node:crypto';
import { jumpingClock } from '../support/fakes.js';

export const NOW = Date.parse('2026-03-31T03:00:00Z');
const LONGEST_TEXT = 160;

/** Applies `change` to every string in a value. */
export function mapText(value, change) {
  return JSON.parse(JSON.stringify(value), (_key, item) =>
    typeof item === 'string' ? change(item) : item,
  );
}

/** Sorts the keys of every object, for data whose order of keys nobody sees. */
export function sortKeys(value) {
  return JSON.parse(JSON.stringify(value), (_key, item) =>
    item?.constructor?.name === 'Object'
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** Gives each distinct text a numbered placeholder, and the same text the same one. */
export function placeholders(name) {
  const seen = [];
  return (text) => {
    if (!seen.includes(text)) seen.push(text);
    return `<${name} ${seen.indexOf(text) + 1}>`;
  };
}

export const shortenHashes = (text) => text.replace(/\b([0-9a-f]{8})[0-9a-f]{56}\b/g, '#$1');

/** Cuts a long text. A digest of the whole keeps the rest pinned. */
export function shortenText(text) {
  if (text.length <= LONGEST_TEXT) return text;
  return `${[...text].slice(0, 80).join('')}… ${digest(text)}`;
}

/** Replaces each long value of an object with a digest. */
export function shortenValues(object) {
  return Object.fromEntries(
    Object.entries(object).map(([name, value]) => {
      const text = JSON.stringify(value);
      return [name, typeof value === 'object' && text.length > LONGEST_TEXT ? digest(text) : value];
    }),
  );
}

export const digest = (text) => `#${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;

/** In place of random ids, so that every hash of content that holds one is fixed too. */
export function countingIds() {
  let count = 0;
  return { next: () => `id${String(++count).padStart(10, '0')}` };
}

/** The time of day stands still until it is set, so every stored time and duration is fixed. */
export function stoppedClock() {
  let time = NOW;
  const clock = jumpingClock();
  const set = (later) => {
    clock.jump(later - time);
    time = later;
  };
  return { ...clock, now: () => time, set };
}
