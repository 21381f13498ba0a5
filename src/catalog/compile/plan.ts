import type { Static, TSchema } from 'typebox';
import type { ToolSpec } from '../../core/tool.js';
import { argumentSchema } from '../json-schema/arguments.js';
import { Anything, fields, mapOf } from '../schemas/parts.js';
import {
  commonStepFields,
  CommonStepSchema,
  isAction,
  ParallelSchema,
  stepSchemas,
} from '../schemas/step.js';
import { likelyMeant, noSuch } from '../suggest.js';
import { conform } from '../yaml/conform.js';
import type { YamlNode } from '../yaml/node.js';
import { checkIdentifier, checkUnique, namesIn } from './names.js';
import type { Vocabulary } from './vocabulary.js';
import type { Watch } from './watch.js';

/** With no known action, there is no telling which other keys belong. */
const UnknownStepSchema = { ...CommonStepSchema, additionalProperties: true };

/** A step's name, place and outputs: what other steps need of it, however faulty the rest is. */
export interface PlannedStep {
  node: YamlNode<Static<typeof CommonStepSchema>>;
  id: string;
  action: string;
  outputs: string[];
  /** Its `outputs` are faulty, so any name may have been meant. */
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

/** The first pass over a skill's steps, `finally` included. */
export function planStages(
  nodes: YamlNode[],
  vocabulary: Vocabulary,
  watch: Watch,
): PlannedStage[] {
  const stages = nodes.map((node, position) => planStage(node, position, vocabulary, watch));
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
  watch: Watch,
): PlannedStage {
  const plan = (written: YamlNode): PlannedStep =>
    watch(
      () => planStep(written, position, vocabulary),
      ({ id }) => id,
    );
  if (!isParallel(node)) {
    const step = plan(node);
    return { id: step.id, position, steps: [step] };
  }
  const parallel = conform(node, ParallelSchema, 'This step');
  const steps = (parallel.get('parallel')?.items() ?? []).flatMap((member) => {
    if (!isParallel(member)) return plan(member);
    member.error('A "parallel" cannot hold another. Move its steps into the outer list.');
    return planStage(member, position, vocabulary, watch).steps;
  });
  const most = vocabulary.config.limits.parallel_steps;
  steps[most]?.node.error(
    `A "parallel" may hold ${most} steps, and this has ${steps.length}. Split it, or raise limits.parallel_steps in the config.`,
  );
  // The hyphen keeps it apart from every id that an author can write.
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
  const tool = vocabulary.tools.get(action?.text ?? '');

  let schema: TSchema = UnknownStepSchema;
  if (action && isAction(action.text)) schema = stepSchemas[action.text];
  else if (tool) schema = shorthandSchema(tool);
  else if (action?.text) {
    const known = [...Object.keys(stepSchemas), ...vocabulary.tools.keys()];
    action.error(noSuch('action or tool', action.text, known));
  }
  const node = conform(written, schema, 'This step') as PlannedStep['node'];

  const outputs = namesIn(node.get('outputs'), 'name');
  for (const output of outputs) checkIdentifier(output, 'output name');
  checkUnique(outputs, 'output');
  return {
    node,
    id: node.get('id')?.text ?? '',
    action: action?.text ?? '',
    outputs: outputs.map(({ text }) => text),
    outputsUnknown: node.lost('outputs'),
    position,
  };
}

const shorthandSchemas = new WeakMap<ToolSpec, TSchema>();

/** A step whose action is a tool's name may have that tool's arguments beside it. */
function shorthandSchema(tool: ToolSpec): TSchema {
  const names = Object.keys(argumentSchema(tool).properties ?? {});
  const beside = Object.fromEntries(names.map((name) => [name, Anything]));
  const schema =
    shorthandSchemas.get(tool) ??
    fields({ ...beside, ...commonStepFields, inputs: mapOf(Anything) }, ['id']);
  shorthandSchemas.set(tool, schema);
  return schema;
}
