import type { ModelStep } from '../../../catalog/compile/index.js';
import { StateUnavailable } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import { countsOf, type Query, type Trace, type TracedAnswer } from '../../../core/trace.js';
import type { StepContext } from '../../../engine/step/index.js';
import { trace } from '../../../sandbox/trace/index.js';
import type { Prompt } from '../prompt/index.js';
import { givenTo, type Input } from './given.js';
import { namesReachedBy } from './lineage.js';
import { queriesBehind, queryOf } from './queries.js';

/** Traces one iteration's answers against what the model was given. */
export class Tracer {
  /** The last trace, kept because the same answer is checked and then repaired or recorded. */
  #latest: TracedAnswer | undefined;
  #given: Input[] = [];

  /** `results` gives what an agent's tools have returned so far. */
  constructor(
    private readonly step: ModelStep,
    private readonly context: StepContext,
    private readonly prompt: Prompt,
    private readonly results = (): Input[] => [],
  ) {}

  /** An error in tracing leaves the figures untraced, and never loses the paid-for answer. */
  async trace(answer: Json): Promise<TracedAnswer> {
    if (this.#latest && JSON.stringify(this.#latest.answer) === JSON.stringify(answer))
      return this.#latest;
    const { run } = this.context;
    const signal = AbortSignal.any([run.abandoned, run.overtime, run.cancelled]);
    try {
      const given = await givenTo(this.step, this.context, this.prompt);
      this.#given = [...given, ...this.results()];
      const figures = await trace({ answer, given: this.#given }, signal);
      this.#latest = { answer, figures };
    } catch (error) {
      run.abandoned.throwIfAborted();
      if (error instanceof StateUnavailable) throw error;
      const figures = await trace({ answer, given: [] }, signal).catch(() => []);
      this.#latest = { answer, figures, failed: true };
    }
    return this.#latest;
  }

  /** Records the answer's trace. After a kill, the logged answer is traced again. */
  async record(answer: Json): Promise<TracedAnswer | undefined> {
    if (!this.step.traced) return undefined;
    const { engine, run, key } = this.context;
    const earlier = run.journal.state.traces.get(key);
    if (earlier) return run.journal.read<Trace>(earlier.trace);
    const made = await this.trace(answer);
    const whole: Trace = {
      ...made,
      queries: await this.#queriesBehind(made),
      reaches: namesReachedBy(run.skill, this.step),
    };
    // The sources include the skill's own text, which has not been redacted yet.
    const trace = run.journal.keep(engine.secrets.redact(whole));
    run.journal.note({ type: 'answer.traced', key, step: this.step.id, trace, ...countsOf(made) });
    return made;
  }

  async #queriesBehind({ figures }: TracedAnswer): Promise<Trace['queries']> {
    const context = this.context;
    const cited = new Set(figures.flatMap(({ cells }) => cells.map(({ source }) => source)));
    const found: Trace['queries'] = [];
    for (const { name, steps = [], call } of this.#given.filter(({ name }) => cited.has(name))) {
      const made = call && context.run.journal.state.calls.get(call);
      const queries: Query[] = made
        ? [await queryOf(context, made)]
        : await queriesBehind(context, steps);
      found.push(...queries.map((query) => ({ source: name, query })));
    }
    return found;
  }
}
