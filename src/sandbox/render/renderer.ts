import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { deadline } from '../../core/deadline.js';
import { formatDuration } from '../../core/duration.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import type { Clock } from '../../core/ports.js';
import type { SqlText } from '../../core/sql.js';
import { count } from '../../core/wording.js';
import {
  OutOfWork,
  TooLarge,
  type BoundCode,
  type Cuts,
  type Expression,
  type Scope,
  type Shown,
  type Template,
  type ValueTemplate,
} from '../../language/index.js';
import { OverMemory } from '../child.js';
import { childEntry, ChildPool } from '../child-pool.js';
import type { RenderReply, RenderRequest } from './child.js';
import { scopeFor } from './scope.js';
import { allowanceFor, perform, type Task } from './task.js';

/** The work allowed on the event loop without yielding: some tens of milliseconds. */
const INLINE_WORK = 2_000_000;

// Shared by every app in the process, as the event loop is. An idle child keeps no
// process alive.
const children = new ChildPool<RenderRequest, RenderReply>(childEntry('render/child'));
let workSinceYield = 0;
let yielding: Promise<void> | undefined;

interface RenderLimits {
  clock: Clock;
  limits: Limits;
  /** The setting that limits each result. */
  size: 'result_bytes' | 'input_bytes';
  /** The time limit of each evaluation. */
  time: { ms: number; fix: string } | undefined;
  signals: AbortSignal[];
}

/**
 * Evaluates a skill's templates and expressions. Each is first tried in this process, with a small
 * allowance of work. If that runs out, it is redone in a child process, which can be killed.
 */
export class Renderer {
  readonly #limits: RenderLimits;

  constructor(limits: RenderLimits) {
    this.#limits = limits;
  }

  holds(expression: Expression, scope: Scope): Promise<boolean> {
    return this.#evaluate({ kind: 'holds', expression }, scope);
  }

  /** The expression's value, as a template prints it. */
  printed(expression: Expression, scope: Scope): Promise<string> {
    return this.#evaluate({ kind: 'printed', expression }, scope);
  }

  text(template: Template, scope: Scope): Promise<string> {
    return this.#evaluate({ kind: 'text', template }, scope);
  }

  texts(templates: Record<string, Template>, scope: Scope): Promise<Record<string, string>> {
    return this.#evaluate({ kind: 'texts', templates }, scope);
  }

  textApart(template: Template, scope: Scope): Promise<{ parts: string[]; values: string[] }> {
    return this.#evaluate({ kind: 'textApart', template }, scope);
  }

  /** The values that these expressions and templates print, as rows and columns. */
  shown(phrases: (Expression | Template)[], cuts: Cuts, scope: Scope): Promise<Shown[]> {
    return this.#evaluate({ kind: 'shown', phrases, cuts }, scope);
  }

  /** A template that is only one `{{ }}` keeps its value's type. */
  value(template: Template, scope: Scope): Promise<Json> {
    return this.tree({ kind: 'template', template }, scope);
  }

  tree(tree: ValueTemplate, scope: Scope): Promise<Json> {
    return this.#evaluate({ kind: 'tree', tree }, scope);
  }

  fields(fields: Record<string, ValueTemplate>, scope: Scope): Promise<JsonObject> {
    const tree = { kind: 'object', fields: Object.entries(fields) } as const;
    return this.#evaluate({ kind: 'tree', tree }, scope);
  }

  /** `shown` has the values written in. It is for reading, never for executing. */
  sql(template: Template, scope: Scope): Promise<SqlText & { shown: string }> {
    return this.#evaluate({ kind: 'sql', template }, scope);
  }

  code(template: Template, scope: Scope, language: 'python' | 'javascript'): Promise<BoundCode> {
    return this.#evaluate({ kind: 'code', template, language }, scope);
  }

  async #evaluate<Result>(task: Task, scope: Scope): Promise<Result> {
    // Yields between light evaluations, which together would block the event loop like a heavy one.
    while (workSinceYield > INLINE_WORK) await nextTurn();
    const allowance = allowanceFor(INLINE_WORK, this.#resultBytes);
    try {
      return perform(task, scope, allowance) as Result;
    } catch (error) {
      if (!(error instanceof OutOfWork)) throw this.#explained(error);
    } finally {
      workSinceYield += Math.min(INLINE_WORK, INLINE_WORK - allowance.work);
    }
    return (await this.#inChild(task, scope)) as Result;
  }

  async #inChild(task: Task, scope: Scope): Promise<unknown> {
    const { clock, time, signals } = this.#limits;
    const timer = time && deadline(clock, time.ms, () => outOfTime(time));
    const signal = AbortSignal.any(timer ? [...signals, timer.signal] : signals);
    try {
      const request = { task, scope: scopeFor(task, scope), resultBytes: this.#resultBytes };
      const reply = await children.request(request, signal);
      if ('tooLarge' in reply) throw new TooLarge();
      return reply.result;
    } catch (error) {
      signal.throwIfAborted();
      throw this.#explained(error);
    } finally {
      timer?.clear();
    }
  }

  get #resultBytes(): number {
    return this.#limits.limits[this.#limits.size];
  }

  #explained(error: unknown): SkillrailError {
    if (error instanceof SkillrailError) return error;
    const fix = raiseLimit(this.#limits.size);
    const limit = `the limit of ${count(this.#resultBytes, 'byte')}`;
    if (error instanceof TooLarge)
      return new SkillrailError('failed', `What the template makes is over ${limit}.`, { fix });
    if (error instanceof OverMemory)
      return new SkillrailError('failed', `The template needs more memory than ${limit} allows.`, {
        fix,
      });
    return new SkillrailError('failed', `The template failed: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}

function nextTurn(): Promise<void> {
  return (yielding ??= yieldToOthers().then(() => {
    [workSinceYield, yielding] = [0, undefined];
  }));
}

function outOfTime({ ms, fix }: { ms: number; fix: string }): SkillrailError {
  const message = `The template was stopped at its time limit of ${formatDuration(ms)}.`;
  return new SkillrailError('timeout', message, { fix, uncertain: false });
}
