import type { RunState } from './index.js';

/** The ids of the private conversations whose messages a run holds. */
export function privateSourcesOf({ requested, calls }: RunState): string[] {
  const sources = new Set(requested.privateSources);
  for (const { started, finished } of calls.values()) {
    if (finished?.source?.isPrivate) sources.add(finished.source.channel);
    // Formats 1 and 2 do not say which conversation a thread was in, so it may have been private.
    if (finished && !finished.source && started.tool === 'slack_read_thread') sources.add('');
  }
  return [...sources];
}
