import type { Static } from 'typebox';
import type { JsonObject } from '../../core/json.js';
import type { Variables } from '../env/variables.js';
import { typesOf, type JsonSchema } from '../json-schema/types.js';
import type { HttpToolSchema } from '../schemas/custom-tools.js';
import type { HttpToolConfig } from '../settings/custom-tools.js';
import { noSuch } from '../suggest.js';
import { conform } from '../yaml/conform.js';
import type { YamlNode } from '../yaml/node.js';
import { schemaProblem, toolNameProblem } from './definition.js';
import { readEndpoint, readHeaderName } from './endpoint.js';

type ToolNode = YamlNode<Static<typeof HttpToolSchema>>;

const PLACEHOLDER = /(?<!\$)\{([^{}]*)\}/g;
const SCALARS = ['string', 'integer', 'number', 'boolean'];

export function readHttpTool(name: string, node: ToolNode, variables: Variables): HttpToolConfig {
  const problem = toolNameProblem(name);
  if (problem) node.errorAtKey(problem);
  const effect = node.get('effect')?.value ?? 'write';
  const method = node.get('method')?.value ?? 'GET';
  const input = readInput(node);
  const output = readSchema(node.get('output'));
  const path = readPath(variables.ifSet(node.get('path')), input);
  const endpoint = readEndpoint(node, variables);
  const missing = variables.missingIn(node);
  const idempotency = node.get('idempotency_header');
  if (effect === 'read')
    idempotency?.errorAtKey('A read needs no "idempotency_header". Remove it.');
  const response = node.get('response')?.value ?? 'json';
  if (response === 'text')
    node.get('output')?.errorAtKey('An answer in text has no "output" schema.');

  const listed = readQuery(node, input);
  const outsidePath = Object.keys(input?.properties ?? {}).filter(
    (key) => !path.names.includes(key),
  );
  return {
    name,
    line: node.line,
    description: node.get('description')?.text ?? '',
    effect,
    ...(missing.length === 0 && { endpoint }),
    missing,
    method,
    path,
    query: method === 'GET' || method === 'DELETE' ? outsidePath : listed,
    request: node.get('request')?.value ?? 'json',
    response,
    input: input ?? {},
    output,
    example: input && readExample(node, input, output),
    idempotencyHeader: idempotency && readHeaderName(idempotency),
  };
}

/** Undefined when the schema is invalid, so that no follow-on errors are reported. */
function readInput(tool: ToolNode): (JsonObject & JsonSchema) | undefined {
  const node = tool.get('input');
  if (!node) return tool.lost('input') ? undefined : { type: 'object', properties: {} };
  const { type = 'object', properties, additionalProperties } = node.value;
  if (type !== 'object' || !properties) {
    node.errorAtKey(
      '"input" is the JSON Schema of an object. List its arguments under "properties".',
    );
    return undefined;
  }
  if (additionalProperties) {
    node.at('additionalProperties')?.errorAtKey('List every argument under "properties" instead.');
  }
  const schema = readSchema(node);
  return schema && { ...schema, type: 'object' };
}

function readSchema(node: YamlNode<JsonObject> | undefined): JsonObject | undefined {
  const problem = node && schemaProblem(node.value);
  if (!problem) return node?.value;
  node.errorAtKey(`"${node.name}" ${problem}`);
  return undefined;
}

function readPath(
  node: YamlNode<unknown> | undefined,
  input: JsonSchema | undefined,
): HttpToolConfig['path'] {
  if (!node) return { parts: [''], names: [] };
  const placeholders = [...node.text.matchAll(PLACEHOLDER)];
  const fixed = node.text.replace(PLACEHOLDER, 'x');
  if (!fixed.startsWith('/')) node.error('"path" must start with /.');
  else if (/[{}]/.test(fixed)) node.error('Write a placeholder in "path" as {name}.');
  else if (/[?#\\]|\/(\.|%2e){1,2}(\/|$)/i.test(fixed)) {
    node.error('"path" cannot hold ?, #, \\, . or .. as a segment. Arguments make the query.');
  } else if (input) {
    for (const { 1: name = '', index } of placeholders) {
      const problem = placeholderProblem(name, input);
      if (problem) node.error(problem, index);
    }
  }
  return {
    parts: node.text.split(PLACEHOLDER).filter((_, index) => index % 2 === 0),
    names: placeholders.map(([, name = '']) => name),
  };
}

function placeholderProblem(name: string, input: JsonSchema): string | undefined {
  const { properties = {}, required = [] } = input;
  const argument = Object.hasOwn(properties, name) ? properties[name] : undefined;
  if (!argument) return noSuch('argument', name, Object.keys(properties));
  if (!typesOf(argument)?.every((type) => SCALARS.includes(type))) {
    return `"${name}" is in the path, so give it the type string, integer, number or boolean.`;
  }
  if (required.includes(name) || argument.default !== undefined) return undefined;
  return `"${name}" is in the path, so list it under "required", or give it a default.`;
}

function readQuery(tool: ToolNode, input: JsonSchema | undefined): string[] {
  const known = Object.keys(input?.properties ?? {});
  for (const item of (input && tool.get('query')?.items()) ?? []) {
    if (!known.includes(item.text)) item.error(noSuch('argument', item.text, known));
  }
  return tool.get('query')?.texts() ?? [];
}

function readExample(
  tool: ToolNode,
  input: JsonObject,
  output: JsonObject = {},
): HttpToolConfig['example'] {
  const [args, body] = [tool.at('example', 'input'), tool.at('example', 'body')];
  if (!args || !body) return undefined;
  conform(args, { additionalProperties: false, ...input }, "The example's input");
  conform(body, output, "The example's body");
  return { input: args.value as JsonObject, body: body.value };
}
