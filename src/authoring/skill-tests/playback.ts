import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import type { InterceptedCall, Interceptor } from '../../gateway/operation.js';
import { answerKey, runsForReal, turnThatAsked, type Answers } from './answers.js';
import { differences } from './compare.js';
import type { Improviser } from './improvise.js';

/** Gives each canned answer once, and notes every call. Nothing gets past it to a service. */
export class Playback {
  /** Every attempt at a tool, script or model. */
  readonly calls: InterceptedCall[] = [];
  /** Kept here, where no `on_error` or `fallback` can make up for them. */
  readonly unanswered: string[] = [];
  /** The steps that had an example in place of an answer. */
  readonly improvised = new Set<string>();
  readonly #answers: Answers;
  readonly #improvise: Improviser | undefined;

  constructor(answers: Answers, improvise?: Improviser) {
    this.#answers = answers;
    this.#improvise = improvise;
  }

  readonly intercept: Interceptor = async (call) => {
    const position = this.#callsBy(answerKey(call));
    if (call.kind !== 'code') this.calls.push(call);
    if (runsForReal(call.tool)) return undefined;
    const answer = this.#answers.get(answerKey(call))?.[position];
    if (answer && differences('', answer.onlyFor ?? {}, call.arguments).length === 0)
      return { answer: answer(call.arguments, this.#isLastWord(call, position)), origin: 'sample' };
    if (this.#improvise) {
      this.improvised.add(call.step);
      return { answer: this.#improvise(call), origin: 'sample' };
    }

    const which = position > 0 ? ` for call ${position + 1}` : '';
    const problem = `The step "${call.step}" called ${call.tool}, and "answers" has nothing${which || ' for it'}.`;
    this.unanswered.push(`${problem}\narguments: ${JSON.stringify(call.arguments)}`);
    // A verdict, so that the run stops here and is not retried.
    throw new SkillrailError('denied', problem);
  };

  unused(): string[] {
    if (this.#improvise) return [];
    return [...this.#answers].flatMap(([step, { length }]) => {
      const made = this.#callsBy(step);
      if (made >= length) return [];
      return `The step "${step}" has ${count(length, 'answer')}, and made ${count(made, 'call')}.`;
    });
  }

  /** In a loop, and for an agent's tool, the next answer is for the next call. */
  #isLastWord(call: InterceptedCall, position: number): boolean {
    const isOneOfMany = call.key.includes('[') || !!turnThatAsked(call.key);
    return isOneOfMany || !this.#answers.get(answerKey(call))?.[position + 1];
  }

  #callsBy(key: string): number {
    return this.calls.filter((call) => answerKey(call) === key).length;
  }
}
