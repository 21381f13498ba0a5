import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { SkillrailError } from '../../core/errors.js';
import type { Logged, RunEvent } from '../../core/events.js';
import type { Store } from '../../store/index.js';
import { systemSeq } from './facets.js';
import type { AuditRecord } from './record.js';
import { AuditStore, type EntryFilter, type FoundEntry } from './store.js';
import { systemRecord } from './system-record.js';
import { runRecord, type Reader } from './to-record.js';

const PAGE_ENTRIES = 100;

export async function findRecord(
  store: Store,
  id: string,
  reader: Reader,
): Promise<AuditRecord | undefined> {
  const events = await new AuditStore(store.context).events(id).catch((cause: unknown) => {
    throw cause instanceof SyntaxError ? damaged(id) : cause;
  });
  const [first] = events;
  if (!first) return undefined;
  if (first.type === 'access.refused' || first.type === 'pause.changed')
    return systemRecord(systemSeq(id) ?? 0, first);
  if (first.type !== 'run.requested') throw damaged(id);
  return runRecord(id, events as Logged<RunEvent>[], store, reader);
}

/** Streams records, newest first. Returns whether the limit cut the results. */
export async function* matchingRecords(
  store: Store,
  filter: EntryFilter,
  limit: number,
  reader: Reader,
): AsyncGenerator<AuditRecord, boolean> {
  let left = limit;
  let page: FoundEntry[] = [];
  do {
    page = await new AuditStore(store.context).find(filter, PAGE_ENTRIES, page.at(-1));
    for (const { entry } of page) {
      if (left-- === 0) return true;
      const record = await findRecord(store, entry, reader);
      if (!record) throw damaged(entry);
      yield record;
      await yieldToOthers();
    }
  } while (page.length === PAGE_ENTRIES);
  return false;
}

function damaged(id: string): SkillrailError {
  return new SkillrailError('failed', `The log of ${id} is damaged or gone.`, {
    fix: '"skillrail audit verify" says what is wrong.',
  });
}
