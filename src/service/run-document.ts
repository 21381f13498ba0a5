import { explain, type ErrorCode, type RunError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { MarkKind } from '../core/marks/copy.js';
import { toUsd } from '../core/money.js';
import type { Pause } from '../core/pause.js';
import type { RunId, RunStatus } from '../core/run.js';
import { failedItems } from './items.js';
import type { DelayView, RequestView, RunView, StepView, UnsentWrite } from './run-view.js';
import { shownReply } from './shown.js';
import { allSources, type SourcedFigure } from './sources.js';

/** A run as JSON, for the command line and the API. Its fields are a public contract. */
export interface RunDocument {
  run_id: RunId;
  skill: string;
  requester: string;
  status: RunStatus;
  /** Null if withheld, or dropped by retention. */
  outputs: JsonObject | null;
  message: string | null;
  error: string | null;
  error_code: ErrorCode | null;
  approval_id: string | null;
  total_cost_usd: number;
  total_api_calls: number;
  labels: string[];
  /** Present when a model's answer states figures that were not traced. `outputs` has no marks. */
  untraced_figures?: { step: string; figure: string; verdict: MarkKind }[];
  /** The reply with those figures marked, by output name, to show to people. */
  marked_reply?: JsonObject;
  steps: (Pick<StepView, 'id' | 'status' | 'fact'> & {
    duration_ms?: number;
    items?: ItemsDocument;
  })[];
  /** Present when items of a `for_each` failed, whatever the status. */
  failed_items?: number;
  artifacts: { step: string; name: string; media_type: string; bytes: number }[];
  /** Present when a model's answer states figures. */
  sources?: SourcedFigure[];
  /** Present while a pause blocks the run's next call. */
  paused?: PauseDocument;
  /** Present while a transient failure or a policy delays a call. */
  waiting?: { step: string; reason: string; next_try_at: string }[];
  /** Present while a `finally` write is owed. */
  owed_cleanups?: { step: string; since: string }[];
  dry_run?: true;
  writes?: UnsentWrite[];
  /** The data is omitted because only the requester may see it. */
  withheld?: true;
  /** When retention dropped the inputs, results and files. */
  content_dropped_at?: string;
}

/** The lists hold positions, from 1. */
interface ItemsDocument {
  total: number;
  done: number;
  failed: number[];
  written: number[];
  in_doubt: number[];
}

interface PauseDocument {
  /** Null means all skills. */
  skill: string | null;
  paused_by: string;
  paused_at: string;
  reason: string | null;
}

export const labelWords = { sample: 'sample data', fallback: 'text written without a model' };

export function toDocument(run: RunView, outputs: JsonObject | null): RunDocument {
  const [sources, untraced] = [allSources(run), untracedFigures(run)];
  return {
    run_id: run.id,
    skill: run.skill.name,
    requester: run.requester.id,
    status: run.status,
    outputs: run.droppedAt ? null : outputs,
    message: run.stopMessage ?? null,
    error: run.error ? errorLine(run.error) : null,
    error_code: run.error?.code ?? null,
    approval_id: openRequestOf(run)?.id ?? null,
    total_cost_usd: toUsd(run.spent.cost),
    total_api_calls: run.spent.calls,
    labels: labelsInWords(run),
    ...(untraced.length > 0 && { untraced_figures: untraced }),
    ...(run.markedReply && { marked_reply: byName(shownReply(run)) }),
    steps: run.steps.map(({ id, status, fact, durationMs, items }) => ({
      id,
      status,
      fact,
      duration_ms: durationMs,
      items: items && {
        total: items.total,
        done: items.done.length,
        failed: items.failed,
        written: items.written,
        in_doubt: items.inDoubt,
      },
    })),
    ...(failedItems(run) > 0 && { failed_items: failedItems(run) }),
    artifacts: run.artifacts.map(({ step, name, media_type, bytes }) => ({
      step,
      name,
      media_type,
      bytes,
    })),
    ...(sources.length > 0 && { sources }),
    ...(run.pause && { paused: pauseDocument(run.pause) }),
    ...(run.delays.length > 0 && {
      waiting: run.delays.map(({ step, reason, until }) => ({
        step,
        reason,
        next_try_at: new Date(until).toISOString(),
      })),
    }),
    ...(run.owed.length > 0 && {
      owed_cleanups: run.owed.map(({ step, since }) => ({
        step,
        since: new Date(since).toISOString(),
      })),
    }),
    ...(run.droppedAt && { content_dropped_at: new Date(run.droppedAt).toISOString() }),
    ...(run.dryRun && {
      dry_run: true,
      writes: run.unsentWrites.map((write) => ({ ...write, shown: undefined })),
    }),
  };
}

export function byName(reply: RunView['reply']): JsonObject {
  return Object.fromEntries(reply.map(({ name, value }) => [name, value]));
}

export function labelsInWords(run: RunView): string[] {
  const labels = run.labels.map((label) => labelWords[label]);
  return untracedFigures(run).length > 0 ? [...labels, 'untraced figures'] : labels;
}

export function untracedFigures(run: RunView): NonNullable<RunDocument['untraced_figures']> {
  return allSources(run).flatMap(({ step, figure, verdict }) =>
    verdict === 'traced' ? [] : [{ step, figure, verdict }],
  );
}

/** The run's progress, without anything that could quote its data. */
export function toWithheldDocument(run: RunView): RunDocument {
  const message = 'Only the requester sees the details.';
  const bare: RunView = {
    ...run,
    stopMessage: undefined,
    markedReply: undefined,
    error: run.error && { code: run.error.code, step: run.error.step, message },
    steps: run.steps.map((step) => ({ ...step, fact: undefined })),
    artifacts: [],
    answers: [],
    unsentWrites: [],
  };
  return { ...toDocument(bare, null), withheld: true };
}

export function pauseDocument({ skill, by, at, reason }: Pause): PauseDocument {
  return { skill, paused_by: by.id, paused_at: new Date(at).toISOString(), reason: reason ?? null };
}

export function openRequestOf(run: RunView): RequestView | undefined {
  return run.requests.find(({ status }) => status === 'open');
}

/** The text after "Waiting:". */
export function describeDelay({ reason, until }: DelayView): string {
  return `${reason}; next try at ${new Date(until).toISOString().slice(11, 19)} UTC`;
}

export function errorLine(error: RunError): string {
  return `${error.step ? `Step "${error.step}": ` : ''}${explain(error)}`;
}
