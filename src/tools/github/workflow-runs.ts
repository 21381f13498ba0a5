import { Type, type Static } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { jobOf, type Job } from '../jobs/job.js';
import { NullableString } from '../shared/schemas.js';

const PAGES_SEARCHED = 5;

const Run = Type.Object({
  id: Type.Integer(),
  display_title: Type.String(),
  status: NullableString,
  conclusion: NullableString,
  html_url: Type.String(),
});

const Part = Type.Object({
  name: Type.String(),
  conclusion: NullableString,
});
const Jobs = Type.Object({
  jobs: Type.Array(Type.Object({ ...Part.properties, steps: Type.Optional(Type.Array(Part)) })),
});

export async function readRun(http: HttpClient, repository: string[], id: number): Promise<Job> {
  const reply = await http.read({ path: path`/repos/${repository}/actions/runs/${id}` });
  return toJob(reply.json(Run));
}

/** Finds a run by the id in its `run-name`, because GitHub does not report a run's inputs. */
export async function findRun(
  http: HttpClient,
  repository: string[],
  workflow: string,
  correlationId: string,
): Promise<Job | undefined> {
  const pages = http.pages({
    path: path`/repos/${repository}/actions/workflows/${workflow}/runs`,
    query: { event: 'workflow_dispatch', per_page: 100 },
  });
  let searched = 0;
  for await (const page of pages) {
    const { workflow_runs } = page.json(Type.Object({ workflow_runs: Type.Array(Run) }));
    const run = workflow_runs.find(({ display_title }) => display_title.includes(correlationId));
    if (run) return toJob(run);
    if (++searched === PAGES_SEARCHED) break;
  }
  return undefined;
}

/** The name of the step at which a run failed, or null if GitHub does not say. */
export async function findFailedStep(
  http: HttpClient,
  repository: string[],
  run: number,
): Promise<string | null> {
  try {
    const reply = await http.read({
      path: path`/repos/${repository}/actions/runs/${run}/jobs`,
      query: { per_page: 100 },
    });
    const job = reply.json(Jobs).jobs.find(({ conclusion }) => conclusion === 'failure');
    return job?.steps?.find(({ conclusion }) => conclusion === 'failure')?.name ?? null;
  } catch {
    // The workflow has already run. Throwing here would make the dispatch look safe to retry.
    return null;
  }
}

function toJob({ id, status, conclusion, html_url }: Static<typeof Run>): Job {
  if (status === 'completed' && conclusion) return jobOf(conclusion, id, html_url);
  return jobOf(status === 'in_progress' ? 'running' : 'queued', id, html_url);
}
