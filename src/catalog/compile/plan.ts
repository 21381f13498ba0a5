import type { Static } from 'typebox';
import { CommonStepSchema, ParallelSchema } from '../schemas/step.js';
import { likelyMeant, noSuch } from '../suggest.js';
import { conform } from '../yaml/conform.js';
import type { YamlNode } from '../yaml/node.js';
import { checkIdentifier, checkUnique, outputsOf } from './names.js';
import type { StepDefinition } from './step-definition.js';
import type { Vocabulary } from './vocabulary.js';

/** A step with an unknown action may have any keys, since its schema is unknown. */
const UnknownStepSchema = { ...CommonStepSchema, additionalProperties: true };

/** A step's name, place and outputs: what other steps need of it, however faulty the rest is. */
export interface PlannedStep {
  node: YamlNode<Static<typeof CommonStepSchema>>;
  id: string;
  action: string;
  kind: StepDefinition;
  outputs: string[];
  /** Its `outputs` are invalid, so references to any name are let through. */
  outputsUnknown: boolean;
  /** Its stage's place in the run. The members of a `parallel` share one. */
  position: number;
}

export interface PlannedStage {
  id: string;
  position: number;
  steps: PlannedStep[];
  parallel?: YamlNode<Static<typeof ParallelSchema>>;
}

/**
 * Runs part of a compile. If that makes a step, its errors belong to that step. Other errors found
 * here, as in a trigger, do not stop a run that has already begun.
 */
export type TrackErrors = <T extends object>(work: () => T) => T;

/** The first pass over a skill's steps, `finally` included. */
export function planStages(
  nodes: YamlNode[],
  vocabulary: Vocabulary,
  track: TrackErrors,
): PlannedStage[] {
  const stages = nodes.map((node, position) => planStage(node, position, vocabulary, track));
  const ids = stages
    .flatMap(({ parallel, steps }) => [parallel?.get('id'), ...steps.map((s) => s.node.get('id'))])
    .filter((id) => id !== undefined);
  for (const id of ids) checkIdentifier(id, 'step id');
  checkUnique(ids, 'step id');
  return stages;
}

function planStage(
  node: YamlNode,
  position: number,
  vocabulary: Vocabulary,
  track: TrackErrors,
): PlannedStage {
  const plan = (written: YamlNode): PlannedStep =>
    track(() => planStep(written, position, vocabulary));
  if (!isParallel(node)) {
    const step = plan(node);
    return { id: step.id, position, steps: [step] };
  }
  const parallel = conform(node, ParallelSchema, 'This step');
  const steps = (parallel.get('parallel')?.items() ?? []).flatMap((member) => {
    if (!isParallel(member)) return plan(member);
    member.error('A "parallel" cannot hold another. Move its steps into the outer list.');
    return planStage(member, position, vocabulary, track).steps;
  });
  const most = vocabulary.config.limits.parallel_steps;
  steps[most]?.node.error(
    `A "parallel" may hold ${most} steps, and this has ${steps.length}. Split it, or raise limits.parallel_steps in the config.`,
  );
  // An author's id cannot have a hyphen, so this one never clashes.
  return { id: parallel.get('id')?.text ?? `parallel-${position + 1}`, position, steps, parallel };
}

function isParallel(node: YamlNode<unknown>): boolean {
  return findKey(node, 'parallel') !== undefined && !node.at('action');
}

/** Finds a misspelt key too. `conform` reports that later, once the step's schema is known. */
function findKey(node: YamlNode<unknown>, key: string): YamlNode | undefined {
  const keys = node.entries().map(([name]) => name);
  return node.at(likelyMeant(key, keys) ?? key);
}

function planStep(
  written: YamlNode<unknown>,
  position: number,
  vocabulary: Vocabulary,
): PlannedStep {
  const action = findKey(written, 'action');
  const name = action?.text ?? '';
  const tool = vocabulary.tools.get(name);
  const kind = vocabulary.kindOf(name) ?? vocabulary.shorthandKind;
  const schema = tool ? kind.shorthand?.(tool) : vocabulary.kindOf(name)?.actions[name];
  if (name && !schema) {
    const actions = vocabulary.stepKinds.flatMap((one) => Object.keys(one.actions));
    action?.error(noSuch('action or tool', name, [...actions, ...vocabulary.tools.keys()]));
  }
  const node = conform(written, schema ?? UnknownStepSchema, 'This step') as PlannedStep['node'];

  const outputs = outputsOf(node);
  for (const output of outputs) checkIdentifier(output, 'output name');
  checkUnique(outputs, 'output');
  return {
    node,
    id: node.get('id')?.text ?? '',
    action: name,
    kind,
    outputs: outputs.map(({ text }) => text),
    outputsUnknown: node.lost('outputs'),
    position,
  };
}
