import { invalidInput } from '../../../core/errors.js';
import {
  SYSTEM_STREAM,
  type ChainEvent,
  type Logged,
  type RunEvent,
  type SystemEvent,
} from '../../../core/events.js';
import type { RunId } from '../../../core/run.js';
import type { Store } from '../../../store/index.js';
import type { EventRow, Head } from '../../../store/log/chain.js';
import { checkText, readEvent } from '../../../store/log/event-text.js';
import type { Snapshot } from '../../../store/log/snapshot.js';
import { RunState } from '../../../store/run-state/index.js';
import { entryId } from '../facets.js';
import { AuditStore } from '../store.js';
import { checkContentIsPresent, checkContentIsUnchanged, contentOf } from './content.js';
import { IndexCheck } from './index-check.js';
import { nameOf, StreamCheck } from './stream-check.js';
import type { Finding, Report, Verification, VerifyOptions } from './verification.js';

const MAX_LISTED_FINDINGS = 100;

/** What the system stream records of a run. */
interface AnchoredRun {
  sealed: boolean;
  /** The run's events up to this `seq` were written before signing began. */
  unsignedUpTo: number;
  /** The run's events up to this `seq` must be in the indexes, which follow the system stream. */
  indexedUpTo: number;
  differs: boolean;
  droppedAt?: number;
}

export async function verifyLog(store: Store, { head }: VerifyOptions): Promise<Verification> {
  const earlier = head === undefined ? undefined : parseHead(head);
  return new AuditStore(store.context).inspect((snapshot, key) =>
    new Verifier(snapshot, key).verify(earlier),
  );
}

function parseHead(text: string): Head {
  const [, seq, hash] = /^(\d{1,15}):([\da-f]{64})$/.exec(text) ?? [];
  if (hash) return { seq: Number(seq), hash };
  throw invalidInput(
    `"${text}" is not a head.`,
    'Give the whole head, as an earlier verification printed it: a number, a colon and 64 hex digits.',
  );
}

class Verifier {
  readonly #snapshot: Snapshot;
  readonly #key: string | undefined;
  readonly #index: IndexCheck;
  readonly #anchored = new Map<RunId, AnchoredRun>();
  readonly #findings: Finding[] = [];
  readonly #totals = { events: 0, runs: 0, unsigned_events: 0, total_findings: 0 };
  #signedSince: number | undefined;

  readonly #report: Report = (kind, subject, message) => {
    if (this.#totals.total_findings++ < MAX_LISTED_FINDINGS)
      this.#findings.push({ kind, subject, message });
  };

  constructor(snapshot: Snapshot, key: string | undefined) {
    this.#snapshot = snapshot;
    this.#key = key;
    this.#index = new IndexCheck(snapshot, this.#report);
  }

