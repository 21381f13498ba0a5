import type { ModelStep } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import { listOf } from '../../core/wording.js';
import type { ModelCall } from '../../gateway/call.js';
import { checksPassed, problemsWith } from './index.js';

/** `shown` leaves out a draft that a repair quotes, which vouches for nothing. */
export function checkOf({ verify, outputSchema }: ModelStep, shown: string[]): ModelCall['check'] {
  const given = [...shown, ...(outputSchema ? [JSON.stringify(outputSchema)] : [])];
  return verify && ((answer) => problemsWith(answer, given.join('\n'), verify));
}

export function checkedFact({ verify, outputSchema }: ModelStep, answer: Json): string | undefined {
  const passed = [
    ...(outputSchema ? ['format'] : []),
    ...(verify ? checksPassed(answer, verify) : []),
  ];
  return passed.length > 0 ? `checked ${listOf(passed)}` : undefined;
}
