import type { ModelStep } from '../../../catalog/compile/index.js';
import type { RunError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { StepContext } from '../../../engine/step/index.js';
import { toText } from '../../../language/index.js';
import type { Tracer } from '../trace/tracer.js';

/** Enough for about twenty figures, and small next to the prompt that a repair is priced with. */
const MOST_FINDING_CHARACTERS = 3000;

/** An answer that failed a check. */
export interface Rejection {
  draft: Json;
  error: RunError;
}

/** The rejected answer, read from the log so that a restart asks for the same repair. */
export async function rejectionOf(
  { run }: StepContext,
  key: string,
): Promise<Rejection | undefined> {
  const failed = run.journal.state.calls.get(key)?.failed;
  return failed?.draft
    ? { draft: await run.journal.read(failed.draft), error: failed.error }
    : undefined;
}

/** The text that follows the prompt in a repair. Only the model is told the correct figures. */
export async function repairRequest(
  { verify }: ModelStep,
  tracer: Tracer,
  { draft, error }: Rejection,
): Promise<string> {
  const trace = verify?.numbers ? await tracer.trace(draft) : undefined;
  const problems = trace?.failed ? [] : trace?.figures.flatMap(({ problem }) => problem ?? []);
  let room = MOST_FINDING_CHARACTERS;
  // Findings are kept whole, since masking would miss half a value.
  const findings = [...new Set(problems)].filter((problem) => (room -= problem.length) >= 0);
  return [
    `<refused_answer>\n${toText(draft)}\n</refused_answer>`,
    [error.message, ...findings.map((finding) => `- ${finding}`)].join('\n'),
    'Write the whole answer again with that put right, and say nothing of the correction.',
  ].join('\n\n');
}
