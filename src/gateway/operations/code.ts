import type { TriggerContext } from '../../core/alert.js';
import type { Limits } from '../../core/limits.js';
import { queuePosition } from '../../core/priority.js';
import type { CodeSandbox } from '../../sandbox/code/index.js';
import type { CodeCall, RunScope } from '../call.js';
import type { Operation } from '../operation.js';

export interface CodeDependencies {
  sandbox: CodeSandbox;
  limits: Limits;
}

export function codeOperation(
  { sandbox, limits }: CodeDependencies,
  run: RunScope,
  { language, code, variables }: CodeCall,
): Operation {
  const { requested } = run.journal.state;
  const { now, trigger } = requested;
  // Code inherits its run's priority, since a critical alert's page may be waiting on it.
  const priority = async (): Promise<number> =>
    queuePosition(requested, trigger ? await run.journal.read<TriggerContext>(trigger) : undefined)
      .priority;
  const job = {
    language,
    code,
    variables,
    now,
    memoryBytes: limits.code_memory_bytes,
    resultBytes: limits.result_bytes,
  };
  return {
    name: 'execute_code',
    effect: 'read',
    arguments: { language, code, variables },
    counted: false,
    timeLimit: 'code_timeout',
    execute: async (signal, answer) => ({
      value: await answer(async () => sandbox.run(job, signal, await priority())),
    }),
  };
}
