import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { HttpError, path, type HttpClient } from '../http/index.js';
import { asText, describeJob, Job, jobOf, JobValues } from '../jobs/job.js';
import { recoverJob, readWaitMs, Wait, waitFor } from '../jobs/wait.js';
import { correlationId } from '../shared/call-id.js';
import { quoteValue } from '../shared/quote.js';
import { connector } from './connector.js';
import { readRepository } from './repository.js';
import { findFailedStep, findRun, readRun } from './workflow-runs.js';

const Dispatched = Type.Object({ workflow_run_id: Type.Integer(), html_url: Type.String() });

export const dispatchWorkflow = connector.tool({
  name: 'github_dispatch_workflow',
  description: 'Starts a GitHub Actions workflow, and can wait for how it ends.',
  effect: 'write',
  input: Type.Object({
    repository: Type.Optional(
      Type.String({
        description:
          "owner/name. By default the connector's workflow_repository, or its repository.",
      }),
    ),
    workflow: Type.String({ pattern: '^[^/\\\\]+$', description: 'Its file name or its id.' }),
    ref: Type.String({ minLength: 1, default: 'main', description: 'A branch or a tag.' }),
    inputs: JobValues,
    correlation_input: Type.Optional(
      Type.String({
        minLength: 1,
        description:
          'An input that the workflow shows in its run-name. It is given an id, by which the run is found after a crash or a time-out.',
      }),
    ),
    wait: Wait,
  }),
  output: Type.Object({
    ...Job.properties,
    failed_step: Type.Optional(
      Type.Union([Type.String(), Type.Null()], {
        description: 'The name of the step at which it failed, or null.',
      }),
    ),
  }),
  main: 'status',
  examples: [
    {
      input: {
        repository: 'acme/operations',
        workflow: 'restart.yml',
        ref: 'main',
        inputs: { deployment: 'checkout' },
        correlation_input: 'skillrail_id',
        wait: '45s',
      },
      output: jobOf(
        'success',
        8112,
        'https://github.example.com/acme/operations/actions/runs/8112',
      ),
    },
  ],
  async run({ workflow, ref, correlation_input, ...input }, connection) {
    const { http, settings } = connection;
    const repository = repositoryOf(input, settings);
    const waitMs = readWaitMs(input.wait);
    const id = correlationId(connection);
    const inputs = {
      ...asText(input.inputs),
      ...(correlation_input && { [correlation_input]: id }),
    };
    const started = await dispatch(http, repository, workflow, { ref, inputs });

    if (started.id === null && !correlation_input && waitMs > 0)
      return { ...started, note: 'GitHub did not say which run it is. Give correlation_input.' };
    const poll = async (last: Job): Promise<Job> =>
      last.id === null
        ? ((await findRun(http, repository, workflow, id)) ?? started)
        : readRun(http, repository, last.id);
    const job = await waitFor(started, waitMs, poll, connection);
    if (job.status !== 'failure' || job.id === null) return job;
    return { ...job, failed_step: await findFailedStep(http, repository, job.id) };
  },
  async recover({ workflow, correlation_input, ...input }, connection) {
    if (!correlation_input) return 'unknown';
    const id = correlationId(connection);
    return recoverJob(
      () => findRun(connection.http, repositoryOf(input, connection.settings), workflow, id),
      connection,
    );
  },
  fact: describeJob,
});

function repositoryOf(
  input: { repository?: string },
  settings: { repository?: string; workflow_repository?: string },
): string[] {
  const repository = input.repository ?? settings.workflow_repository ?? settings.repository;
  if (repository !== undefined) return readRepository(repository);
  throw new SkillrailError('not_configured', 'No repository is set for workflows.', {
    fix: 'In the config, set connectors.github.workflow_repository to the owner/name that has the workflow.',
  });
}

async function dispatch(
  http: HttpClient,
  repository: string[],
  workflow: string,
  json: object,
): Promise<Job> {
  const request = {
    path: path`/repos/${repository}/actions/workflows/${workflow}/dispatches`,
    accept: [404],
  };
  const reply = await http
    .write({ ...request, json: { ...json, return_run_details: true } })
    .catch((error: unknown) => {
      // Enterprise Server up to 3.20 rejects this key and starts nothing, so resending is safe.
      const isKeyRefused =
        error instanceof HttpError &&
        error.status === 422 &&
        error.detail.includes('return_run_details');
      if (!isKeyRefused) throw error;
      return http.write({ ...request, json });
    });
  if (reply.status === 404) {
    const message = `GitHub shows no workflow ${quoteValue(workflow)} in ${repository.join('/')}.`;
    throw new SkillrailError('not_found', message, {
      fix: 'Put it in .github/workflows on the default branch, and check that the credentials in connectors.github may see that repository.',
    });
  }
  if (reply.status === 204) return jobOf('queued');
  const { workflow_run_id, html_url } = reply.json(Dispatched);
  return jobOf('queued', workflow_run_id, html_url);
}
