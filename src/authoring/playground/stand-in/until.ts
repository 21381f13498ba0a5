import { SkillrailError } from '../../../core/errors.js';
import { latestRefusals, type StandInState } from './state.js';

/** The polling interval, for conditions on things outside the stand-in. */
const RECHECK_MS = 50;

export type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

export async function until<T>(
  state: StandInState,
  condition: () => T,
  timeoutMs: number,
): Promise<Truthy<T>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = condition();
    if (value) return value as Truthy<T>;
    if (performance.now() > deadline) {
      const refusals = latestRefusals(state).map((refusal) => `\nSlack refused ${refusal}`);
      throw new SkillrailError(
        'timeout',
        `Still waiting after ${timeoutMs} ms for ${String(condition)}${refusals.join('')}`,
      );
    }
    await nextChange(state);
  }
}

function nextChange({ workspace }: StandInState): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, RECHECK_MS);
    const stopListening = workspace.onChange(wake);
    function wake(): void {
      clearTimeout(timer);
      stopListening();
      resolve();
    }
  });
}
