import type { Skill } from '../catalog/skill.js';
import type { Promotion } from '../core/autonomy.js';
import type { RunError } from '../core/errors.js';
import type { CallStarted } from '../core/events.js';
import type { Work } from '../store/context.js';
import type { StartVerdict } from '../store/journal/change.js';
import type { RunScope } from './call.js';
import type { Operation } from './operation.js';

/** A feature's hooks into every run. A hook with nothing to do returns no work, and costs no query. */
export interface RunHooks {
  /** The skill's promoted steps. Called each time a run wakes. */
  promotions?(skill: Skill): Promise<Promotion[]>;
  /** Work for the transaction that records a call as started. */
  onCallStart?(
    run: RunScope,
    call: CallStarted,
    operation: Operation,
  ): Work<StartVerdict> | undefined;
  /** Work for the transaction that ends a run which got as far as its steps. */
  onRunEnd?(run: RunScope, ending: Ending): Work | undefined;
}

export interface Ending {
  error?: RunError;
  hasFollowUps: boolean;
}
