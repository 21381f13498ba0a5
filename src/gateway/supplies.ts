import type { Policy } from '../catalog/policy.js';
import type { Clock } from '../core/ports.js';
import type { RunStore } from '../store/runs/run-store.js';
import type { Hindsight } from './hindsight.js';
import type { Interceptor } from './operation.js';
import type { CodeSupplies } from './operations/code.js';
import type { ModelSupplies } from './operations/model.js';
import type { ScriptSupplies } from './operations/script.js';
import type { ToolSupplies } from './operations/tool.js';
import type { Roles } from './roles.js';
import type { RunHooks } from './run-hooks.js';

/** What the gateway is built from. Tools and models are reachable through it alone. */
export interface Supplies extends ToolSupplies, ModelSupplies, CodeSupplies, ScriptSupplies {
  policies: () => Policy[];
  roles: Roles;
  runs: RunStore;
  hooks: readonly RunHooks[];
  clock: Clock;
  timezone: string;
  intercept?: Interceptor;
  hindsight?: Hindsight;
}
