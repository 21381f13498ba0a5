import { Type } from 'typebox';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { didYouMean } from '../../core/wording.js';
import { asText, describeJob, Job, jobOf, JobValues } from '../jobs/job.js';
import { recoverJob, readWaitMs, Wait, waitFor } from '../jobs/wait.js';
import { correlationId } from '../shared/call-id.js';
import { connector } from './connector.js';
import { JenkinsJob } from './jenkins-job.js';

export const runJob = connector.tool({
  name: 'jenkins_run_job',
  description: 'Starts a Jenkins job, and can wait for how it ends.',
  effect: 'write',
  input: Type.Object({
    job: Type.String({ minLength: 1, description: 'Its name, after any folders: ops/restart.' }),
    parameters: JobValues,
    correlation_parameter: Type.String({
      default: 'SKILLRAIL_ID',
      description:
        'If the job declares it, it is given an id, by which the build is found after a crash or a time-out.',
    }),
    wait: Wait,
  }),
  output: Job,
  main: 'status',
  examples: [
    {
      input: {
        job: 'ops/restart',
        parameters: { DEPLOYMENT: 'checkout' },
        correlation_parameter: 'SKILLRAIL_ID',
        wait: '45s',
      },
      output: jobOf('success', 57, 'https://jenkins.example.com/job/ops/job/restart/57/'),
    },
  ],
  patternArguments: ['job'],
  async inspect(_input, { patterns }) {
    const { parts = [], values = [] } = patterns?.job ?? {};
    if (parts.join('') === '' || !values.some((value) => value.includes('/'))) return {};
    throw new SkillrailError(
      'denied',
      'A value in "job" has a slash, so it names another folder.',
      {
        fix: 'Write the folders in the skill, and give only a name as the value.',
      },
    );
  },
  async run({ parameters, correlation_parameter, ...input }, connection) {
    const waitMs = readWaitMs(input.wait);
    const job = new JenkinsJob(connection.http, input.job);
    const declared = await job.parameterNames();
    assertDeclared(Object.keys(parameters), declared);

    const values = asText(parameters);
    if (declared.includes(correlation_parameter))
      values[correlation_parameter] = correlationId(connection);
    const queueId = await job.enqueue(declared.length > 0 ? values : undefined);

    const poll = ({ id }: Job): Promise<Job> =>
      id === null ? job.readQueued(queueId) : job.readBuild(id);
    return waitFor(jobOf('queued'), waitMs, poll, connection);
  },
  recover(input, connection) {
    const job = new JenkinsJob(connection.http, input.job);
    return recoverJob(() => job.findByParameter(correlationId(connection)), connection);
  },
  fact: describeJob,
});

/** Jenkins drops a parameter that it does not know, and would build with the default instead. */
function assertDeclared(given: string[], declared: string[]): void {
  const unknown = given.find((name) => !declared.includes(name));
  if (unknown === undefined) return;
  throw invalidInput(
    `The job has no parameter "${unknown}".`,
    didYouMean(unknown, declared) ?? 'Declare it in the job, or leave it out.',
  );
}
