import { hash, timingSafeEqual } from 'node:crypto';

/** A SHA-256 in hex. Content is stored, and referred to from the log, under its hash. */
export type Hash = string;

export function sha256(content: string | Uint8Array): Hash {
  return hash('sha256', content);
}

/** Compares in constant time. Hashing first gives both sides the same length. */
export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
}
