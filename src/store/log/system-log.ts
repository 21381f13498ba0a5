import { sql } from 'kysely';
import type { SystemEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { jsonBlob } from './blobs.js';
import { readEvent } from './event-text.js';

type SettingsChanged = Extract<SystemEvent, { type: 'settings.changed' }>;
type RecordedSettings = Map<SettingsChanged['part'], Hash>;

/** Records what belongs to no run. */
export class SystemLog {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async record(event: SystemEvent): Promise<void> {
    const { connection, log, clock } = this.#context;
    await connection.write((db) =>
      log.appendToSystem(db, { events: [{ ...event, at: clock.now() }] }),
    );
  }

  /** The content of each part, as last recorded. */
  settings(): Promise<RecordedSettings> {
    return recordedSettings(this.#context.connection.db);
  }

  /** Records each part that differs from when it was last recorded. */
  async recordSettings(settings: Partial<Record<SettingsChanged['part'], object>>): Promise<void> {
    const { connection, log, clock } = this.#context;
    await connection.write(async (db) => {
      const recorded = await recordedSettings(db);
      for (const part of ['config', 'roles', 'policies'] as const) {
        const content = settings[part];
        if (!content) continue;
        const blob = jsonBlob(content);
        if (recorded.get(part) === blob.hash) continue;
        const event = {
          type: 'settings.changed',
          part,
          content: blob.hash,
          at: clock.now(),
        } as const;
        await log.appendToSystem(db, { events: [event], blobs: [blob] });
      }
    });
  }
}

async function recordedSettings(db: Db): Promise<RecordedSettings> {
  const rows = await db
    .selectFrom('events')
    .select(['at', 'type', 'data', 'free_text'])
    // Written out, not bound, so that the partial index is used.
    .where('type', '=', sql.lit('settings.changed'))
    .orderBy('seq')
    .execute();
  return new Map(rows.map(readEvent<SettingsChanged>).map(({ part, content }) => [part, content]));
}
