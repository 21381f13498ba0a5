import type { RunEvent, SystemEvent } from '../../../core/events.js';
import { sha256, type Hash } from '../../../core/hash.js';
import type { Snapshot } from '../../../store/log/snapshot.js';
import { nameOf } from './stream-check.js';
import type { Report } from './verification.js';

export async function checkContentIsUnchanged(snapshot: Snapshot, report: Report): Promise<void> {
  for await (const { hash, stream, content } of snapshot.blobs()) {
    if (sha256(content) !== hash)
      report('content', stream, `${describe(hash, stream)} was changed.`);
  }
}

export async function checkContentIsPresent(
  snapshot: Snapshot,
  stream: string,
  hashes: (Hash | undefined)[],
  report: Report,
): Promise<void> {
  for (const hash of new Set(hashes)) {
    if (hash && !(await snapshot.hasBlob(hash)))
      report('content', stream, `${describe(hash, stream)} is missing.`);
  }
}

export function contentOf(event: RunEvent | SystemEvent): (Hash | undefined)[] {
  if ('checks' in event) return [event.arguments, event.shown];
  switch (event.type) {
    case 'run.requested':
      return [event.inputs, event.trigger, event.skill.hash];
    case 'run.concluded':
      return [event.message];
    case 'run.ended':
      return [event.reply, event.marked, event.offers];
    case 'step.finished':
    case 'step.revised':
      return [event.outputs, event.value, event.marked];
    case 'call.finished':
      return [event.result, ...(event.artifacts ?? []).map(({ artifact }) => artifact)];
    case 'call.failed':
      return [event.draft];
    case 'answer.traced':
      return [event.trace];
    case 'request.opened':
      return [event.request, ...event.request.cleanup].flatMap((judged) => [
        judged.arguments,
        judged.shown,
      ]);
    case 'settings.changed':
      return [event.content];
    default:
      return [];
  }
}

function describe(hash: Hash, stream: string): string {
  return `Stored content ${hash.slice(0, 12)} of ${nameOf(stream)}`;
}
