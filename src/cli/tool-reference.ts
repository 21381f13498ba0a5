import { typesOf, type JsonSchema } from '../catalog/json-schema/types.js';
import type { ToolSpec } from '../core/tool.js';

type Schema = JsonSchema & { description?: string };

const PREFACE = `# Tool reference

Generated from the tools' definitions by \`skillrail tools --markdown\`. A step's lone output takes the **main** field.`;

export function toolReference(tools: ToolSpec[]): string {
  const index = table(
    ['Tool', 'Effect', 'Does'],
    tools.map(({ name, effect, description }) => [
      `[${code(name)}](#${name})`,
      effect,
      description,
    ]),
  );
  return [PREFACE, index, ...tools.flatMap(section)].join('\n\n');
}

function section({ name, description, effect, input, output, main }: ToolSpec): string[] {
  const { properties = {}, required = [] } = input as Schema;
  const args = Object.entries<Schema>(properties).map(([key, schema]) => [
    code(key),
    typeName(schema),
    whenOmitted(schema, required.includes(key)),
    schema.description ?? '',
  ]);
  const fields = Object.entries<Schema>((output as Schema).properties ?? {}).map(
    ([key, schema]) => [
      key === main ? `**${code(key)}**` : code(key),
      typeName(schema),
      [schema.description, membersOf(schema)].filter(Boolean).join(' '),
    ],
  );
  return [
    `## ${name}`,
    `A ${effect}. ${plain(description)}`,
    args.length > 0
      ? table(['Argument', 'Type', 'Default', 'Meaning'], args)
      : 'It takes no arguments.',
    table(['Gives', 'Type', 'Meaning'], fields),
  ];
}

function whenOmitted(schema: Schema, isRequired: boolean): string {
  if (schema.default !== undefined) return code(JSON.stringify(schema.default));
  return isRequired ? 'required' : '';
}

function typeName(schema: Schema): string {
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  if (choices) return choices.map((choice) => code(JSON.stringify(choice))).join(', ');
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return [...new Set(branches.map(typeName))].join(' or ');
  if (schema.items) return `list of ${typeName(schema.items)}`;
  return typesOf(schema)?.join(' or ') ?? 'any';
}

function membersOf(schema: Schema): string {
  const names = Object.keys((schema.items ?? schema).properties ?? {}).map(code);
  return names.length > 0 ? `Fields: ${names.join(', ')}.` : '';
}

function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => plain(cell).replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

/** Joins the lines, and escapes HTML outside code spans. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found));
}

function code(text: string): string {
  return `\`${text}\``;
}
