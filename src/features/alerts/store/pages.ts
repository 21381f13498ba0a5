import type { CallStarted } from '../../../core/events.js';
import { sha256 } from '../../../core/hash.js';
import type { JsonObject } from '../../../core/json.js';
import type { RunId } from '../../../core/run.js';
import type { PageRequest } from '../../../core/tool.js';
import { pageLevel } from '../../../core/urgency.js';
import type { StoreContext } from '../../../store/context.js';
import type { Db, Tables } from '../../../store/db/schema.js';
import { insertRun, type NewRun } from '../../../store/runs/new-run.js';
import { redraw } from '../../../store/runs/redraw.js';
import { CONTINUES_MS } from './rows.js';

/** Leaves room for a suffix within PagerDuty's 255 characters. */
const MAX_KEY_STEM = 230;
const BATCH = 100;

export const ALERT_RESOLVED = 'The alert has resolved, so the page was dropped.';

type PageState = Tables['pages']['state'];

/** A page whose alert has resolved, and the call that closes it. */
export interface DuePage {
  runId: RunId;
  callKey: string;
  tool: string;
  arguments: JsonObject;
}

function pageName(...parts: string[]): string {
  return sha256(JSON.stringify(parts));
}

/**
 * Records a page in the transaction that starts its call. Returns the dedup key to send: that of
 * the open incident which the page continues, or else a key that no resolve can name.
 */
export async function openPage(
  db: Db,
  runId: RunId,
  call: CallStarted,
  { key, resolve }: PageRequest,
  now: number,
): Promise<{ pageKey?: string } | 'resolved'> {
  const alert = await db
    .selectFrom('alerts')
    .select(['first_run', 'urgency', 'resolved_at'])
    .where('run_id', '=', runId)
    .executeTakeFirst();
  if (!alert) return {};
  if (alert.resolved_at !== null) return 'resolved';
  const earlierTry = await db
    .selectFrom('pages')
    .select('incident')
    .where('run_id', '=', runId)
    .where('call_key', '=', call.key)
    .executeTakeFirst();
  if (earlierTry) return { pageKey: earlierTry.incident };

  // A page with no key continues the same step's page from the alert's first run.
  const name = key
    ? pageName(call.tool, key)
    : pageName(call.tool, alert.first_run ?? runId, call.key);
  const level = pageLevel(alert.urgency);
  const sameName = db.selectFrom('pages').where('name', '=', name).limit(1);
  const continued = await sameName
    .innerJoin('alerts', 'alerts.run_id', 'pages.run_id')
    .select('incident')
    .where('state', '=', 'open')
    .where('level', '>=', level)
    .where('last_at', '>', now - CONTINUES_MS)
    .orderBy('level', 'desc')
    .orderBy('last_at', 'desc')
    .executeTakeFirst();
  const digest = sha256(`${runId}/${call.key}`).slice(0, 16);
  const isUnused = key && !(await sameName.select('name').executeTakeFirst());
  const pageKey =
    continued?.incident ??
    (isUnused ? key : `${(key ?? 'skillrail').slice(0, MAX_KEY_STEM)}-${digest}`);
  await db
    .insertInto('pages')
    .values({
      run_id: runId,
      call_key: call.key,
      name,
      level,
      state: 'open',
      incident: pageKey,
      tool: resolve.tool,
      arguments: JSON.stringify({ ...resolve.arguments, [resolve.keyArgument]: pageKey }),
    })
    .execute();
  return { pageKey };
}

/** Call this in the transaction that resolves the run's alert. */
export async function markPagesDue(db: Db, runId: RunId): Promise<void> {
  await db
    .updateTable('pages')
    .set({ state: 'due' })
    .where('run_id', '=', runId)
    .where('state', '=', 'open')
    .execute();
}

/** The pages that alerts have caused, from `open` through `due` and `resolving` to their end. */
export class Pages {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** An incident that several alerts have joined is due once the last of them resolves. */
  async due(): Promise<DuePage[]> {
    const rows = await this.#context.connection.db
      .selectFrom('pages')
      .selectAll()
      .where('state', '=', 'due')
      .where((page) =>
        page.not(
          page.exists(
            page
              .selectFrom('pages as other')
              .select('other.run_id')
              .where('other.state', '=', 'open')
              .whereRef('other.incident', '=', 'pages.incident'),
          ),
        ),
      )
      .limit(BATCH)
      .execute();
    return rows.map((row) => ({
      runId: row.run_id,
      callKey: row.call_key,
      tool: row.tool,
      arguments: JSON.parse(row.arguments) as JsonObject,
    }));
  }

  /** Creates the run that resolves a page, unless another page's run has the same `dedupeKey`. */
  async resolve(page: DuePage, run: NewRun): Promise<void> {
    const { connection, signals } = this.#context;
    const resolver = await connection.write(async (db) => {
      if (!(await move(db, page, 'due', { state: 'resolving' }))) return undefined;
      const id = await insertRun(db, this.#context, run);
      await move(db, page, 'resolving', { resolver: id });
      return id;
    });
    if (resolver) signals.emit('wake', resolver);
  }

  /** The pages whose resolving run has ended. */
  async withEndedResolver(): Promise<(PageId & { resolver: RunId; isResolved: boolean })[]> {
    const rows = await this.#context.connection.db
      .selectFrom('pages')
      .innerJoin('runs', 'runs.id', 'pages.resolver')
      .select(['run_id', 'call_key', 'runs.id', 'runs.status'])
      .where('state', '=', 'resolving')
      .where('ended_at', 'is not', null)
      .limit(BATCH)
      .execute();
    return rows.map(({ run_id: runId, call_key: callKey, id, status }) => ({
      runId,
      callKey,
      resolver: id,
      isResolved: status === 'completed',
    }));
  }

  /** Ends a page. The hash of its key stays, so that the key is not used again. */
  async end(page: PageId, state: 'unsent' | 'resolved' | 'left_open'): Promise<void> {
    const { connection, signals } = this.#context;
    await connection.write(async (db) => {
      const from = state === 'unsent' ? 'due' : 'resolving';
      if (await move(db, page, from, { state, incident: '', arguments: '' }))
        await redraw(db, page.runId);
    });
    signals.emit('change', page.runId);
  }
}

type PageId = Pick<DuePage, 'runId' | 'callKey'>;

/** Changes a page's state. Returns false if another process changed it first. */
async function move(
  db: Db,
  { runId, callKey }: PageId,
  from: PageState,
  to: Partial<Tables['pages']>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('pages')
    .set(to)
    .where('run_id', '=', runId)
    .where('call_key', '=', callKey)
    .where('state', '=', from)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}
