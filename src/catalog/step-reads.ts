import { inspect, templatesIn, type Expression, type Template } from '../language/index.js';
import { allSteps, type Skill, type Step } from './skill.js';

/** What a step's templates read. When unsure, it includes more. */
export interface Reads {
  steps: Set<string>;
  inputs: boolean;
  context: boolean;
}

export function templatesOf({ traits }: Step): Template[] {
  return Object.values(traits.arguments).flatMap(templatesIn);
}

export function readsOf(skill: Skill, step: Step): Reads {
  const items = step.forEach ? templatesIn(step.forEach) : [];
  const reads = readsIn(skill, [...templatesOf(step), ...items]);
  for (const word of step.traits.mentions ?? [])
    for (const id of stepsNamed(skill, word)) reads.steps.add(id);
  return reads;
}

export function readsIn(skill: Skill, sources: (Expression | Template)[]): Reads {
  const paths = sources.flatMap((source) =>
    inspect(source).references.map(({ path }) => path.map(String)),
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
  return allSteps(skill).map(({ id }) => id);
}
