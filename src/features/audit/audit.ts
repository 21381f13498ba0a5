import { invalidInput, SkillrailError } from '../../core/errors.js';
import type { Actor } from '../../core/people.js';
import { count } from '../../core/wording.js';
import { requireAdmin, type ServiceParts } from '../../service/parts.js';
import { isPrivateRun } from '../../service/privacy.js';
import { periodOf } from './period.js';
import type { AuditQuery } from './query.js';
import type { AuditRecord, AuditPage } from './record.js';
import { findRecord, matchingRecords } from './search.js';
import type { Reader } from './to-record.js';
import type { Verification, VerifyOptions } from './verify/verification.js';
import { verifyLog } from './verify/verify.js';

const DEFAULT_LIMIT = 50;
const MAX_RESULTS = 1000;

/** Open to admins and the command line. Anyone else gets `denied`, which is audited. */
export interface Audit {
  /** Newest first: 50 unless the query has a limit. */
  search(query: AuditQuery, actor: Actor): Promise<AuditPage>;
  /** Like `search`, with no default limit. Returns whether the query's limit cut the results. */
  export(query: AuditQuery, actor: Actor): AsyncGenerator<AuditRecord, boolean>;
  show(id: string, actor: Actor): Promise<AuditRecord>;
  /** Reads the whole log, so it is slow on a large one. */
  verify(options: VerifyOptions, actor: Actor): Promise<Verification>;
}

export function createAudit(parts: ServiceParts): Audit {
  const { store, config, clock } = parts;

  async function* matching(
    query: AuditQuery,
    actor: Actor,
    purpose: string,
  ): AsyncGenerator<AuditRecord, boolean> {
    const reader = await admit(parts, actor, purpose);
    const filter = { ...query, ...periodOf(query, clock.now(), config.timezone) };
    return yield* matchingRecords(store, filter, query.limit ?? Infinity, reader);
  }

  return {
    export: (query, actor) => matching(query, actor, 'export'),

    async search({ limit = DEFAULT_LIMIT, ...query }, actor) {
      if (limit > MAX_RESULTS) {
        throw invalidInput(
          `A search lists at most ${count(MAX_RESULTS, 'record')}.`,
          'Lower the limit, or use "skillrail audit export".',
        );
      }
      const found = matching({ ...query, limit }, actor, 'search');
      const records: AuditRecord[] = [];
      for (;;) {
        const next = await found.next();
        if (next.done) return { records, truncated: next.value };
        records.push(next.value);
      }
    },

    async show(id, actor) {
      const record = await findRecord(store, id, await admit(parts, actor, id));
      if (record) return record;
      throw new SkillrailError('not_found', `There is no audit record "${id}".`, {
        fix: 'An audit search lists the recent ones.',
      });
    },

    async verify(options, actor) {
      await admit(parts, actor, 'verify');
      return verifyLog(store, options);
    },
  };
}

async function admit(parts: ServiceParts, actor: Actor, purpose: string): Promise<Reader> {
  if (actor.via === 'cli') return 'trusted';
  const subject = parts.secrets.redactText(purpose);
  const refusal = 'Only admins can read the audit trail.';
  const person = await requireAdmin(parts, { action: 'audit', actor, subject }, refusal);
  return { person, isPrivate: (run) => isPrivateRun(parts, run) };
}
