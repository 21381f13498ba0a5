import type { AgentStep } from '../../catalog/compile/index.js';
import type { RunError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Round, ToolReply } from '../../core/model.js';
import type { TracedAnswer } from '../../core/trace.js';
import { count } from '../../core/wording.js';
import type { StepContext } from '../../engine/step/index.js';
import type { Outcome, Stopped, TurnCall, Waiting } from '../../gateway/call.js';
import type { TurnResult } from '../../gateway/operations/turn.js';
import { orUnanswered, type Unanswered } from '../model/fallback.js';
import type { Prompt } from '../model/prompt/index.js';
import type { Input } from '../model/trace/given.js';
import { Tracer } from '../model/trace/tracer.js';
import { checkOf } from '../model/verify/index.js';
import { rejectionOf, repairRequest } from '../model/verify/repair.js';
import { callWithinBudget, endsRun, failureOf } from './calls.js';
import { replyTo, requestedCall, resultShown } from './tools.js';

export interface Summary {
  kind: 'summary';
  value: Json;
  /** The limit that the agent reached, as a sentence. */
  cutShort?: string;
  repaired?: boolean;
  trace?: TracedAnswer;
}

type Ending = Summary | Unanswered | Waiting | Stopped;

/**
 * An agent's loop. It stores no state: after a restart or a wait it runs again from the start,
 * and takes the same path because the log answers every finished call.
 */
export class AgentLoop {
  readonly #rounds: Round[] = [];
  /** The tool results of each round, as the model saw them. */
  readonly #results: Input[][] = [];
  readonly #tracer: Tracer;

  constructor(
    private readonly step: AgentStep,
    private readonly context: StepContext,
    private readonly task: Prompt,
  ) {
    this.#tracer = new Tracer(step, context, task, () => this.#results.flat());
  }

  async run(): Promise<Ending> {
    const ending = await this.#takeTurns();
    if (ending.kind !== 'summary') return ending;
    return { ...ending, trace: await this.#tracer.record(ending.value) };
  }

  async #takeTurns(): Promise<Ending> {
    const { maxTurns } = this.step.agent;
    for (let turn = 1; turn < maxTurns; turn++) {
      const key = `${this.context.key}/turn${turn}`;
      const outcome = await this.#ask(key);
      const limit = limitIn(outcome);
      if (limit) return this.#conclude(limit);
      if (outcome.kind !== 'done') return this.#summaryOf(key, outcome);
      const result = outcome.value as TurnResult;
      if ('summary' in result) return this.#summaryOf(key, outcome);

      const ending = await this.#useTools(key, result);
      if (ending) return ending;
    }
    return this.#conclude(`The agent is at the end of its ${count(maxTurns, 'turn')}.`);
  }

  /** Undefined when the agent may take another turn. */
  async #useTools(
    turnKey: string,
    { said, requests }: Exclude<TurnResult, { summary: Json }>,
  ): Promise<Ending | undefined> {
    const context = this.context;
    const replies: ToolReply[] = [];
    const results: Input[] = [];
    let limit: string | undefined;
    for (const [index, request] of requests.entries()) {
      const key = `${turnKey}/tool${index}`;
      const call = await requestedCall(this.step, request, context);
      const outcome =
        failureOf(context, key) ?? (await callWithinBudget(context, key, call, this.step));
      if (outcome.kind === 'waiting') return outcome;
      if (outcome.kind === 'stopped' && endsRun(context, key, outcome.error)) return outcome;
      limit ??= limitIn(outcome);
      replies.push(replyTo(request, outcome, context.engine));
      // Only results are sources for figures: an error may quote the model's own arguments.
      if (outcome.kind === 'done') {
        const value = resultShown(outcome, context.engine);
        const name = `${call.tool} result ${this.#results.flat().length + results.length + 1}`;
        results.push({ name, step: this.step.id, value, call: key });
      }
    }
    this.#rounds.push({ ...said, replies });
    this.#results.push(results);
    return limit === undefined ? undefined : this.#conclude(limit);
  }

  async #conclude(limit: string): Promise<Ending> {
    const key = `${this.context.key}/conclusion`;
    const shorter = `${key}/shorter`;
    if (!this.context.run.journal.state.calls.has(shorter)) {
      const outcome = await this.#ask(key, 'at_limit');
      if (!limitIn(outcome) || this.#rounds.length === 0)
        return cutShort(await this.#summaryOf(key, outcome), limit);
    }
    // The reserved budget covers the conversation without its last round, so drop that.
    this.#rounds.pop();
    this.#results.pop();
    const ending = await this.#summaryOf(shorter, await this.#ask(shorter, 'at_limit'));
    return cutShort(ending, `${limit} Its last results did not fit, and were not read.`);
  }

  /** A summary that failed a check gets one repair, as any model's answer does. */
  async #summaryOf(key: string, outcome: Outcome | Unanswered): Promise<Ending> {
    const rejection = await rejectionOf(this.context, key);
    if (outcome.kind !== 'unanswered' || !rejection) return toEnding(outcome);

    const request = await repairRequest(this.step, this.#tracer, rejection);
    const repair = `You can call no more tools.\n\n${request}`;
    const ending = toEnding(await this.#ask(`${this.context.key}/repair`, { repair }));
    if (ending.kind === 'summary') return { ...ending, repaired: true };
    const reason = "the agent's summary failed its checks, and could not be repaired";
    return ending.kind === 'unanswered' ? { ...outcome, reason } : ending;
  }

  async #ask(key: string, last?: TurnCall['last']): Promise<Outcome | Unanswered> {
    const [step, context, rounds] = [this.step, this.context, [...this.#rounds]];
    const earlier = failureOf(context, key);
    if (earlier && limitIn(earlier) && !last) return earlier;

    const { system = '', prompt } = this.task;
    const check = checkOf(step, this.#tracer);
    const turn: TurnCall = { kind: 'turn', step, system, prompt, rounds, last, check };
    return orUnanswered((fallback) => callWithinBudget(context, key, { ...turn, fallback }, step));
  }
}

function toEnding(outcome: Outcome | Unanswered): Ending {
  if (outcome.kind !== 'done') return outcome;
  return { kind: 'summary', value: (outcome.value as { summary: Json }).summary };
}

function cutShort(ending: Ending, limit: string): Ending {
  return ending.kind === 'summary' ? { ...ending, cutShort: limit } : ending;
}

function limitIn(outcome: { kind: string; error?: RunError }): string | undefined {
  return outcome.error?.code === 'limit_exceeded' ? outcome.error.message : undefined;
}
