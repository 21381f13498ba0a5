import { Type, type Static } from 'typebox';
import { NullableString } from '../shared/schemas.js';
import {
  isActionsApp,
  nameOfWorkflow,
  type CheckRun,
  type CheckSuite,
  type CommitChecks,
  type WorkflowRun,
} from './commit-checks.js';

/** Runs from these events attach to a branch's newest commit, which did not trigger them. */
const UNRELATED_EVENT =
  /^(schedule|dynamic|issues|issue_comment|discussion.*|label|milestone|project.*|watch|fork|gollum|delete|public|branch_protection_rule)$/;

export const Check = Type.Object({
  name: Type.String(),
  state: Type.Enum(['success', 'failure', 'pending', 'waiting', 'skipped'], {
    description: "waiting: for an environment's reviewer.",
  }),
  url: NullableString,
  workflow: Type.Optional(Type.String({ description: 'The workflow whose job it is.' })),
  reason: Type.Optional(Type.String({ description: 'What the state alone does not say.' })),
});
export type Check = Static<typeof Check>;

/** A check, with the app and workflow run that produced it. */
export interface CheckWithSource {
  check: Check;
  appId?: number;
  run?: WorkflowRun;
}

type Progress = Pick<CheckRun, 'status' | 'conclusion'>;

/** One attempt of a job or workflow. */
interface Attempt extends Progress {
  event?: string;
}

const REASONS: Record<string, string> = {
  cancelled: 'cancelled',
  timed_out: 'timed out',
  startup_failure: 'failed to start',
  action_required: "needs a person's action",
  stale: 'never finished',
  queued: 'queued',
  requested: 'queued',
  pending: 'queued',
};

/** The latest attempt of each job, plus any run whose state its jobs do not show. */
export function currentChecks(commit: CommitChecks): CheckWithSource[] {
  const { checkRuns, suites, workflowRuns, statuses } = commit;
  const runs = new Map(workflowRuns.map((run) => [run.check_suite_id ?? run.id, run]));
  const runOf = ({ check_suite: suite }: CheckRun): WorkflowRun | undefined =>
    suite ? runs.get(suite.id) : undefined;
  const replacements = (run: WorkflowRun): WorkflowRun[] =>
    workflowRuns.filter(
      (other) => other.workflow_id === run.workflow_id && replaces(other, run, isLater(other, run)),
    );

  const attempts = new Map<string, (CheckRun & Attempt)[]>();
  for (const job of checkRuns) {
    const run = runOf(job);
    // A job that is cancelled before its matrix is expanded has a name that no later job has.
    const isRedone = run && replacements(run).some(({ event }) => event === run.event);
    if (isRedone && isCancelled(job)) continue;
    const key = JSON.stringify([ownerOf(job, run), job.name]);
    attempts.set(key, [...(attempts.get(key) ?? []), { ...job, event: run?.event }]);
  }
  const jobs = [...attempts.values()]
    .flatMap((same) =>
      same.filter((job) => !same.some((other) => replaces(other, job, isLaterJob(other, job)))),
    )
    .map((job): CheckWithSource => {
      const run = runOf(job);
      const check = toCheck(job.name, job, job.html_url);
      if (run) check.workflow = nameOfWorkflow(run);
      return { check, appId: job.app?.id, run };
    });

  const unexplainedRuns = workflowRuns
    .filter((run) => replacements(run).length === 0)
    .map((run) => ({ check: toCheck(nameOfWorkflow(run), run, run.html_url), run }))
    .filter(({ check, run }) => {
      const own = checkRuns.filter((job) => runOf(job) === run);
      return addsInformation(own, check);
    });
  const unexplainedSuites = suites
    .filter((suite) => !runs.has(suite.id) && !isIdle(suite))
    .map((suite) => ({ check: toCheck(nameOfApp(suite), suite, null), suite }))
    .filter(({ check, suite }) => {
      const own = checkRuns.filter((job) => job.check_suite?.id === suite.id);
      return (isActionsApp(suite) || own.length === 0) && addsInformation(own, check);
    });

  return [
    ...jobs,
    ...unexplainedRuns,
    ...unexplainedSuites.map(({ check }) => ({ check })),
    ...statuses.map(({ context, state, target_url = null }) => ({
      check: { name: context, state: stateOfConclusion(state), url: target_url },
    })),
  ];
}

export function isUnrelated(run: WorkflowRun | undefined): boolean {
  return !!run && UNRELATED_EVENT.test(run.event);
}

/** GitHub queues a suite for every installed app, and most apps never run theirs. */
export function isIdle(suite: CheckSuite): boolean {
  return !isActionsApp(suite) && (suite.status ?? 'queued') === 'queued';
}

export function nameOfApp({ app }: CheckSuite): string {
  return app?.name ?? app?.slug ?? 'A check suite';
}

/** An Actions suite with no known run could be any workflow, so it is its own group. */
function ownerOf(job: CheckRun, run: WorkflowRun | undefined): string {
  if (run) return `workflow ${run.workflow_id}`;
  return isActionsApp(job) ? `suite ${job.check_suite?.id}` : `app ${job.app?.id}`;
}

/** A skipped or cancelled attempt never replaces one that ran. */
function replaces(other: Attempt, one: Attempt, isNewer: boolean): boolean {
  const weight = (each: Attempt): number => {
    if (each.conclusion === 'skipped') return 0;
    return isCancelled(each) ? 1 : 2;
  };
  if (weight(other) !== weight(one)) return weight(other) > weight(one);
  // Push and pull request runs test different code, so neither replaces the other.
  return isNewer && (other.event === one.event || other.event === 'workflow_dispatch');
}

function isCancelled({ conclusion }: Progress): boolean {
  return conclusion === 'cancelled' || conclusion === 'stale';
}

/** Compares start times first, because a re-run keeps its id. */
function isLater(other: WorkflowRun, run: WorkflowRun): boolean {
  const gap = Date.parse(other.run_started_at ?? '') - Date.parse(run.run_started_at ?? '');
  return gap ? gap > 0 : other.id > run.id;
}

/** Two jobs of one name that ran side by side in one suite are a matrix, not a re-run. */
function isLaterJob(other: CheckRun, job: CheckRun): boolean {
  const overlaps = Date.parse(other.started_at ?? '') < Date.parse(job.completed_at ?? '');
  const isSibling = other.check_suite?.id === job.check_suite?.id && (overlaps || !job.conclusion);
  return (other.id ?? 0) > (job.id ?? 0) && !isSibling;
}

/** Whether a run's or suite's state shows something that none of its jobs does. */
function addsInformation(jobs: CheckRun[], { state }: Check): boolean {
  const shown = jobs.map(stateOf);
  if (state === 'success' || state === 'skipped' || shown.includes(state)) return false;
  return !(state === 'pending' && shown.includes('waiting'));
}

function toCheck(name: string, progress: Progress, url: string | null = null): Check {
  const reason = REASONS[progress.conclusion ?? progress.status ?? ''];
  return { name, state: stateOf(progress), url, ...(reason && { reason }) };
}

function stateOf({ status, conclusion }: Progress): Check['state'] {
  if (status === 'completed') return stateOfConclusion(conclusion);
  return status === 'waiting' ? 'waiting' : 'pending';
}

/** Any conclusion not known to be good counts as a failure. */
function stateOfConclusion(ending: string | null): Check['state'] {
  if (ending === 'success' || ending === 'pending') return ending;
  return ending === 'skipped' || ending === 'neutral' ? 'skipped' : 'failure';
}
