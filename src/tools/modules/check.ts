import { schemaProblem, schemaProblems, toolNameProblem } from '../../catalog/index.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { didYouMean, listOf } from '../../core/wording.js';

type Given = Record<string, unknown>;
type Rule = [fits: (value: unknown) => boolean, wanted: string];

const text: Rule = [(value) => typeof value === 'string' && value !== '', 'text'];
const callable: Rule = [(value) => typeof value === 'function', 'a function'];
const objectSchema: Rule = [
  (value) => isObject(value) && value.type === 'object' && isObject(value.properties),
  'a Type.Object({ … })',
];

const REQUIRED = ['name', 'description', 'run'];
const RULES: Record<string, Rule> = {
  name: text,
  description: text,
  effect: [(value) => value === 'read' || value === 'write', '"read" or "write"'],
  input: objectSchema,
  output: objectSchema,
  main: text,
  examples: [
    (value) => Array.isArray(value) && value.every(isObject),
    'a list of { input, output }',
  ],
  run: callable,
  fact: callable,
  recover: [(value) => value === 'resend' || typeof value === 'function', '"resend" or a function'],
};

/** Validates a definition at run time, because a module may not have been type-checked. */
export function definitionProblems(given: Given): string[] {
  const ofShape = shapeProblems(given);
  if (ofShape.length > 0) return ofShape;
  const schemas = given as { input?: JsonObject; output?: JsonObject };
  const ofSchemas = (['input', 'output'] as const).flatMap((key) => {
    const problem = schemaProblem(schemas[key] ?? {});
    return problem ? [`"${key}" ${problem}`] : [];
  });
  if (ofSchemas.length > 0) return ofSchemas;

  const { input = {}, output } = schemas;
  const fields = output ? Object.keys(output.properties ?? {}) : ['result'];
  const { name, main = fields[0] ?? '' } = given as { name: string; main?: string };
  const examples = (given.examples ?? []) as { input: Json; output: Json }[];
  return [
    toolNameProblem(name) ?? [],
    fields.includes(main)
      ? []
      : `"main" must be a field of "output": ${listOf(fields, 'or') || 'it has none'}.`,
    examples
      .flatMap((example) => [
        ...schemaProblems(input, example.input),
        ...schemaProblems(output ?? {}, example.output),
      ])
      .map((problem) => `An example does not fit: ${problem}`),
  ].flat();
}

function shapeProblems(given: Given): string[] {
  const known = Object.keys(RULES);
  const unknown = Object.keys(given).filter((key) => !known.includes(key));
  return [
    ...unknown.map((key) => `Unknown key "${key}". ${didYouMean(key, known) ?? 'Remove it.'}`),
    ...Object.entries(RULES).flatMap(([key, [fits, wanted]]) => {
      if (given[key] === undefined) return REQUIRED.includes(key) ? [`It needs "${key}".`] : [];
      return fits(given[key]) ? [] : [`"${key}" must be ${wanted}.`];
    }),
  ];
}
