import { allSteps, type Skill, type SkillRule } from '../../catalog/skill.js';
import type { TriggerContext } from '../../core/alert.js';
import { explain } from '../../core/errors.js';
import type { RunRequested, StepFinished } from '../../core/events.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { RunId } from '../../core/run.js';
import { userInScope } from '../../gateway/policies.js';
import { inspect, markedScope, type Scope } from '../../language/index.js';
import type { Journal } from '../../store/journal/journal.js';
import type { StepResult, StepValues } from './outputs.js';

/** The scope before any step has run. */
export function initialScope(
  id: RunId,
  requested: Pick<RunRequested, 'requester' | 'now' | 'timezone'>,
  inputs: JsonObject,
  trigger?: TriggerContext,
): Scope {
  const { requester, now, timezone } = requested;
  return {
    inputs,
    context: {
      user: { ...userInScope(requester), name: requester.name ?? null },
      now,
      timezone,
      run: { id },
      trigger: trigger ?? null,
    },
  };
}

export function nullOutputs(names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, null]));
}

/** The names that a run's expressions can read, growing as its steps finish. */
export class Variables {
  readonly scope: Scope;
  readonly #steps: JsonObject = {};
  /** Each step without its `items`. */
  readonly #results: JsonObject = {};
  readonly #shortNames: Skill['shortNames'];
  readonly #stepIds: Set<string>;
  readonly #roots: Set<string>;
  /** The same names, with the marked copy of each value that has one. */
  #copies: Variables | undefined;
  #hasMarks = false;

  private constructor(skill: Skill, opening: Scope) {
    this.scope = { ...opening, steps: this.#steps };
    this.#roots = new Set(Object.keys(this.scope));
    this.#shortNames = skill.shortNames;
    this.#stepIds = new Set(allSteps(skill).map(({ id }) => id));
  }

  static async load(skill: Skill, journal: Journal): Promise<Variables> {
    const { id, requested, steps } = journal.state;
    const trigger =
      requested.trigger === undefined
        ? undefined
        : await journal.read<TriggerContext>(requested.trigger);
    const opening = initialScope(id, requested, await journal.read(requested.inputs), trigger);
    const variables = new Variables(skill, opening);
    variables.#copies = new Variables(skill, opening);
    for (const { finished } of steps.values()) {
      if (!finished) continue;
      const items = finished.items ? await journal.read<Json[]>(finished.items) : undefined;
      const marked = finished.marked ? await journal.read<StepValues>(finished.marked) : undefined;
      variables.add(finished, { outputs: await journal.read(finished.outputs), items, marked });
    }
    return variables;
  }

  /** The marked scope. Undefined until a step makes an untraced figure, so most runs skip marks. */
  get marked(): Scope | undefined {
    if (!this.#copies || !this.#hasMarks) return undefined;
    return markedScope({ ...this.#copies.scope, steps: { ...this.#copies.#steps } });
  }

  add(
    { step, status, error }: Pick<StepFinished, 'step' | 'status' | 'error'>,
    { outputs, items, marked }: Pick<StepResult, 'outputs' | 'items' | 'marked'>,
  ): void {
    this.#copies?.add({ step, status, error }, marked ?? { outputs, items });
    this.#hasMarks ||= !!marked;
    const how = { status, error: error ? explain(error) : null };
    // An output named `status` or `error` wins only if the step is done, so failures stay visible.
    const result = status === 'done' ? { ...how, ...outputs } : { ...outputs, ...how };
    this.#results[step] = result;
    this.#steps[step] = { error_code: error?.code ?? null, ...(items && { items }), ...result };
    for (const [name, value] of Object.entries(outputs)) {
      if (this.#shortNames[name] !== step) continue;
      if (!this.#stepIds.has(name)) this.#steps[name] = value;
      if (!this.#roots.has(name)) this.scope[name] = value;
    }
  }

  /** The step results that a rule reads. A loop's `items` are included only if it reads them. */
  resultsOf({ judges, condition }: SkillRule): JsonObject {
    const readsItems = inspect(condition).references.some(({ path }) => path[2] === 'items');
    const results = readsItems ? this.#steps : this.#results;
    return Object.fromEntries(judges.map((step) => [step, results[step] ?? null]));
  }

  markedResultsOf(rule: SkillRule): JsonObject | undefined {
    return this.#hasMarks ? this.#copies?.resultsOf(rule) : undefined;
  }
}
