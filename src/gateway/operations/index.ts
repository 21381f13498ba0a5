import { isAgentStep, type Skill } from '../../catalog/skill.js';
import { SkillrailError } from '../../core/errors.js';
import { assertInAgentScope } from '../agent-scope.js';
import type { Call, RunScope } from '../call.js';
import type { Dependencies } from '../dependencies.js';
import type { Operation } from '../operation.js';
import { withReplayLog } from '../replay-log.js';
import { shownCall } from '../shown.js';
import { codeOperation } from './code.js';
import { modelOperation } from './model.js';
import { scriptOperation } from './script.js';
import { toolOperation } from './tool.js';
import { turnOperation } from './turn.js';

/** Throws when the skill may not make the call, or its arguments do not fit. */
export function toOperation(
  dependencies: Dependencies,
  run: RunScope,
  key: string,
  call: Call,
): Operation {
  if (call.kind === 'tool' && isAgentStep(call.step))
    assertInAgentScope(dependencies, call.step.agent, call);
  assertInScope(run.skill, call);
  const operation = operationFor(dependencies, run, key, call);
  for (const { tool } of operation.underlying ?? []) assertNotForbidden(run.skill, tool);
  if (call.kind !== 'tool') operation.shown = shownCall(operation.arguments, call.marked);
  return dependencies.replayLog ? withReplayLog(operation, key, dependencies.replayLog) : operation;
}

function operationFor(
  dependencies: Dependencies,
  run: RunScope,
  key: string,
  call: Call,
): Operation {
  switch (call.kind) {
    case 'tool':
      return toolOperation(dependencies, run, key, call);
    case 'model':
      return modelOperation(dependencies, call);
    case 'turn':
      return turnOperation(dependencies, call);
    case 'code':
      return codeOperation(dependencies, run, call);
    case 'script':
      return scriptOperation(dependencies, run, key, call);
  }
}

/** The name that policies and constraints know the call by. */
export function nameOf(call: Call): string {
  return call.kind === 'tool' ? call.tool : call.step.traits.action;
}

function assertNotForbidden({ constraints }: Skill, name: string): void {
  if (constraints.forbidden.includes(name))
    throw new SkillrailError('denied', `${name} is among the skill's forbidden_actions.`);
}

function assertInScope(skill: Skill, call: Call): void {
  const name = nameOf(call);
  const { allowedTools } = skill.constraints;
  assertNotForbidden(skill, name);
  if (call.kind === 'tool' && allowedTools && !allowedTools.includes(name)) {
    throw new SkillrailError('denied', `${name} is not among the skill's allowed_tools.`);
  }
}
