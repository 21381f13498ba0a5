import { sha256 } from '../core/hash.js';
import type { ToolContext } from '../core/tool.js';

/** The same on every attempt at one call. */
export function callDigest({ idempotencyKey }: ToolContext): string {
  return sha256(idempotencyKey).slice(0, 16);
}

/** Sent along with a write, so that it can be found again. */
export function correlationId(context: ToolContext): string {
  return `skillrail-${callDigest(context)}`;
}
