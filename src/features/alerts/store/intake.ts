import type { Alert } from '../../../core/alert.js';
import type { SystemEvent } from '../../../core/events.js';
import type { RunId } from '../../../core/run.js';
import { CRITICAL, pageLevel, urgencyOf } from '../../../core/urgency.js';
import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import type { Db, Tables } from '../../../store/db/schema.js';
import { statement } from '../../../store/db/statement.js';
import { redraw } from '../../../store/runs/redraw.js';
import { alertsResolvedBy, rangeOfGroup } from './fingerprint.js';
import type { InboxEntry } from './inbox.js';
import { markPagesDue } from './pages.js';
import { dropWaiting } from './queue.js';
import { CONTINUES_MS, postedAt, type AlertRow, type Firing } from './rows.js';
import { updateStorm } from './storms.js';

const openRows = statement((db, { key }: { key: string }) =>
  db
    .selectFrom('alerts')
    .selectAll()
    .where('key', '=', key)
    .where('resolved_at', 'is', null)
    .orderBy('number', 'desc')
    .orderBy('last_at', 'desc'),
);
const openKeys = statement((db, { from, to }: { from: string; to: string }) =>
  db
    .selectFrom('alerts')
    .select('key')
    .where('key', '>=', from)
    .where('key', '<', to)
    .where('resolved_at', 'is', null),
);
const laterResolves = statement(
  (db, { from, to, level, posted }: { from: string; to: string; level: number; posted: number }) =>
    db
      .selectFrom('resolves')
      .select(['key', 'received_at'])
      .where('key', '>=', from)
      .where('key', '<', to)
      .where('level', '>=', level)
      .where('posted', '>=', posted),
);
type Repeat = Pick<AlertRow, 'run_id' | 'count' | 'last_at' | 'last_posted' | 'last_firing'>;
const countRepeat = statement((db, { run_id: runId, ...row }: Repeat) =>
  db.updateTable('alerts').set(row).where('run_id', '=', runId),
);

/** An inbox entry, matched against the triggers. `parts` is empty if no trigger listens. */
export interface MatchedEntry {
  entry: InboxEntry;
  parts: MatchedAlert[];
}

interface MatchedAlert {
  alert: Alert;
  /** The channel (or `webhook`) and the fingerprint. */
  key: string;
  /** For a resolve by edit: the original message's inbox id, which identifies the alert. */
  edited?: string;
  /** One firing for each matching skill. */
  firings: Firing[];
}

/** Applies alerts to the `alerts` table, inside one transaction. It starts no run. */
export class Intake {
  /** The runs to redraw now. A change to the repeat count alone waits for Slack's next poll. */
  readonly changed = new Set<RunId>();
  readonly #redrawn = new Set<RunId>();
  readonly #db: Db;
  readonly #context: StoreContext;

  constructor(db: Db, context: StoreContext) {
    this.#db = db;
    this.#context = context;
  }

