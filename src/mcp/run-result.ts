import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { droppedNote } from '../core/retention.js';
import { hasEnded } from '../core/run.js';
import { listOf } from '../core/wording.js';
import { withFailedItems } from '../service/items.js';
import { labelWords, openRequestOf, toDocument } from '../service/run-document.js';
import type { RunView } from '../service/run-view.js';
import { GET_RUN } from './tool-list.js';

/** The API's document with the reply in place of `outputs`, whose raw rows would fill a context. */
export function toResult(run: RunView): CallToolResult {
  const { outputs: _, ...document } = toDocument(run, null);
  const hasReply = run.status === 'completed' && !run.droppedAt;
  const result = {
    note: noteOn(run),
    ...document,
    reply: hasReply ? Object.fromEntries(run.reply.map(({ name, value }) => [name, value])) : null,
  };
  return {
    content: [{ type: 'text', text: JSON.stringify(result) }],
    structuredContent: result,
    isError: hasEnded(run.status) && run.status !== 'completed',
  };
}

/** What the agent must know before it uses the rest. */
function noteOn(run: RunView): string | null {
  const request = openRequestOf(run);
  const labels = run.labels.map((label) => labelWords[label]);
  const sentences = [
    labels.length > 0 && `This holds ${listOf(labels)}: say so wherever you use it.`,
    withFailedItems(run) && `It completed${withFailedItems(run)}: say so, and see its steps.`,
    run.droppedAt && droppedNote(run.droppedAt),
    request &&
      `A person must answer request #${request.id}, in Slack or on the command line. You cannot.`,
    !hasEnded(run.status) &&
      `The run has not ended. Do not start it again: call ${GET_RUN} with its run_id later.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
