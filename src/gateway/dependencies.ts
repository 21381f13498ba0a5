import type { Policy } from '../catalog/policy.js';
import type { Clock } from '../core/ports.js';
import type { RunStore } from '../store/runs/run-store.js';
import type { Interceptor } from './operation.js';
import type { CodeDependencies } from './operations/code.js';
import type { ModelDependencies } from './operations/model.js';
import type { ScriptDependencies } from './operations/script.js';
import type { ToolDependencies } from './operations/tool.js';
import type { ReplayLog } from './replay-log.js';
import type { Roles } from './roles.js';
import type { RunHooks } from './run-hooks.js';

/** Tools and models are reachable only through the gateway, which is built from these. */
export interface Dependencies
  extends ToolDependencies, ModelDependencies, CodeDependencies, ScriptDependencies {
  policies: () => Policy[];
  roles: Roles;
  runs: RunStore;
  hooks: readonly RunHooks[];
  clock: Clock;
  timezone: string;
  intercept?: Interceptor;
  replayLog?: ReplayLog;
}
