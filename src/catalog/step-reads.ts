import { inspect, templatesIn, type Expression, type Template } from '../language/index.js';
import { stepsOf, type Skill, type Step } from './skill.js';

/** Where a step's values come from. Where that cannot be told exactly, it names too much. */
export interface Reads {
  steps: Set<string>;
  inputs: boolean;
  context: boolean;
}

/** What goes into a write's arguments or a step's text. Empty for a step that has neither. */
export function templatesOf(step: Step): Template[] {
  switch (step.kind) {
    case 'tool':
      return [...Object.values(step.arguments).flatMap(templatesIn), ...Object.values(step.sql)];
    case 'script':
      return [...step.args.flatMap(templatesIn), ...Object.values(step.env)];
    case 'render':
      return [step.template];
    case 'code':
      return [step.code];
    case 'stop':
      return [step.message];
    default:
      return [];
  }
}

export function readsOf(skill: Skill, step: Step): Reads {
  const items = step.forEach ? templatesIn(step.forEach) : [];
  const reads = readsIn(skill, [...templatesOf(step), ...items]);
  if (step.kind !== 'code') return reads;
  // Code can also reach a step through its `steps` variable, with no `{{ }}`.
  const words: string[] = step.code.source.match(/[\p{L}\p{N}_]+/gu) ?? [];
  if (words.includes('steps'))
    for (const id of words.flatMap((word) => stepsNamed(skill, word))) reads.steps.add(id);
  return reads;
}

export function readsIn(skill: Skill, phrases: (Expression | Template)[]): Reads {
  const paths = phrases.flatMap((phrase) =>
    inspect(phrase).references.map(({ path }) => path.map(String)),
  );
  const steps = paths.flatMap(([root = '', name]) => {
    if (root === 'steps') return name === undefined ? idsOf(skill) : stepsNamed(skill, name);
    return ['inputs', 'context'].includes(root) ? [] : declarerOf(skill, root);
  });
  return {
    steps: new Set(steps),
    inputs: paths.some(([root]) => root === 'inputs'),
    context: paths.some(([root]) => root === 'context'),
  };
}

/** The step that `steps.<name>` reads. */
function stepsNamed(skill: Skill, name: string): string[] {
  return idsOf(skill).includes(name) ? [name] : declarerOf(skill, name);
}

function declarerOf({ shortNames }: Skill, output: string): string[] {
  const id = Object.hasOwn(shortNames, output) && shortNames[output];
  return id ? [id] : [];
}

function idsOf(skill: Skill): string[] {
  return stepsOf([...skill.steps, ...skill.finally]).map(({ id }) => id);
}
