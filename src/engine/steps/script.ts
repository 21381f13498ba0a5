import type { ScriptStep } from '../../catalog/skill.js';
import type { ScriptCall } from '../../gateway/call.js';
import { renderText, renderTree, type Scope } from '../../language/index.js';

export function scriptCall(step: ScriptStep, scope: Scope): ScriptCall {
  return {
    kind: 'script',
    step,
    args: step.args.map((arg) => renderTree(arg, scope)),
    env: Object.fromEntries(
      Object.entries(step.env).map(([name, value]) => [name, renderText(value, scope)]),
    ),
  };
}
