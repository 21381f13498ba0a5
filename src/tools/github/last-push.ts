import { Type } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { WorkflowRun } from './commit-checks.js';
import { unlessRefused } from './lists.js';

const Runs = Type.Object({
  workflow_runs: Type.Array(Type.Object({ ...WorkflowRun.properties, head_sha: Type.String() })),
});

/** The runs of the latest push other than `sha`, on the first of the branches that has one. */
export async function runsOfLastPush(
  http: HttpClient,
  repository: string[],
  branches: string[],
  sha: string,
): Promise<WorkflowRun[]> {
  for (const branch of new Set(branches)) {
    const reply = await unlessRefused(
      http.read({
        path: path`/repos/${repository}/actions/runs`,
        query: { event: 'push', branch, per_page: 50 },
      }),
    );
    const runs = (reply?.json(Runs).workflow_runs ?? []).filter((run) => run.head_sha !== sha);
    if (runs.length > 0) return runs.filter((run) => run.head_sha === runs[0]?.head_sha);
  }
  return [];
}

/** Whether a workflow is disabled. A team that moved its CI elsewhere may have kept the file. */
export async function isDisabled(
  http: HttpClient,
  repository: string[],
  { workflow_id: id }: WorkflowRun,
): Promise<boolean> {
  const request = { path: path`/repos/${repository}/actions/workflows/${id}` };
  const reply = await unlessRefused(http.read(request));
  return reply?.json(Type.Object({ state: Type.String() })).state === 'disabled_manually';
}