  async verify(earlier: Head | undefined): Promise<Verification> {
    if (earlier) await this.#checkEarlierHead(earlier);
    const head = await this.#checkSystemStream();
    for await (const { stream } of this.#snapshot.runStreams()) await this.#checkRun(stream);
    if (this.#findings.length === 0) await this.#index.checkForStrays();
    await checkContentIsUnchanged(this.#snapshot, this.#report);

    const since = this.#signedSince;
    return {
      ok: this.#findings.length === 0,
      head: head.seq === 0 ? null : `${head.seq}:${head.hash}`,
      ...this.#totals,
      signatures: since === undefined ? 'none' : this.#key ? 'checked' : 'unchecked',
      signed_since: since === undefined ? null : new Date(since).toISOString(),
      findings: this.#findings,
    };
  }

  async #checkEarlierHead({ seq, hash }: Head): Promise<void> {
    const stored = await this.#snapshot.hashAt(SYSTEM_STREAM, seq);
    if (stored === hash) return;
    const fault = stored ? 'rewritten' : 'cut short';
    this.#report('head', SYSTEM_STREAM, `The log no longer holds the given head: it was ${fault}.`);
  }

  async #checkSystemStream(): Promise<Head> {
    const chain = new StreamCheck(this.#key, this.#report);
    const indexedSeq = await this.#snapshot.indexedSeq(SYSTEM_STREAM);
    let withoutText: EventRow[] = [];
    for await (const row of this.#snapshot.events(SYSTEM_STREAM)) {
      if (row.type === 'signing.began') this.#signedSince ??= row.at;
      if (!chain.follow(row, this.#signedSince !== undefined)) continue;
      const event = this.#read<SystemEvent | ChainEvent>(row, withoutText);
      if (event.type === 'run.anchored' || event.type === 'run.sealed') {
        const run = await this.#checkAnchor(
          event.run,
          { seq: event.events, hash: event.head },
          event.type,
        );
        if (row.seq <= indexedSeq) run.indexedUpTo = event.events;
      } else if (event.type === 'content.dropped') {
        for (const id of event.runs) this.#noteDrop(id, event.at);
      } else if (event.type === 'text.dropped') {
        withoutText = withoutText.filter(({ at }) => at >= event.before);
      } else if (event.type !== 'signing.began') {
        await checkContentIsPresent(this.#snapshot, SYSTEM_STREAM, contentOf(event), this.#report);
        await this.#index.checkFacets(
          entryId(SYSTEM_STREAM, row.seq),
          row.seq <= indexedSeq ? [event] : [],
        );
      }
    }
    for (const row of withoutText) this.#reportText(row, 'is missing');
    if (this.#key && chain.events > 0 && this.#signedSince === undefined) {
      this.#report(
        'signature',
        SYSTEM_STREAM,
        'No signature covers the log. If the key is new, the next run signs it; if not, the log was rewritten without it.',
      );
    }
    this.#count(chain);
    return chain.head;
  }

  /** Every anchor is checked: a later one may have been written on top of a rewritten run. */
  async #checkAnchor(
    id: RunId,
    { seq, hash }: Head,
    by: 'run.anchored' | 'run.sealed',
  ): Promise<AnchoredRun> {
    const run = this.#anchored.get(id) ?? {
      sealed: false,
      unsignedUpTo: 0,
      indexedUpTo: 0,
      differs: false,
    };
    this.#anchored.set(id, run);
    run.sealed ||= by === 'run.sealed';
    if (this.#signedSince === undefined) run.unsignedUpTo = seq;

    const stored = await this.#snapshot.hashAt(id, seq);
    if (stored === hash || run.differs) return run;
    run.differs = true;
    if (stored) this.#report('chain', id, `Run ${id} was rewritten at or before event ${seq}.`);
    else if (seq === 1) this.#report('removed', id, `Run ${id}, or its beginning, was removed.`);
    else this.#report('removed', id, `Run ${id} had ${seq} events, and its last is gone.`);
    return run;
  }

  #noteDrop(id: RunId, at: number): void {
    const run = this.#anchored.get(id);
    if (run?.sealed) run.droppedAt = at;
    else this.#report('content', id, `The content of run ${id} was dropped before it had ended.`);
  }

  async #checkRun(id: RunId): Promise<void> {
    const anchored = this.#anchored.get(id);
    const chain = new StreamCheck(this.#key, this.#report);
    const unsignedUpTo = this.#signedSince === undefined ? Infinity : (anchored?.unsignedUpTo ?? 0);
    const events: Logged<RunEvent>[] = [];
    const withoutText: EventRow[] = [];
    for await (const row of this.#snapshot.events(id)) {
      if (chain.follow(row, row.seq > unsignedUpTo))
        events.push(this.#read<RunEvent>(row, withoutText));
    }
    this.#count(chain);
    this.#totals.runs++;
    if (!anchored)
      return this.#report('chain', id, `The system stream knows nothing of run ${id}.`);
    if (!chain.isWhole || anchored.differs) return;

    const run = new RunState(id, events);
    if (run.ended && !anchored.sealed)
      this.#report('removed', id, `Run ${id} has ended, and its seal is missing.`);
    if (anchored.sealed && events.at(-1) !== run.ended)
      this.#report('chain', id, `Events were added to run ${id} after it was sealed.`);
    const { droppedAt } = anchored;
    // Retention keeps the pinned skill.
    const content = droppedAt ? [run.requested.skill.hash] : events.flatMap(contentOf);
    await checkContentIsPresent(this.#snapshot, id, content, this.#report);
    if (!droppedAt) for (const row of withoutText) this.#reportText(row, 'is missing');
    await this.#index.checkRun(run, chain.head, droppedAt);
    const indexed = Math.max(anchored.indexedUpTo, await this.#snapshot.indexedSeq(id));
    await this.#index.checkFacets(id, events.slice(0, indexed));
  }

  /**
   * Lists a row with missing text in `withoutText`, since a later event may show that retention
   * dropped it.
   */
  #read<E>(row: EventRow, withoutText: EventRow[]): Logged<E> {
    const text = checkText(row);
    if (text === 'missing') withoutText.push(row);
    if (text === 'changed') this.#reportText(row, 'was changed');
    return readEvent<E>(text === 'whole' ? row : { ...row, free_text: null });
  }

  #reportText({ stream, seq }: EventRow, fault: string): void {
    this.#report('content', stream, `The text of event ${seq} of ${nameOf(stream)} ${fault}.`);
  }

  #count({ events, unsigned }: StreamCheck): void {
    this.#totals.events += events;
    this.#totals.unsigned_events += unsigned;
  }
}
