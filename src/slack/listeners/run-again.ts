import { isDeepStrictEqual } from 'node:util';
import { droppedNote } from '../../core/retention.js';
import { hasPrivateInputs } from '../views/privacy.js';
import type { ButtonHandler } from './interaction.js';

const DOUBLE_CLICK_MS = 5000;

export const runAgain: ButtonHandler = async ({ service, pending, clock }, click, runId) => {
  const { actor, channel, triggerId } = click;
  const run = await service.runs.view(runId);
  const { inputs, dryRun } = run;
  // A click in a DM starts the run there: the person may have left the original channel.
  const conversation = run.conversation?.channel === channel ? run.conversation : { channel };
  const skill = run.skill.name;
  if (run.droppedAt)
    return `This run is too old to run again. ${droppedNote(run.droppedAt)} Start a new one with /skillrail run ${skill}.`;
  if (hasPrivateInputs(run) && actor.id !== run.requester.id)
    return `This run's inputs are private to its requester. Start your own with /skillrail run ${skill}.`;

  const [latest] = await service.runs.list({ skill, requester: actor.id, limit: 1 });
  const isRepeat =
    latest &&
    latest.id !== runId &&
    latest.requestedAt > pending.receivedAt(triggerId) - DOUBLE_CLICK_MS &&
    latest.requestedAt < clock.now() + DOUBLE_CLICK_MS &&
    isDeepStrictEqual(latest.inputs, inputs);
  if (isRepeat) return `/${skill} was started again just now. For one more, wait a few seconds.`;

  // Clicks that overlap all find the same latest run, and so share a key.
  const dedupeKey = `slack:again:${runId}:${actor.id}:${latest?.id ?? 'first'}`;
  await service.runs.start({ skill, inputs, dryRun, actor, dedupeKey, conversation });
  return `Started /${skill} again, in a thread of its own.`;
};
