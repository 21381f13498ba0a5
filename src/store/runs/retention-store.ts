import { contentDropped } from '../../core/retention.js';
import type { RunId } from '../../core/run.js';
import type { StoreContext } from '../context.js';
import { statement } from '../db/statement.js';

const whenDropped = statement((db, { id }: { id: RunId }) =>
  db.selectFrom('runs').select('dropped_at').where('id', '=', id),
);

/** Says whether a run still has its content, which every reader of a run has to ask. */
export class RetentionStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Undefined while the run has its content. */
  async droppedAt(id: RunId): Promise<number | undefined> {
    const [run] = (await whenDropped(this.#context.connection.db, { id })).rows;
    return run?.dropped_at ?? undefined;
  }

  async assertKept(id: RunId, fix?: string): Promise<void> {
    const droppedAt = await this.droppedAt(id);
    if (droppedAt !== undefined) throw contentDropped(id, droppedAt, fix);
  }
}
