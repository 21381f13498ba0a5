import type { StoreContext } from '../context.js';

/** The time up to which each source, such as a schedule or a channel's history, has been dealt with. */
export class Cursors {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async get(name: string): Promise<number | undefined> {
    const row = await this.#context.connection.db
      .selectFrom('cursors')
      .select('at')
      .where('name', '=', name)
      .executeTakeFirst();
    return row?.at;
  }

  /** Never moves a cursor back. */
  async move(name: string, at: number): Promise<void> {
    await this.#context.connection.write((db) =>
      db
        .insertInto('cursors')
        .values({ name, at })
        .onConflict((conflict) =>
          conflict.column('name').doUpdateSet({ at }).where('cursors.at', '<', at),
        )
        .execute(),
    );
  }
}
