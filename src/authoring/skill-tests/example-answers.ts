import { stepsOf, type ModelStep, type Skill } from '../../catalog/index.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { Completion } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';
import type { InterceptedCall } from '../../gateway/operation.js';

const WORDS = 'An example.';

export type ExampleAnswer = (call: InterceptedCall) => Json | Completion;

/** Answers any call well enough for its skill to go on, where a case cannot know the real answer. */
export function exampleAnswers(skill: Skill, tools: ReadonlyMap<string, ToolSpec>): ExampleAnswer {
  const steps = new Map(stepsOf([...skill.steps, ...skill.finally]).map((s) => [s.id, s]));
  return ({ kind, tool, step: id }) => {
    const [step, spec] = [steps.get(id), tools.get(tool)];
    if (kind === 'tool' && spec)
      return (spec.examples[0]?.output ?? exampleOf(spec.output as unknown as Json)) as Json;
    return step?.kind === 'model' ? completionFor(step) : null;
  };
}

function completionFor({ outputSchema, verify }: ModelStep): Completion {
  const sections = verify?.sections.map((title) => `## ${title}\n${WORDS}`).join('\n\n');
  return {
    text: outputSchema ? JSON.stringify(exampleOf(outputSchema)) : sections || WORDS,
    ending: 'finished',
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}

/** The plainest value that fits a JSON Schema. */
function exampleOf(schema: Json | undefined): Json {
  if (!isObject(schema)) return null;
  const first = (list: Json | undefined): Json | undefined => [list].flat()[0];
  const given = schema.const ?? first(schema.enum);
  if (given !== undefined) return given;
  switch (first(schema.type)) {
    case 'object':
      return fieldExamples(schema.properties);
    case 'array':
      return Array.from({ length: Number(schema.minItems ?? 0) }, () => exampleOf(schema.items));
    case 'string':
      return WORDS;
    case 'integer':
    case 'number':
      return schema.minimum ?? 0;
    case 'boolean':
      return false;
    default:
      return exampleOf(first(schema.anyOf ?? schema.oneOf));
  }
}

function fieldExamples(properties: Json | undefined): JsonObject {
  const fields = Object.entries(isObject(properties) ? properties : {});
  return Object.fromEntries(fields.map(([name, schema]) => [name, exampleOf(schema)]));
}
