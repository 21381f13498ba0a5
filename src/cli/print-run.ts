import { isArtifact } from '../core/artifact.js';
import type { Json } from '../core/json.js';
import { stringifyJson } from '../core/json-text.js';
import { legendOf } from '../core/marks/show.js';
import { formatUsd } from '../core/money.js';
import { describePausedRun } from '../core/pause.js';
import { statusInWords } from '../core/request.js';
import { droppedNote } from '../core/retention.js';
import { count, listOf } from '../core/wording.js';
import { incompleteLoops, withFailedItems } from '../service/items.js';
import {
  describeDelay,
  errorLine,
  labelWords,
  openRequestOf,
  toDocument,
  type RunDocument,
} from '../service/run-document.js';
import type { RequestView, RunView } from '../service/run-view.js';
import {
  noteOnFile,
  notesOnCalls,
  notesOnRequest,
  shownArguments,
  shownReply,
} from '../service/shown.js';
import { exitCodeFor } from '../terminal/exit-codes.js';
import { print, printJson } from '../terminal/output.js';
import type { ReadSession } from './session.js';

export async function runDocument({ app }: ReadSession, run: RunView): Promise<RunDocument> {
  return toDocument(run, await app.runs.outputs(run.id));
}

/** Prints the run, and sets the exit code from its status. */
export async function reportRun(session: ReadSession, run: RunView): Promise<void> {
  process.exitCode = exitCodeFor(run.status);
  if (session.json) printJson(await runDocument(session, run));
  else printRun(run);
}

export function printRun(run: RunView): void {
  const reply = shownReply(run);
  for (const { name, value } of reply)
    print(`\n${run.reply.length > 1 ? `${name}:\n` : ''}${shown(value, run)}`);
  for (const write of run.unsentWrites) {
    const { step, tool, decision, checks } = write;
    const lines = [stringifyJson(shownArguments(write)), ...notesOnCalls([write])];
    const reasons = checks
      .filter(({ reason }) => reason)
      .map(({ policy, result, reason }) => `\n  ${result} ${policy}: ${reason}`);
    print(
      `\nNot sent (dry run): ${tool} in step ${step}: ${decision}\n  ${lines.join('\n  ')}${reasons.join('')}`,
    );
  }
  if (run.droppedAt) print(`\n${droppedNote(run.droppedAt)}`);
  for (const { error } of incompleteLoops(run)) if (error) print(`\n${errorLine(error)}`);
  if (run.error) print(`\n${errorLine(run.error)}`);
  const legend = legendOf([run.markedReply && reply, run.error, run.artifacts]);
  if (legend) print(`\n${legend}`);
  if (run.pause) print(`\n${describePausedRun(run.pause)}`);
  for (const { step, since } of run.owed)
    print(`\nClean-up owed: ${step}, since ${new Date(since).toISOString()}`);
  const request = openRequestOf(run);
  if (request) print(`\n${describeRequest(run, request)}`);
  for (const delay of run.delays) print(`\nWaiting: ${describeDelay(delay)}.`);
  const until = run.steps.find((step) => step.status === 'waiting')?.until;
  if (until)
    print(
      `\nIt waits until ${new Date(until).toISOString()}. The bot then carries on, or: skillrail runs resume ${run.id}`,
    );

  const spent = `${formatUsd(run.spent.cost)} of ${formatUsd(run.budget.cost)}, ${count(run.spent.calls, 'call')}`;
  const labels =
    run.labels.length > 0
      ? ` It holds ${listOf(run.labels.map((label) => labelWords[label]))}.`
      : '';
  print(
    `\nRun ${run.id}: ${statusInWords(run.status, run.requests)}${withFailedItems(run)} (${spent}).${labels}`,
  );
}

export function describeRequest(run: RunView, request: RequestView): string {
  const { id, kind, tool, summary, requirements, cleanup, cause, review, owed, expiresAt } =
    request;
  const lines = [
    summary,
    review && `Round ${review.round}${review.role ? `, for the role ${review.role}` : ''}`,
    review?.setback && `It could not be revised, so this is the same draft. ${review.setback}`,
    review?.origin && review.origin !== 'live' && `It holds ${labelWords[review.origin]}.`,
    `${tool} ${stringifyJson(shownArguments(request))}`,
    ...cleanup.map((step) => `and finally ${step.tool} ${stringifyJson(shownArguments(step))}`),
    ...notesOnRequest(request),
    ...requirements.map(
      ({ policy, reason, role, quorum }) => `${policy}: ${reason} (${quorum} of role ${role})`,
    ),
    owed &&
      'This clean-up is owed. Only an admin who did not start the run can mark it done or cancel it.',
    cause && (owed && !owed.inDoubt ? cause : `It may or may not have happened. ${cause}`),
    owed?.triedUntil &&
      `The bot keeps trying, where that is safe, until ${new Date(owed.triedUntil).toISOString()}`,
    expiresAt && `Expires ${new Date(expiresAt).toISOString()}`,
    `Answer with: ${answersTo(run, request)}`,
  ];
  return [
    `Request #${id}: /${run.skill.name}, by ${run.requester.id}, needs ${kind}`,
    ...lines.filter(Boolean),
  ].join('\n  ');
}

function answersTo(run: RunView, { id, kind, review, owed }: RequestView): string {
  if (owed)
    return `skillrail runs resume ${run.id} --retry | --mark-done --as <admin>, or skillrail runs cancel ${run.id} --as <admin>`;
  if (kind === 'attention')
    return `skillrail runs resume ${run.id} --retry | --mark-done --as <user>, or skillrail runs cancel ${run.id}`;
  const user = kind === 'approval' || review?.role ? '<user>' : run.requester.id;
  if (!review) return `skillrail approvals approve | reject ${id} --as ${user}`;
  const revise = `, or skillrail approvals revise ${id} --as ${user} --feedback <text>`;
  return `skillrail approvals send | discard ${id} --as ${user}${review.revisionsLeft > 0 ? revise : ''}`;
}

function shown(value: Json, run: RunView): string {
  if (isArtifact(value)) {
    const line = `${value.name} (${count(value.bytes, 'byte')}). To save it: skillrail runs show ${run.id} --save <folder>`;
    return [line, noteOnFile(run, value.artifact)].filter(Boolean).join('\n');
  }
  return typeof value === 'string' ? value.trimEnd() : stringifyJson(value, 2);
}
