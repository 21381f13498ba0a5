import { Type, type Static } from 'typebox';
import { stepsOf, type ModelStep, type Skill, type Step } from '../catalog/index.js';
import {
  Anything,
  fields,
  mapOf,
  oneOf,
  oneOrMany,
  orEmpty,
  Text,
} from '../catalog/schemas/parts.js';
import { noSuch } from '../catalog/suggest.js';
import type { YamlNode } from '../catalog/yaml/node.js';
import { SkillrailError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Completion } from '../core/model.js';
import type { ToolSpec } from '../core/tool.js';
import { readToolResult } from './tool-result.js';

/** What the outside world says to a call with these arguments. A canned failure is thrown. */
export type CannedAnswer = (args: JsonObject) => Json | Completion;

/** By step, in the order of its calls. */
export type Answers = ReadonlyMap<string, readonly CannedAnswer[]>;

const failures = {
  unavailable: 'The service cannot be reached.',
  timeout: 'The service did not answer in time.',
  not_found: 'The service has no such thing.',
  failed: 'The service refused the call.',
};

const Tokens = Type.Integer({ minimum: 0 });
const AnswerSchema = fields({
  result: Anything,
  error: oneOf(Object.keys(failures) as (keyof typeof failures)[]),
  message: Text,
  usage: fields({ input_tokens: Tokens, output_tokens: Tokens }, ['input_tokens', 'output_tokens']),
  times: Type.Integer({ minimum: 1, maximum: 10_000 }),
});
export const AnswersSchema = orEmpty(mapOf(oneOrMany(AnswerSchema)));

type AnswerNode = YamlNode<Static<typeof AnswerSchema>>;

const SELF_CONTAINED = ['execute_code', 'chart_render', 'csv_export'];

/** It works on its arguments alone and reaches nothing outside, so it never needs an answer. */
export function runsForReal(tool: string): boolean {
  return SELF_CONTAINED.includes(tool);
}

/** Faults are reported on the node's file. */
export function readAnswers(
  node: YamlNode<Static<typeof AnswersSchema>> | undefined,
  skill: Skill,
  tools: ReadonlyMap<string, ToolSpec>,
): Answers {
  const steps = new Map(stepsOf([...skill.steps, ...skill.finally]).map((s) => [s.id, s]));
  const answers = new Map<string, CannedAnswer[]>();
  for (const [id, written] of node?.entries() ?? []) {
    const step = steps.get(id);
    if (!step) written.errorAtKey(noSuch('step', id, steps.keys()));
    else if (!takesAnswers(step)) written.errorAtKey(`"${id}" runs for real. Remove its answer.`);
    else {
      const repeated = (one: AnswerNode): CannedAnswer[] =>
        Array<CannedAnswer>(one.get('times')?.value ?? 1).fill(readAnswer(one, step, tools));
      answers.set(id, written.items().flatMap(repeated));
    }
  }
  return answers;
}

function takesAnswers(step: Step): boolean {
  if (step.kind === 'tool') return !runsForReal(step.tool);
  return step.kind === 'model' || step.kind === 'script';
}

function readAnswer(
  node: AnswerNode,
  step: Step,
  tools: ReadonlyMap<string, ToolSpec>,
): CannedAnswer {
  const [result, error] = [node.get('result'), node.get('error')];
  if (error || step.kind !== 'model')
    node.get('usage')?.errorAtKey('Only a model\'s "result" has "usage". Remove it.');
  if (error) {
    result?.errorAtKey(
      'An answer is a "result" or an "error". For one and then the other, use a list.',
    );
    return () => {
      throw new SkillrailError(error.value, node.get('message')?.text ?? failures[error.value]);
    };
  }
  node.get('message')?.errorAtKey('Only an "error" has a "message". Remove it.');

  const tool = step.kind === 'tool' ? tools.get(step.tool) : undefined;
  const needsResult = step.kind === 'model' || tool?.effect === 'read';
  if (needsResult && !result && !node.lost('error'))
    node.error('This answer needs "result" or "error".');
  if (tool) return readToolResult(result, tool);
  return step.kind === 'model' ? readCompletion(node, step) : () => result?.value ?? null;
}

function readCompletion(node: AnswerNode, { outputSchema }: ModelStep): CannedAnswer {
  const result = node.get('result');
  const isStructured = !!result && (result.isMap || result.isList);
  if (isStructured && !outputSchema)
    result.error('This step has no "output_schema", so its model answers with text.');
  const { input_tokens: inputTokens = 0, output_tokens: outputTokens = 0 } =
    node.get('usage')?.value ?? {};
  return () => ({
    text: isStructured ? JSON.stringify(result.value) : (result?.text ?? ''),
    ending: 'finished',
    ...(node.get('usage') && { usage: { inputTokens, outputTokens } }),
  });
}
