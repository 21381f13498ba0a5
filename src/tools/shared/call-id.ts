import { sha256 } from '../../core/hash.js';
import type { ToolContext } from '../../core/tool.js';

/** A short id that is the same on every attempt of one call. */
export function callDigest({ idempotencyKey }: ToolContext): string {
  return sha256(idempotencyKey).slice(0, 16);
}

/** An id sent with a write, so that recovery can find the write later. */
export function correlationId(context: ToolContext): string {
  return `skillrail-${callDigest(context)}`;
}
