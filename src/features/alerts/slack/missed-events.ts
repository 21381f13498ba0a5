import type { JsonObject } from '../../../core/json.js';
import { objectOf } from '../../../slack/read/loose.js';

/** Turns history into the post and edit events since `fromMs`, oldest first. */
export function eventsSince(fromMs: number, history: JsonObject[]): JsonObject[] {
  const isMissed = ({ ts }: JsonObject): boolean => Number(ts) >= fromMs / 1000;
  const asEdit = (message: JsonObject): JsonObject => ({
    type: 'message',
    subtype: 'message_changed',
    ts: objectOf(message.edited).ts ?? null,
    message,
  });
  return history
    .map((message) => (isMissed(message) ? message : asEdit(message)))
    .filter(isMissed)
    .sort((a, b) => Number(a.ts) - Number(b.ts));
}
