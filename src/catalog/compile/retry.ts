import type { Static } from 'typebox';
import { readDuration } from '../yaml/duration.js';
import type { RetrySchema } from '../schemas/step.js';
import type { Step } from '../skill.js';
import type { YamlNode } from '../yaml/node.js';

export function compileRetry(
  node: YamlNode<Static<typeof RetrySchema>>,
): Pick<Step, 'retry' | 'retryWithinMs'> {
  const [attempts, delay, within] = [node.get('attempts'), node.get('delay'), node.get('within')];
  if (within) {
    (attempts ?? delay)?.errorAtKey(
      '"retry" takes "within", or else "attempts" and "delay". Remove one.',
    );
    return { retryWithinMs: readDuration(within) };
  }
  if (!attempts && !node.lost('attempts') && !node.lost('within'))
    node.error('"retry" needs "attempts" or "within".');
  const delayMs = readDuration(delay, { allowZero: true }) ?? 1000;
  return { retry: { attempts: attempts?.value ?? 1, delayMs } };
}
