// Text that may quote data is kept beside its event, so that retention can drop it. The event
// holds only its hash, and the chain stays whole without it.
import { randomBytes } from 'node:crypto';
import type { Logged } from '../../core/events.js';
import { sha256, type Hash } from '../../core/hash.js';
import type { EventRow } from './chain.js';

export type StoredEvent = Pick<EventRow, 'data' | 'free_text'>;

/** Replaces each piece of text in the event, and is what readers see after retention. */
const DROPPED = '[dropped]';

const FREE_TEXT = new Set([
  'cause',
  'concurrencyKey',
  'fact',
  'fix',
  'pageKey',
  'setback',
  'summary',
]);

const MAY_HAVE_TEXT = new RegExp(
  `"(?:${[...FREE_TEXT, 'message', 'artifact', 'reason'].join('|')})":|\\${DROPPED}`,
);

/** The row has columns of its own for `at` and `type`. */
export function storeEvent(event: object): StoredEvent {
  const fields = { ...event, at: undefined, type: undefined };
  // A replacer makes this several times slower, and most events have no use for one.
  const plain = JSON.stringify(fields);
  if (!MAY_HAVE_TEXT.test(plain)) return { data: plain, free_text: null };
  const pieces: string[] = [];
  const data = JSON.stringify(fields, function (this: object, name, value: unknown) {
    if (typeof value !== 'string' || !(value === DROPPED || isFreeText(this, name))) return value;
    pieces.push(value);
    return DROPPED;
  });
  if (pieces.length === 0) return { data, free_text: null };
  // The salt keeps a short text from being guessed from its hash.
  const text = JSON.stringify({ salt: randomBytes(12).toString('base64url'), pieces });
  return { data: JSON.stringify({ ...JSON.parse(data), textHash: sha256(text) }), free_text: text };
}

export function readEvent<E>(row: StoredEvent & Pick<EventRow, 'at' | 'type'>): Logged<E> {
  const { at, type, data, free_text: text } = row;
  if (!data.includes(DROPPED)) return Object.assign(JSON.parse(data) as E & object, { at, type });
  const { pieces } = text ? (JSON.parse(text) as { pieces: string[] }) : { pieces: [] };
  const fields = JSON.parse(data, (name, value: unknown) => {
    if (name === 'textHash') return undefined;
    if (value !== DROPPED) return value;
    return pieces.shift() ?? (name === 'fix' ? undefined : DROPPED);
  }) as E & object;
  return Object.assign(fields, { at, type });
}

/** Whether the text beside an event is what the chain vouches for. */
export function checkText({ data, free_text: text }: StoredEvent): 'whole' | 'missing' | 'changed' {
  const { textHash } = JSON.parse(data) as { textHash?: Hash };
  if (text === null) return textHash ? 'missing' : 'whole';
  return sha256(text) === textHash ? 'whole' : 'changed';
}

function isFreeText(holder: object, name: string): boolean {
  if (name === 'message') return 'code' in holder;
  if (name === 'name') return 'artifact' in holder;
  // A rule's reason is its author's wording, except that a rule that errors denies with the error.
  if (name === 'reason')
    return !('policy' in holder) || ('result' in holder && holder.result === 'DENY');
  return FREE_TEXT.has(name);
}
