import type { TSchema } from 'typebox';
import { conform } from '../../catalog/yaml/conform.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';

/** A tool's whole result, from as much of it as was written: some fields, or just the main value. */
export function readToolResult(
  node: YamlNode<unknown> | undefined,
  tool: ToolSpec,
): (args: JsonObject) => JsonObject {
  if (node && isBareMainValue(node, tool)) {
    node.errorAtKey(
      `A map is read as the fields of ${tool.name}'s result. Put this one under "${tool.main}".`,
    );
    return () => ({});
  }
  const given = node ? readFields(node, tool) : {};
  const implied = impliedBy(given[tool.main], tool);
  if (tool.effect === 'read') {
    const result = { ...implied, ...given };
    const required: string[] = tool.output.required ?? [];
    // Only the first missing field is reported: the others may follow from it.
    const missing = required.find((name) => !(name in result));
    if (missing && !node?.lost(missing))
      node?.errorAtKey(`A result of ${tool.name} needs "${missing}".`);
    return () => result;
  }
  // What a write gives back is a receipt, which few tests care about.
  const example = tool.examples[0]?.output as JsonObject | undefined;
  return (args) => ({ ...example, ...fieldsOfResult(args, tool), ...implied, ...given });
}

/** Whether only the main value was written, such as a service's answer without `body`. */
function isBareMainValue(node: YamlNode<unknown>, { output, main }: ToolSpec): boolean {
  const { type, anyOf } = (output.properties[main] ?? {}) as { type?: string; anyOf?: unknown };
  const mayBeMap = type ? type === 'object' : !anyOf;
  const keys = node.isMap ? Object.keys(node.value as JsonObject) : [];
  return mayBeMap && !keys.includes(main) && keys.some((key) => !(key in output.properties));
}

function readFields(node: YamlNode<unknown>, { name, output, main }: ToolSpec): JsonObject {
  const subject = `A result of ${name}`;
  if (!node.isMap)
    return { [main]: conform(node, output.properties[main] as TSchema, subject).value as Json };
  const anyOfItsFields = { ...output, required: [], additionalProperties: false } as TSchema;
  return conform(node, anyOfItsFields, subject).value as JsonObject;
}

/** How many rows or files there are, and which columns they have. */
function impliedBy(main: Json | undefined, tool: ToolSpec): JsonObject {
  if (!Array.isArray(main)) return {};
  const columns = [...new Set(main.filter(isObject).flatMap((row) => Object.keys(row)))];
  return fieldsOfResult({ row_count: main.length, file_count: main.length, columns }, tool);
}

function fieldsOfResult(values: JsonObject, { output }: ToolSpec): JsonObject {
  return Object.fromEntries(
    Object.entries(values).filter(([name]) => Object.hasOwn(output.properties, name)),
  );
}
