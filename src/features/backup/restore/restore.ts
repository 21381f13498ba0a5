import { existsSync, realpathSync } from 'node:fs';
import { invalidInput, type SkillrailError } from '../../../core/errors.js';
import type { Clock } from '../../../core/ports.js';
import type { RunId } from '../../../core/run.js';
import { count } from '../../../core/wording.js';
import { putInPlace, withCopy } from '../../../store/backup.js';
import type { StoreContext } from '../../../store/context.js';
import { isPostgres } from '../../../store/location.js';
import { systemHead } from '../../../store/log/writer.js';
import { openContext } from '../../../store/open-context.js';
import { abandon, skipLostTime } from './catch-up.js';
import { moveAside, ReplacedState } from './replaced-state.js';
import { keepRestrictions } from './restrictions.js';

const MAX_NAMED_RUNS = 10;

export interface RestoreOptions {
  /** What to do with the backup's unfinished runs, when nothing shows what became of them. */
  unfinished?: 'resume' | 'cancel';
  clock: Clock;
  signingKey?: string;
}

/** The fields are public JSON. */
export interface Restoration {
  state: string;
  /** The new path of the replaced state. */
  replaced: string | null;
  resumed: RunId[];
  cancelled: RunId[];
  /** The cancelled runs that stay open until an admin settles their clean-up. */
  owing: RunId[];
  /** Runs begun after the backup that had yet to clean up. Only the replaced state has them. */
  lost_cleanups: RunId[];
  discarded_alerts: number;
}

interface Unfinished {
  id: RunId;
  skill: string;
  status: string;
  seq: number;
  epoch: number;
}

/** All the work is done on a copy, so a refusal or a crash before the last step changes nothing. */
export async function restore(
  backup: string,
  statePath: string,
  options: RestoreOptions,
): Promise<Restoration> {
  const { clock, signingKey } = options;
  if (isPostgres(statePath)) {
    throw invalidInput(
      'A backup cannot be restored straight into PostgreSQL.',
      'Set "state" to a file, restore to that, and move it to an empty database with "skillrail migrate".',
    );
  }
  const exists = existsSync(statePath);
  const state = exists ? realpathSync(statePath) : statePath;
  return withCopy(backup, state, async (copy) => {
    const replaced = exists ? new ReplacedState(state) : undefined;
    try {
      const context = await openContext(copy, { clock, signingKey });
      const outcome = await makeSafe(context, replaced, options).finally(() =>
        context.connection.close(),
      );
      const aside = moveAside(state, clock.now());
      putInPlace(copy, state);
      return { state, replaced: exists ? aside : null, ...outcome };
    } finally {
      replaced?.release();
    }
  });
}

async function makeSafe(
  context: StoreContext,
  replaced: ReplacedState | undefined,
  { unfinished: choice }: RestoreOptions,
): Promise<Omit<Restoration, 'state' | 'replaced'>> {
  const { connection, log, clock } = context;
  const head = await systemHead(connection.db);
  const unfinished: Unfinished[] = await connection.db
    .selectFrom('runs')
    .select(['id', 'skill', 'status', 'head_seq as seq', 'epoch'])
    .where('ended_at', 'is', null)
    .orderBy('number')
    .execute();
  const later = await replaced?.historySince(connection.db, head, unfinished);
  if (!later && !choice && unfinished.length > 0) throw undecided(unfinished);

  const resumed: RunId[] = [];
  const cancelled: RunId[] = [];
  const owing: RunId[] = [];
  for (const { id, epoch } of unfinished) {
    const mustStop = choice === 'cancel' || later?.progressed.includes(id);
    const isOwed = (step: string): boolean => !later || !!later.undone.get(id)?.includes(step);
    if (mustStop && (await abandon(context, { id, epoch }, isOwed))) owing.push(id);
    (mustStop ? cancelled : resumed).push(id);
  }
  const restrictions = later && (await replaced?.restrictions());
  if (restrictions) await keepRestrictions(context, restrictions);
  const lastRequest = await replaced?.lastRequest();
  return connection.write(async (db) => {
    const at = clock.now();
    await log.appendToSystem(db, { events: [{ type: 'state.restored', cancelled, at }] });
    const lost = [...(later?.undone.keys() ?? [])].filter(
      (id) => !unfinished.some((run) => run.id === id),
    );
    return {
      resumed,
      cancelled,
      owing,
      lost_cleanups: lost,
      discarded_alerts: await skipLostTime(db, later, lastRequest),
    };
  });
}

function undecided(runs: Unfinished[]): SkillrailError {
  const lines = runs
    .slice(0, MAX_NAMED_RUNS)
    .map(({ id, skill, status }) => `  ${id}  /${skill}  ${status.replace('_', ' ')}\n`);
  const more = runs.length > MAX_NAMED_RUNS ? '  …\n' : '';
  return invalidInput(
    `The backup holds ${count(runs.length, 'unfinished run')}:\n${lines.join('')}${more}No later state is here to show which writes were made since, so nothing was restored.`,
    'Add --unfinished cancel, or --unfinished resume if the bot has not run since the backup.',
  );
}
