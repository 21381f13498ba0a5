import type { Static } from 'typebox';
import {
  checkOutputsAreFields,
  outputsOf,
  suggest,
  templateOrFile,
  type CompileContext,
  type ModelStep,
  type OwnFields,
  type Verify,
  type Written,
  type YamlNode,
} from '../../catalog/compile/index.js';
import { validatorFor } from '../../catalog/json-schema/faults.js';
import { messageOf } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { compileModelContext } from './compile-context.js';
import { loadContracts } from './contracts.js';
import type { ModelStepSchema, VerifySchema } from './schema.js';

export function compileModelCall(
  node: YamlNode<Static<typeof ModelStepSchema>>,
  context: CompileContext,
): OwnFields<ModelStep> {
  const prompt = context.parser.template(node.get('prompt'));
  const fallback = node.get('fallback');
  return {
    kind: 'model',
    action: context.action as ModelStep['action'],
    model: readModel(node.get('model'), Object.keys(context.vocabulary.config.models)),
    prompt,
    context: compileModelContext(node.get('context'), prompt, context),
    contextMaxTokens: node.get('context')?.get('max_tokens')?.value,
    maxTokens: node.get('max_tokens')?.value,
    temperature: node.get('temperature')?.value,
    outputSchema: readOutputSchema(node.get('output_schema')),
    verify: readVerify(node.get('verify')),
    traced: node.get('verify')?.get('numbers')?.value !== false,
    fallback: fallback && templateOrFile(fallback, context),
    contracts: loadContracts(node.get('contracts')?.items() ?? [], context),
  };
}

/** Checks the outputs against the answer's schema, and adds the traits of a model or agent step. */
export function finishModelStep<S extends OwnFields<ModelStep>>(
  node: YamlNode<unknown>,
  step: S,
): S {
  const { outputSchema: schema, model, agent } = step;
  if (isObject(schema?.properties))
    checkOutputsAreFields(node, Object.keys(schema.properties), 'Its output_schema');
  else if (!schema && !node.lost('output_schema'))
    outputsOf(node)[1]?.error(
      'A model gives one text. For several outputs, add an "output_schema".',
    );
  return { ...step, traits: { model, draft: true, tools: agent?.tools.map(({ tool }) => tool) } };
}

/** `default` is always accepted: with no such model configured, the step uses its fallback. */
export function readModel(node: Written | undefined, known: string[]): string {
  if (!node || node.text === 'default') return (known.length === 1 && known[0]) || 'default';
  if (!known.includes(node.text)) {
    const hint = suggest(node.text, known) || 'Add it under "models" there.';
    node.error(`The config has no model "${node.text}". ${hint}`);
  }
  return node.text;
}

function readVerify(node: YamlNode<Static<typeof VerifySchema>> | undefined): Verify | undefined {
  if (!node) return undefined;
  return {
    numbers: node.get('numbers')?.value ?? false,
    sections: (node.get('sections')?.items() ?? []).map(({ text }) => text),
    maxLength: node.get('max_length')?.value,
  };
}

export function readOutputSchema(node: YamlNode<JsonObject> | undefined): JsonObject | undefined {
  if (!node) return undefined;
  const schema = node.value;
  try {
    validatorFor(schema);
  } catch (error) {
    const [cause] = messageOf(error).replace('schema is invalid: data/', '').split(', ');
    node.errorAtKey(`"output_schema" is not a valid JSON Schema: ${cause}.`);
  }
  return schema;
}
