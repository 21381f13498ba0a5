import { isDeepStrictEqual } from 'node:util';
import type { Logged, RunEvent, SystemEvent } from '../../../core/events.js';
import { count } from '../../../core/wording.js';
import type { Head } from '../../../store/log/chain.js';
import type { IndexTable, Snapshot } from '../../../store/log/snapshot.js';
import type { RunState } from '../../../store/run-state/index.js';
import { facetRows } from '../facets.js';
import type { Report } from './verification.js';

/** Checks the tables that searches and votes rely on against the log. */
export class IndexCheck {
  readonly #snapshot: Snapshot;
  readonly #report: Report;
  readonly #accountedFor = new Map<IndexTable, number>();

  constructor(snapshot: Snapshot, report: Report) {
    this.#snapshot = snapshot;
    this.#report = report;
  }

  async checkRun(run: RunState, head: Head, droppedAt: number | undefined): Promise<void> {
    const { id, requested } = run;
    this.#compare(
      'runs',
      id,
      [await this.#snapshot.run(id)],
      [
        {
          skill: requested.skill.name,
          requester: requested.requester.id,
          status: run.status,
          requested_at: requested.at,
          ended_at: run.ended?.at ?? null,
          cancelled: run.cancelledBy === undefined ? 0 : 1,
          head_seq: head.seq,
          head_hash: head.hash,
          dropped_at: droppedAt ?? null,
        },
      ],
    );
    for (const request of run.requests.values()) {
      this.#compare(
        'requests',
        id,
        [await this.#snapshot.request(request.id)],
        [
          {
            run_id: id,
            status: request.status,
            expires_at: request.expiresAt,
            requirements: JSON.stringify(request.requirements),
          },
        ],
      );
      const votes = request.votes.map((vote) => ({
        person: vote.person.id,
        vote: JSON.stringify({ ...vote, at: undefined, reason: undefined }),
      }));
      this.#compare('votes', id, await this.#snapshot.votes(request.id), votes);
    }
  }

  async checkFacets(entry: string, events: Logged<RunEvent | SystemEvent>[]): Promise<void> {
    const expected = facetRows(entry, events[0]?.at ?? 0, events);
    this.#compare('facets', entry, await this.#snapshot.facets(entry), expected);
  }

  /** Call last, and only when every entry could be checked. */
  async checkForStrays(): Promise<void> {
    for (const table of ['runs', 'requests', 'votes', 'facets'] as const) {
      const strays = (await this.#snapshot.countRows(table)) - (this.#accountedFor.get(table) ?? 0);
      if (strays === 0) continue;
      const message = `The table "${table}" has ${count(strays, 'row')} that the log knows nothing of.`;
      this.#report('index', table, message);
    }
  }

  #compare(
    table: IndexTable,
    entry: string,
    stored: (object | undefined)[],
    expected: object[],
  ): void {
    this.#accountedFor.set(table, (this.#accountedFor.get(table) ?? 0) + expected.length);
    const isStored = (fields: object): boolean =>
      stored.some((row) => row && isDeepStrictEqual({ ...row, ...fields }, { ...row }));
    if (stored.length === expected.length && expected.every(isStored)) return;
    this.#report('index', entry, `The table "${table}" disagrees with the log about ${entry}.`);
  }
}
