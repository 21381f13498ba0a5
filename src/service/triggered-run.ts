import { checkInputs, type Skill } from '../catalog/index.js';
import type { TriggerContext } from '../core/alert.js';
import { toRunError, expectedError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { zonedIso } from '../core/time.js';
import { initialScope } from '../engine/step/scope.js';
import { startRenderer } from '../gateway/renderer.js';
import { assertMayRun } from '../gateway/roles.js';
import type { ValueTemplate } from '../language/index.js';
import type { NewRun } from '../store/runs/new-run.js';
import { newRun, type NewRunOptions } from './new-run.js';
import type { ServiceParts } from './parts.js';

export interface TriggeredRunOptions extends Pick<
  NewRunOptions,
  'dedupeKey' | 'conversation' | 'parent' | 'automatic'
> {
  skill: Skill;
  runAs: string;
  trigger: TriggerContext;
  templates?: Record<string, ValueTemplate>;
  given?: JsonObject;
}

/**
 * A trigger has nobody to refuse, so a run that may not start is still created. It ends at once,
 * and reports why in the alert's thread, the audit trail and `on_failure`.
 */
export async function triggeredRun(
  parts: ServiceParts,
  { runAs, templates = {}, given = {}, ...firing }: TriggeredRunOptions,
): Promise<NewRun> {
  const { config, roles, clock } = parts;
  const { skill, trigger } = firing;
  const options = { ...firing, requester: roles.service(runAs), via: 'trigger' as const };
  try {
    if (!firing.automatic) assertMayRun(skill, options.requester);
    const { timezone } = config;
    const scope = initialScope(
      '',
      { requester: options.requester, now: zonedIso(clock.now(), timezone), timezone },
      {},
      trigger,
    );
    const wanted = Object.entries(templates).filter(([name]) => !Object.hasOwn(given, name));
    const render = startRenderer(clock, config.limits, skill);
    const rendered = await render.fields(Object.fromEntries(wanted), scope);
    return await newRun(parts, {
      ...options,
      inputs: checkInputs(skill, { ...rendered, ...given }, config.limits),
    });
  } catch (error) {
    return newRun(parts, { ...options, inputs: {}, refusal: toRunError(expectedError(error)) });
  }
}
