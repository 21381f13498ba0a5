import type { Json } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';
import { assertResultFits } from '../../core/limits.js';
import type { CodeJob } from '../code-job.js';
import { CodeNumbers } from '../code-numbers.js';
import { withKeyOrderOf } from '../javascript/key-order.js';
import { serve } from '../serve.js';

/** Memory for loading an interpreter, and for copies of the variables and the result. */
const OVERHEAD_BYTES = 256 * 1024 * 1024;

serve<CodeJob, Json>(
  async (job) => {
    const numbers = new CodeNumbers(job.variables);
    const given = { ...job, variables: numbers.variables };
    const text =
      job.language === 'python'
        ? (await import('../python/run.js')).runPython(given, numbers.hasOnlyDigits)
        : await (await import('../javascript/run.js')).runJavaScript(given);
    // Checked in the child, so that the bot never holds an oversized result.
    assertResultFits(Buffer.byteLength(text), { result_bytes: job.resultBytes });
    const result = numbers.restore(parseJson(text));
    return job.language === 'python' ? result : withKeyOrderOf(job.variables, result);
  },
  // Doubled, since Monty (the Python interpreter) counts results of join or json.dumps only once
  // built.
  (job) => 2 * job.memoryBytes + OVERHEAD_BYTES,
);
