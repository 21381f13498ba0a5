import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { droppedNote } from '../core/retention.js';
import { hasEnded } from '../core/run.js';
import { listOf } from '../core/wording.js';
import { withFailedItems } from '../service/items.js';
import {
  byName,
  labelsInWords,
  openRequestOf,
  toDocument,
  type RunDocument,
} from '../service/run-document.js';
import type { RunView } from '../service/run-view.js';
import { GET_RUN } from './tool-list.js';

const NOT_ENDED = `The run has not ended. Do not start it again: call ${GET_RUN} with its run_id later.`;

/** The API's document, with the reply instead of `outputs` and `sources`, to save the agent's context. */
export function toResult(run: RunView): CallToolResult {
  // `untraced_figures` is dropped too: a lone figure could be part of a masked value.
  const { outputs: _o, sources: _s, untraced_figures: _u, ...document } = toDocument(run, null);
  const hasReply = run.status === 'completed' && !run.droppedAt;
  const result = {
    note: noteOn(run),
    ...document,
    reply: hasReply ? byName(run.reply) : null,
    // `ClientMasking` makes the marks visible.
    ...(run.markedReply && { marked_reply: byName(run.markedReply) }),
  };
  return resultOf(result);
}

/** For a request that waits for Slack to say who may run it, or that was refused after that wait. */
export function toHeldResult(held: RunDocument): CallToolResult {
  const { outputs: _, ...document } = held;
  return resultOf({ note: hasEnded(document.status) ? null : NOT_ENDED, ...document, reply: null });
}

function resultOf(result: Pick<RunDocument, 'status'> & Record<string, unknown>): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(result) }],
    structuredContent: result,
    isError: hasEnded(result.status) && result.status !== 'completed',
  };
}

/** Caveats that the agent should read before the result. */
function noteOn(run: RunView): string | null {
  const request = openRequestOf(run);
  const labels = labelsInWords(run);
  const sentences = [
    labels.length > 0 && `This holds ${listOf(labels)}: say so wherever you use it.`,
    withFailedItems(run) && `It completed${withFailedItems(run)}: say so, and see its steps.`,
    run.droppedAt && droppedNote(run.droppedAt),
    request &&
      `A person must answer request #${request.id}, in Slack or on the command line. You cannot.`,
    !hasEnded(run.status) && NOT_ENDED,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
