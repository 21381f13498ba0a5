import { SkillrailError } from '../../core/errors.js';
import { SYSTEM_STREAM } from '../../core/events.js';
import type { Db } from '../db/schema.js';
import { sign } from './chain.js';

/** More than the head, so that one damaged or unsigned event neither hides the signing nor bars the key. */
const EVENTS_TRIED = 1000;

/** Refuses a writer that cannot sign a signed log: one such event would be a finding for good. */
export async function assertKeyFits(db: Db, key: string | undefined): Promise<void> {
  const newest = await db
    .selectFrom('events')
    .select(['hash', 'signature'])
    .where('stream', '=', SYSTEM_STREAM)
    .orderBy('seq', 'desc')
    .limit(EVENTS_TRIED)
    .execute();
  const signed = newest.filter(({ signature }) => signature);
  if (signed.length === 0) return;
  if (key && signed.some(({ hash, signature }) => sign(key, hash) === signature)) return;
  throw new SkillrailError(
    'invalid_input',
    `The log is signed, and SKILLRAIL_AUDIT_KEY is ${key ? 'another key' : 'not set'}, so nothing was written.`,
    {
      fix: `Set it to the key that the bot uses.${key ? ' If this is that key, the log was altered: run "skillrail audit verify".' : ''}`,
    },
  );
}