  async apply(entry: InboxEntry, part: MatchedAlert): Promise<void> {
    const { alert, key, firings } = part;
    if (alert.causedBy && (await this.#applyCard(entry, alert, alert.causedBy))) return;
    if (alert.state === 'resolved') return this.#applyResolve(entry, part);
    for (const firing of firings) await this.#applyFiring(indexable(key), firing);
  }

  /** Joins a pager's card to the run that paged. Returns false if that run is unknown. */
  async #applyCard(entry: InboxEntry, alert: Alert, runId: RunId): Promise<boolean> {
    const db = this.#db;
    const rows = await db
      .selectFrom('alerts')
      .selectAll()
      .where((row) => row('run_id', '=', runId).or('first_run', '=', runId))
      .execute();
    const open = alert.state === 'resolved' ? rows.filter((row) => row.resolved_at === null) : [];
    for (const row of open) await this.#resolve(row, entry);
    if (open.length > 0) return true;
    if (rows.length > 0) {
      const at = entry.receivedAt;
      await db.updateTable('alerts').set({ card_at: at }).where('run_id', '=', runId).execute();
      await this.#note(runId, 'card', entry.id, at);
      return true;
    }
    // A manual or scheduled run has no alert to join, but its card is still not a new alert.
    return !!(await db.selectFrom('runs').select('id').where('id', '=', runId).executeTakeFirst());
  }

  async #applyResolve(entry: InboxEntry, { alert, edited, key }: MatchedAlert): Promise<void> {
    const ofMessage = edited ? await this.#keysOfMessage(edited) : [];
    const keys =
      ofMessage.length > 0
        ? ofMessage
        : [key, ...alertsResolvedBy(key, await this.#openKeysNear(key))];
    for (const one of new Set(keys)) await this.#resolveKey(entry, alert, indexable(one));
  }

  async #resolveKey(entry: InboxEntry, alert: Alert, key: string): Promise<void> {
    const posted = postedAt(entry.arrival.kind === 'alert' ? entry.arrival.slack : undefined);
    const isLater = (at: number | null): boolean => posted !== null && at !== null && at > posted;
    const { rows } = await openRows(this.#db, { key });
    // A sender that reports each severity apart may resolve its warning while the critical one fires.
    const level = pageLevel(urgencyOf(alert));
    const ended = rows.filter(
      (row) => !isLater(row.first_posted) && pageLevel(row.urgency) <= level,
    );
    const later: Firing[] = [];
    for (const row of ended) {
      await this.#resolve(row, entry);
      // The last firing came after this resolve, so it is a new alert rather than a repeat.
      if (row.last_firing && isLater(row.last_posted))
        later.unshift(JSON.parse(row.last_firing) as Firing);
    }
    if (posted !== null)
      await this.#rememberResolve({ key, level, posted, received_at: entry.receivedAt });
    for (const firing of later) await this.#applyFiring(key, firing);
  }

  async #applyFiring(key: string, firing: Firing): Promise<void> {
    const { skill, alert, receivedAt, cooldownMs } = firing;
    const resolvedAt = await this.#laterResolveAt(key, firing);
    if (resolvedAt !== undefined) return this.#applyLateFiring(key, firing, resolvedAt);

    const current = (await openRows(this.#db, { key })).rows.filter(
      (row) =>
        row.skill === skill &&
        (row.joins_until > receivedAt || row.last_at > receivedAt - CONTINUES_MS),
    );
    const level = pageLevel(urgencyOf(alert));
    const held = cooldownMs > 0 && current.find((row) => row.waiting && row.storm);
    if (held && urgencyOf(alert) > held.urgency) return this.#raise(held, firing);
    const same = held || current.find((row) => pageLevel(row.urgency) >= level);
    if (same && (held || same.joins_until > receivedAt)) return this.#repeat(same, firing);
    const firstRun = same && cooldownMs > 0 ? (same.first_run ?? same.run_id) : null;
    // The earlier page is still open, so the urgency does not drop.
    const urgency = same && firstRun ? Math.max(same.urgency, urgencyOf(alert)) : urgencyOf(alert);
    await this.#insert(key, firing, { first_run: firstRun, urgency });
  }

  /** Records a firing that arrived after its resolve. Its run pages nobody. */
  async #applyLateFiring(key: string, firing: Firing, resolvedAt: number): Promise<void> {
    const same = await this.#db
      .selectFrom('alerts')
      .selectAll()
      .where('key', '=', key)
      .where('resolved_at', '=', resolvedAt)
      .where('skill', '=', firing.skill)
      .executeTakeFirst();
    await (same
      ? this.#repeat(same, firing)
      : this.#insert(key, firing, { resolved_at: resolvedAt }));
  }

  async #insert(key: string, firing: Firing, more: Partial<AlertRow>): Promise<void> {
    const posted = postedAt(firing.slack);
    await this.#db
      .insertInto('alerts')
      .values({
        run_id: firing.runId,
        skill: firing.skill,
        key,
        number: firing.number,
        source: indexable(firing.source),
        channel: firing.channel,
        urgency: urgencyOf(firing.alert),
        starts_at: 0,
        joins_until: firing.receivedAt + firing.cooldownMs,
        count: 1,
        last_at: firing.receivedAt,
        first_posted: posted,
        last_posted: posted,
        waiting: JSON.stringify(firing),
        ...more,
      })
      .execute();
  }

  /** Raises a waiting alert's severity. It has not paged yet, so it pages once. */
  async #raise(row: AlertRow, firing: Firing): Promise<void> {
    await this.#repeat(row, firing);
    const urgency = urgencyOf(firing.alert);
    await this.#db
      .updateTable('alerts')
      .set({
        urgency,
        source: indexable(firing.source),
        waiting: JSON.stringify({ ...firing, runId: row.run_id }),
        ...(pageLevel(urgency) > pageLevel(row.urgency) && { first_run: null }),
      })
      .where('run_id', '=', row.run_id)
      .execute();
    if (urgency < CRITICAL) await updateStorm(this.#db, row.storm, this.#context.clock.now());
  }

  async #repeat(row: AlertRow, firing: Firing): Promise<void> {
    const posted = postedAt(firing.slack);
    const isLatest = posted === null || posted > (row.last_posted ?? 0);
    const mayBeNew = posted !== null && row.resolved_at === null;
    await countRepeat(this.#db, {
      run_id: row.run_id,
      count: row.count + 1,
      last_at: Math.max(row.last_at, firing.receivedAt),
      last_posted: isLatest ? posted : row.last_posted,
      last_firing: isLatest && mayBeNew ? JSON.stringify(firing) : row.last_firing,
    });
    await this.#note(row.run_id, 'repeated', firing.source, firing.receivedAt);
  }

  async #resolve(row: AlertRow, { id: source, receivedAt: at }: InboxEntry): Promise<void> {
    const db = this.#db;
    if (row.waiting && row.storm) return dropWaiting(db, this.#context, row, 'resolved');
    await db
      .updateTable('alerts')
      .set({ resolved_at: at, last_firing: null })
      .where('run_id', '=', row.run_id)
      .execute();
    await markPagesDue(db, row.run_id);
    await this.#note(row.run_id, 'resolved', source, at);
  }

  async #keysOfMessage(source: string): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('alerts')
      .select('key')
      .where('source', '=', indexable(source))
      .execute();
    return rows.map(({ key }) => key);
  }

  async #openKeysNear(key: string): Promise<string[]> {
    const { rows } = await openKeys(this.#db, rangeOfGroup(key));
    return rows.map((row) => row.key);
  }

  async #rememberResolve(resolve: Tables['resolves']): Promise<void> {
    await this.#db
      .insertInto('resolves')
      .values(resolve)
      .onConflict((conflict) =>
        conflict
          .columns(['key', 'level'])
          .doUpdateSet(resolve)
          .where('resolves.posted', '<', resolve.posted),
      )
      .execute();
  }

  /** The time of receipt of a resolve that was posted after this firing, if there is one. */
  async #laterResolveAt(key: string, { slack, alert }: Firing): Promise<number | undefined> {
    const posted = postedAt(slack);
    if (posted === null) return undefined;
    const level = pageLevel(urgencyOf(alert));
    const { rows } = await laterResolves(this.#db, { ...rangeOfGroup(key), level, posted });
    return rows.find((row) => row.key === key || alertsResolvedBy(row.key, [key]).length > 0)
      ?.received_at;
  }

  /** Logs to the system stream, since the run may have ended and been sealed. */
  async #note(
    run: RunId,
    as: Extract<SystemEvent, { type: 'alert.joined' }>['as'],
    source: string,
    at: number,
  ): Promise<void> {
    if (!this.#redrawn.has(run)) await redraw(this.#db, run);
    this.#redrawn.add(run);
    if (as !== 'repeated') this.changed.add(run);
    await this.#context.log.appendToSystem(this.#db, {
      events: [{ type: 'alert.joined', run, as, source, at }],
    });
  }
}
