import type { Json } from '../../core/json.js';
import { OverMemory } from '../child.js';
import { childEntry, ChildPool } from '../child-pool.js';
import { outOfMemory, type CodeJob } from '../code-job.js';

/** Runs code steps, with no files, network or environment. */
export class CodeSandbox {
  // Each job gets a new interpreter, so a child carries nothing from one job to the next.
  readonly #pool = new ChildPool<CodeJob, Json>(childEntry('code/child'), { shared: true });

  /** The signal is the only time limit. */
  async run(job: CodeJob, signal: AbortSignal, priority = 0): Promise<Json> {
    try {
      return await this.#pool.request(job, signal, priority);
    } catch (error) {
      throw error instanceof OverMemory ? outOfMemory(job) : error;
    }
  }

  close(): void {
    this.#pool.close();
  }
}
