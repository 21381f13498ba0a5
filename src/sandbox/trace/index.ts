import type { Figure } from '../../core/figure.js';
import { sizeUpTo } from '../../language/index.js';
import { childEntry, ChildPool } from '../child-pool.js';
import { perform, type TraceTask } from './task.js';

/** The most data to trace on the event loop: some tens of milliseconds of work. */
const INLINE_BYTES = 50_000;

const children = new ChildPool<TraceTask, Figure[]>(childEntry('trace/child'));

/**
 * Traces an answer in this process or, if the data is large, in a child process that can be killed.
 */
export async function trace(task: TraceTask, signal: AbortSignal): Promise<Figure[]> {
  const size = sizeUpTo([task.answer, ...task.given.map(({ value }) => value)], INLINE_BYTES);
  return size > INLINE_BYTES ? children.request(task, signal) : perform(task);
}
