import { Type, type Static } from 'typebox';
import {
  allSteps,
  isAgentStep,
  toolOf,
  type ModelStep,
  type Skill,
  type Step,
} from '../../catalog/index.js';
import {
  Anything,
  fields,
  mapOf,
  oneOf,
  oneOrMany,
  orEmpty,
  Text,
} from '../../catalog/schemas/parts.js';
import { noSuch } from '../../catalog/suggest.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import type { Completion, Usage } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import type { InterceptedCall } from '../../gateway/operation.js';
import { readToolResult } from './tool-result.js';

/** A service's answer to a call with these arguments. A canned failure is thrown. */
export interface CannedAnswer {
  /** With `isFinal`, an outage is permanent, since no answer follows it. */
  (args: JsonObject, isFinal?: boolean): Json | Completion;
  /** The answer is only for a call with these arguments. */
  onlyFor?: JsonObject;
}

/** By `answerKey`, in the order of the calls. */
export type Answers = ReadonlyMap<string, readonly CannedAnswer[]>;

const failures = {
  unavailable: 'The service cannot be reached.',
  timeout: 'The service did not answer in time.',
  not_found: 'The service has no such thing.',
  failed: 'The service refused the call.',
  invalid_input: 'The service cannot use these arguments.',
  not_configured: 'The service is not set up.',
  conflict: 'The service has changed since.',
  denied: 'The call is not allowed.',
  limit_exceeded: 'The call is over a limit.',
};

const Tokens = Type.Integer({ minimum: 0 });
const outcomeFields = {
  result: Anything,
  error: oneOf(Object.keys(failures) as (keyof typeof failures)[]),
  message: Text,
};
const RequestSchema = fields({ tool: Text, arguments: mapOf(Anything), ...outcomeFields }, [
  'tool',
]);
const AnswerSchema = fields({
  ...outcomeFields,
  tools: Type.Array(RequestSchema, { minItems: 1 }),
  usage: fields({ input_tokens: Tokens, output_tokens: Tokens }, ['input_tokens', 'output_tokens']),
  only_for: mapOf(Anything),
  times: Type.Integer({ minimum: 1, maximum: 10_000 }),
});
export const AnswersSchema = orEmpty(mapOf(oneOrMany(AnswerSchema)));

type AnswerNode = YamlNode<Static<typeof AnswerSchema>>;

const SELF_CONTAINED = ['execute_code', 'chart_render', 'csv_export', 'confluence_convert'];

/** Whether a tool reaches nothing outside, and so never needs a canned answer. */
export function runsForReal(tool: string): boolean {
  return SELF_CONTAINED.includes(tool);
}

/** The step's id, or for a tool that an agent calls, `step/tool`. */
export function answerKey({ step, key, tool }: InterceptedCall): string {
  return turnThatAsked(key) ? `${step}/${tool}` : step;
}

/** For a tool that an agent calls, the key of the turn that asked for it. */
export function turnThatAsked(key: string): string | undefined {
  return /^(.*\/turn\d+)\/tool\d+$/.exec(key)?.[1];
}

/** Faults are reported on the node's file. */
export function readAnswers(
  node: YamlNode<Static<typeof AnswersSchema>> | undefined,
  skill: Skill,
  tools: ReadonlyMap<string, ToolSpec>,
): Answers {
  const steps = new Map(allSteps(skill).map((s) => [s.id, s]));
  const answers = new Map<string, CannedAnswer[]>();
  for (const [id, written] of node?.entries() ?? []) {
    const step = steps.get(id);
    if (!step) written.errorAtKey(noSuch('step', id, steps.keys()));
    else if (!takesAnswers(step)) written.errorAtKey(`"${id}" runs for real. Remove its answer.`);
    else {
      for (const one of written.items()) {
        const [tool, onlyFor] = [toolOf(step, tools), one.get('only_for')?.value];
        const given = one.get('tools')
          ? readTurn(one, step, tools)
          : [{ key: id, answer: Object.assign(readAnswer(one, step, tool), { onlyFor }) }];
        const repeated = Array.from({ length: one.get('times')?.value ?? 1 }, () => given);
        for (const { key, answer } of repeated.flat())
          answers.set(key, [...(answers.get(key) ?? []), answer]);
      }
    }
  }
  return answers;
}

function takesAnswers({ traits: { call } }: Step): boolean {
  return call !== undefined && !runsForReal(call);
}

/** An agent's turn that asks for tools, and their answers. A tool call that will be refused has no answer. */
function readTurn(
  node: AnswerNode,
  step: Step,
  tools: ReadonlyMap<string, ToolSpec>,
): { key: string; answer: CannedAnswer }[] {
  if (!isAgentStep(step)) node.get('tools')?.errorAtKey('Only an agent asks for "tools".');
  (node.get('result') ?? node.get('error'))?.errorAtKey(
    'A turn asks for "tools", or has a "result" or an "error". Make this the next answer.',
  );
  const asked = node.get('tools')?.items() ?? [];
  const requests = asked.map((request, index) => ({
    id: `request${index}`,
    tool: request.get('tool')?.text ?? '',
    arguments: request.get('arguments')?.value ?? {},
  }));
  const replies = asked.flatMap((request) => {
    const name = request.get('tool');
    if (!name || !(request.get('result') ?? request.get('error'))) return [];
    const tool = tools.get(name.text);
    if (!tool) name.error(noSuch('tool', name.text, tools.keys()));
    return tool ? { key: `${step.id}/${tool.name}`, answer: readAnswer(request, step, tool) } : [];
  });
  const turn: Completion = { text: '', ending: 'finished', requests, usage: readUsage(node) };
  return [{ key: step.id, answer: () => turn }, ...replies];
}

function readAnswer(node: AnswerNode, step: Step, tool: ToolSpec | undefined): CannedAnswer {
  const [result, error] = [node.get('result'), node.get('error')];
  if (error || step.kind !== 'model')
    node.get('usage')?.errorAtKey('Only a model\'s "result" has "usage". Remove it.');
  if (error) {
    result?.errorAtKey(
      'An answer is a "result" or an "error". For one and then the other, use a list.',
    );
    return (_args, lasting) => {
      const message = node.get('message')?.text ?? failures[error.value];
      throw new SkillrailError(error.value, message, { lasting });
    };
  }
  node.get('message')?.errorAtKey('Only an "error" has a "message". Remove it.');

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
  return () => ({
    text: isStructured ? stringifyJson(result.value) : (result?.text ?? ''),
    ending: 'finished',
    usage: readUsage(node),
  });
}

function readUsage(node: AnswerNode): Usage | undefined {
  const given = node.get('usage')?.value;
  return given && { inputTokens: given.input_tokens ?? 0, outputTokens: given.output_tokens ?? 0 };
}
