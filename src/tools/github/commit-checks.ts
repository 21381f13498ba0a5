import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { path, type HttpClient } from '../http/index.js';
import { inBatches } from '../shared/batches.js';
import { NullableString } from '../shared/schemas.js';
import { readAll, unlessRefused } from './lists.js';

const CONCURRENCY = 10;
const ACTIONS_APP = 'github-actions';

const App = Type.Optional(
  Type.Union([
    Type.Object({
      id: Type.Integer(),
      slug: Type.Optional(Type.String()),
      name: Type.Optional(Type.String()),
    }),
    Type.Null(),
  ]),
);
const progress = { status: NullableString, conclusion: NullableString };

/** A workflow job has the same fields and id as its check run. */
const CheckRun = Type.Object({
  ...progress,
  id: Type.Optional(Type.Integer()),
  name: Type.String(),
  html_url: Type.Optional(NullableString),
  started_at: Type.Optional(NullableString),
  completed_at: Type.Optional(NullableString),
  check_suite: Type.Optional(Type.Union([Type.Object({ id: Type.Integer() }), Type.Null()])),
  app: App,
});
export type CheckRun = Static<typeof CheckRun>;

const CheckSuite = Type.Object({ ...progress, id: Type.Integer(), app: App });
export type CheckSuite = Static<typeof CheckSuite>;

export const WorkflowRun = Type.Object({
  ...progress,
  id: Type.Integer(),
  name: Type.Optional(NullableString),
  path: Type.String(),
  event: Type.String(),
  head_branch: NullableString,
  workflow_id: Type.Integer(),
  check_suite_id: Type.Optional(Type.Integer()),
  run_started_at: Type.Optional(Type.String()),
  html_url: Type.String(),
});
export type WorkflowRun = Static<typeof WorkflowRun>;

const Status = Type.Object({
  context: Type.String(),
  state: Type.String(),
  target_url: Type.Optional(NullableString),
});

/** All that GitHub records of one commit's CI, earlier runs included. */
export interface CommitChecks {
  checkRuns: CheckRun[];
  suites: CheckSuite[];
  workflowRuns: WorkflowRun[];
  statuses: Static<typeof Status>[];
  /** Notes on what the token was not allowed to read. */
  notes: string[];
}

export async function readCommitChecks(
  http: HttpClient,
  repository: string[],
  sha: string,
  withStatuses: boolean,
): Promise<CommitChecks> {
  const of = (kind: string): ReturnType<typeof path> =>
    path`/repos/${repository}/commits/${sha}/${kind}`;
  const [checkRuns, suites, workflowRuns, statuses] = await Promise.all([
    unlessRefused(readAll(http, { path: of('check-runs') }, CheckRun, 'check_runs')),
    unlessRefused(readAll(http, { path: of('check-suites') }, CheckSuite, 'check_suites')),
    unlessRefused(
      readAll(
        http,
        { path: path`/repos/${repository}/actions/runs`, query: { head_sha: sha } },
        WorkflowRun,
        'workflow_runs',
      ),
    ),
    withStatuses ? unlessRefused(readAll(http, { path: of('status') }, Status, 'statuses')) : [],
  ]);
  if (!statuses) throw mayNotRead('commit statuses', '"Commit statuses"');
  if (!workflowRuns && !(checkRuns && suites))
    throw mayNotRead('checks or workflow runs', '"Actions", or an app to "Checks"');

  const notes: string[] = [];
  if (!checkRuns)
    notes.push(
      "Checks by apps other than GitHub Actions were not seen: the token may not read Checks. A GitHub App's or a classic token can.",
    );
  if (!workflowRuns)
    notes.push(
      'Workflow runs were not seen, so a job that was replaced by a new run still counts: the token may not read Actions.',
    );
  return {
    checkRuns: checkRuns ?? (await readJobs(http, repository, workflowRuns ?? [])),
    suites: suites ?? [],
    workflowRuns: workflowRuns ?? [],
    statuses,
    notes,
  };
}

export function isActionsApp({ app }: CheckRun | CheckSuite): boolean {
  return app?.slug === ACTIONS_APP;
}

export function nameOfWorkflow(run: WorkflowRun): string {
  return run.name || run.path;
}

/** Reads workflow jobs in place of check runs, which a fine-grained token cannot read. */
async function readJobs(
  http: HttpClient,
  repository: string[],
  runs: WorkflowRun[],
): Promise<CheckRun[]> {
  const jobs = await inBatches(runs, CONCURRENCY, async ({ id, check_suite_id: suite = id }) => {
    const request = { path: path`/repos/${repository}/actions/runs/${id}/jobs` };
    const listed = await readAll(http, request, CheckRun, 'jobs');
    return listed.map((job) => ({ ...job, check_suite: { id: suite } }));
  });
  return jobs.flat();
}

function mayNotRead(what: string, permission: string): SkillrailError {
  return new SkillrailError('failed', `GitHub does not let the token read ${what}.`, {
    fix: `Give it read access to ${permission}.`,
  });
}
