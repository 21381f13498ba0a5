import { createHmac } from 'node:crypto';
import { sha256, type Hash } from '../../core/hash.js';
import type { Tables } from '../db/schema.js';

export type EventRow = Tables['events'];

export interface Head {
  seq: number;
  hash: Hash;
}

export const EMPTY_HEAD: Head = { seq: 0, hash: '' };

/** Covers every column of the event (`free_text` by its hash in `data`), its place, and through `previous` all that came before. */
export function linkHash(previous: Hash, row: Omit<EventRow, 'hash' | 'signature'>): Hash {
  const { stream, seq, at, type, version, caller, data } = row;
  return sha256(`${JSON.stringify([previous, stream, seq, at, type, version, caller])}${data}`);
}

export function sign(key: string, hash: Hash): string {
  return createHmac('sha256', key).update(hash).digest('hex');
}
