import { didYouMean, listOf } from '../../core/wording.js';
import { suggest } from '../suggest.js';
import type { Scope } from './parser.js';
import type { PlannedStep } from './plan.js';
import { notDefined, problemIn, runContext, shapeWith, type Shape } from './shape.js';

const ROOTS = ['inputs', 'steps', 'context', 'item'];

/** Where in a run something is evaluated. */
export interface Location {
  /** Steps at lower positions have ended. */
  position: number;
  step?: PlannedStep;
  hasItem?: boolean;
}

/** What a skill's expressions can refer to. */
export class SkillScope {
  private readonly inputs: Shape;
  private readonly byId = new Map<string, PlannedStep>();
  private readonly byOutput = new Map<string, PlannedStep[]>();

  /** `inputNames` is undefined when the skill's `inputs` are too faulty to tell. */
  constructor(
    private readonly inputNames: string[] | undefined,
    private readonly steps: PlannedStep[],
  ) {
    this.inputs = inputNames ? shapeWith(inputNames) : 'any';
    for (const step of steps) {
      if (!this.byId.has(step.id)) this.byId.set(step.id, step);
      for (const name of new Set(step.outputs)) {
        this.byOutput.set(name, [...this.declarersOf(name), step]);
      }
    }
  }

  get shortNames(): Record<string, string> {
    return Object.fromEntries(
      [...this.byOutput].flatMap(([name, [step, ...others]]) =>
        step && others.length === 0 ? [[name, step.id]] : [],
      ),
    );
  }

  declarersOf(output: string): PlannedStep[] {
    return this.byOutput.get(output) ?? [];
  }

  /** Whether a reference can start with this name. */
  knows(root: string): boolean {
    return ROOTS.includes(root) || this.byOutput.has(root) || this.byId.has(root);
  }

  at(location: Location): Scope {
    return (path) => this.problemWith(path, location);
  }

  /** The path with a short name spelled out as `steps.<id>.<name>`. */
  inFull(path: string[]): string[] {
    const [root = '', ...rest] = path;
    const short = root === 'steps' ? rest : path;
    const [name = ''] = short;
    if (root === 'steps' ? this.byId.has(name) : ROOTS.includes(root)) return path;
    const [step] = this.declarersOf(name);
    return step ? ['steps', step.id, ...short] : path;
  }

  /** Every single input or output at or under a full path. */
  valuesUnder(path: string[], { position }: Location): string[][] {
    const [root, id] = path;
    if (root === 'inputs' && !id) return (this.inputNames ?? []).map((name) => [root, name]);
    if (root !== 'steps' || path.length > 2) return [path];
    return this.steps
      .filter((step) => step.position < position && (!id || step.id === id))
      .flatMap((step) => step.outputs.map((name) => [root, step.id, name]));
  }

  private problemWith(path: string[], from: Location): string | undefined {
    const [root = '', name] = path;
    if (root === 'inputs' || root === 'context') {
      return problemIn({ inputs: this.inputs, context: runContext }, path);
    }
    if (root === 'item') {
      if (from.hasItem) return undefined;
      return from.step?.node.get('for_each')
        ? '"if" and "for_each" are read once, before there is an "item". Filter the list in an earlier step.'
        : '"item" exists only in a step that has "for_each".';
    }
    if (root !== 'steps') return this.shortNameProblem([root], from);
    if (name === undefined) return undefined;
    const step = this.byId.get(name);
    if (!step) return this.shortNameProblem([root, name], from);
    return orderProblem(step, from) ?? outputProblem(step, path);
  }

  private shortNameProblem(path: string[], from: Location): string | undefined {
    const name = path.at(-1) ?? '';
    const declarers = this.declarersOf(name);
    const [step] = declarers;
    if (declarers.length > 1) {
      const choices = declarers.map(({ id }) => `steps.${id}.${name}`);
      return `Several steps declare "${name}". Write ${listOf(choices, 'or')}.`;
    }
    if (step) return orderProblem(step, from);
    if (this.steps.some(({ outputsUnknown }) => outputsUnknown)) return undefined;
    return notDefined(path, this.hintFor(name, path.length === 1));
  }

  private hintFor(name: string, isBare: boolean): string {
    if (this.inputNames?.includes(name)) return `Did you mean "inputs.${name}"?`;
    if (this.byId.has(name)) return `Did you mean "steps.${name}"?`;
    const known = [...(isBare ? ROOTS : this.byId.keys()), ...this.byOutput.keys()];
    return didYouMean(name, known) ?? 'Declare it under the "outputs" of an earlier step.';
  }
}

function orderProblem(step: PlannedStep, from: Location): string | undefined {
  if (step.position < from.position) return undefined;
  if (step === from.step) return `Step "${step.id}" cannot read its own outputs.`;
  return step.position === from.position && from.step
    ? `Step "${step.id}" runs in parallel with this one, so it has no outputs yet. Read them after the "parallel".`
    : `Step "${step.id}" runs later, so it has no outputs yet. Move it earlier, or read something else.`;
}

function outputProblem(step: PlannedStep, path: string[]): string | undefined {
  const name = path[2];
  const isLoop = !!step.node.get('for_each') || step.node.lost('for_each');
  const known = [...step.outputs, 'status', 'error', 'error_code', ...(isLoop ? ['items'] : [])];
  if (name === undefined || step.outputsUnknown || known.includes(name)) return undefined;
  return `Step "${step.id}" declares no output "${name}". ${suggest(name, known)}`.trim();
}
