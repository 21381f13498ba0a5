import type { Ports } from '../../app/ports.js';
import { connectorProbes, databaseProbes, modelProbes, serviceProbes } from '../../app/tools.js';
import type { Environment, Workload } from '../../catalog/index.js';
import { known, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { systemClock } from '../../core/system.js';
import { slackDirectory } from '../../slack/directory.js';
import { Installation } from '../../slack/setup/installation.js';
import { channelProbes } from './channels.js';
import { configProbes, NO_CONFIG } from './config.js';
import { manifestProbes } from './manifest.js';
import { ProbeRunner, type Check, type Result } from './probe-runner.js';
import { readProject } from './read-project.js';
import { roleProbes } from './roles.js';
import { NO_SLACK, scopeProbe, tokenProbes } from './tokens.js';

export type { Check, Result };

interface DoctorOptions extends Partial<Pick<Ports, 'clock' | 'fetch'>> {
  /** The config's absolute path. */
  file: string;
  /** The process's variables, without those of `.env`. */
  env: Environment;
  /** The limit for each probe. */
  timeoutMs: number;
  /** Overrides the service, environment and namespace that the `services` check tries. */
  workload?: Partial<Workload>;
}

/** Yields each check's results as they arrive, and continues after a failure. */
export async function* examine(options: DoctorOptions): AsyncGenerator<Result[]> {
  const { file, env, timeoutMs, clock = systemClock, fetch } = options;
  const project = await readProject(file, env, { clock, timeoutMs }, { fetch });
  const { context, config, contents } = project;
  const runner = new ProbeRunner(project.secrets, { clock, timeoutMs });
  /** `probes` is a diagnosis when the check cannot be made. */
  const run = (check: Check, probes: Probe[] | Diagnosis): Promise<Result[]> => {
    if (!Array.isArray(probes)) return runner.run(check, [known(check, probes)]);
    return probes.length > 0
      ? runner.run(check, probes)
      : run(check, skipped('The project names none.'));
  };

  yield run('config', configProbes(file, project));

  const { botToken, apiUrl } = context?.credentials ?? {};
  const claimed = context && botToken ? new Installation({ botToken, apiUrl }, context) : undefined;
  const tokens = await run('slack_tokens', context ? tokenProbes(context, claimed) : NO_CONFIG);
  yield tokens;
  const slack = tokens[0]?.status === 'ok' ? claimed : undefined;
  const directory = slack && context && slackDirectory(slack.settings, context);
  const blocker = contents ? NO_SLACK : NO_CONFIG;

  yield run('scopes', contents && slack ? [scopeProbe(contents, slack)] : blocker);
  yield run(
    'channels',
    contents && directory ? channelProbes(contents, slack, directory, clock) : blocker,
  );
  yield run('manifest', contents && context ? manifestProbes(contents, context) : NO_CONFIG);
  yield run('roles', contents ? roleProbes(contents, directory) : NO_CONFIG);
  yield run('databases', config ? databaseProbes(config) : NO_CONFIG);
  yield run('models', config && context ? modelProbes(config, context.fetch) : NO_CONFIG);
  yield run('connectors', config && context ? connectorProbes(config, context) : NO_CONFIG);
  const services = config && context ? serviceProbes(config, context, options.workload) : [];
  if (services.length > 0) yield run('services', services);
}
