import type { RunError } from '../../core/errors.js';
import { toText } from '../../language/index.js';
import { callKey, type StepContext } from '../step-context.js';

/** An answer that came, and failed a check. */
export interface Rejection {
  draft: string;
  error: RunError;
}

/** Read from the log, so that a restart asks for the same repair. */
export async function rejectionIn({ run, key }: StepContext): Promise<Rejection | undefined> {
  const failed = run.journal.state.calls.get(callKey(key))?.failed;
  if (!failed?.draft) return undefined;
  return { draft: toText(await run.journal.read(failed.draft)), error: failed.error };
}

export function repairPrompt(prompt: string, { draft, error }: Rejection): string {
  return [
    prompt,
    `<refused_answer>\n${draft}\n</refused_answer>`,
    error.message,
    'Write the whole answer again with that put right, and say nothing of the correction.',
  ].join('\n\n');
}
