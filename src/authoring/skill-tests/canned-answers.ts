import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import type { InterceptedCall, Interceptor } from '../../gateway/operation.js';
import { answerKey, runsForReal, turnThatAsked, type Answers } from './answers.js';
import { differences } from './compare.js';
import type { ExampleAnswer } from './example-answers.js';

/** Gives each canned answer once, and records every call. No call reaches a service. */
export class CannedAnswers {
  /** Every attempt at a tool, script or model. */
  readonly calls: InterceptedCall[] = [];
  /** The calls that had no answer. They fail the case even if `on_error` or `fallback` absorbs them. */
  readonly unanswered: string[] = [];
  /** The steps that had an example in place of an answer. */
  readonly givenExamples = new Set<string>();
  readonly #answers: Answers;
  readonly #example: ExampleAnswer | undefined;

  constructor(answers: Answers, example?: ExampleAnswer) {
    this.#answers = answers;
    this.#example = example;
  }

  readonly intercept: Interceptor = async (call) => {
    const position = this.#callsBy(answerKey(call));
    if (call.kind !== 'code') this.calls.push(call);
    if (runsForReal(call.tool)) return undefined;
    const answer = this.#answers.get(answerKey(call))?.[position];
    if (answer && differences('', answer.onlyFor ?? {}, call.arguments).length === 0)
      return { answer: answer(call.arguments, this.#isFinal(call, position)), origin: 'sample' };
    if (this.#example) {
      this.givenExamples.add(call.step);
      return { answer: this.#example(call), origin: 'sample' };
    }

    const which = position > 0 ? ` for call ${position + 1}` : '';
    const problem = `The step "${call.step}" called ${call.tool}, and "answers" has nothing${which || ' for it'}.`;
    this.unanswered.push(`${problem}\narguments: ${JSON.stringify(call.arguments)}`);
    // A denial stops the run here, with no retry.
    throw new SkillrailError('denied', problem);
  };

  unused(): string[] {
    if (this.#example) return [];
    return [...this.#answers].flatMap(([step, { length }]) => {
      const made = this.#callsBy(step);
      if (made >= length) return [];
      return `The step "${step}" has ${count(length, 'answer')}, and made ${count(made, 'call')}.`;
    });
  }

  /** Whether no retry has an answer. In a loop or an agent, the next answer is for the next call. */
  #isFinal(call: InterceptedCall, position: number): boolean {
    const isOneOfMany = call.key.includes('[') || !!turnThatAsked(call.key);
    return isOneOfMany || !this.#answers.get(answerKey(call))?.[position + 1];
  }

  #callsBy(key: string): number {
    return this.calls.filter((call) => answerKey(call) === key).length;
  }
}
