import type { Ports } from '../../app/ports.js';
import { connectorProbes, databaseProbes, modelProbes, serviceProbes } from '../../app/tools.js';
import type { Environment, Workload } from '../../catalog/index.js';
import { known, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { systemClock } from '../../core/system.js';
import { slackDirectory } from '../../slack/directory.js';
import { Installation } from '../../slack/setup/installation.js';
import { channelProbes } from './channels.js';
import { configProbes, NO_CONFIG } from './config.js';
import { Examiner, type Check, type Result } from './examiner.js';
import { manifestProbes } from './manifest.js';
import { readProject } from './read-project.js';
import { roleProbes } from './roles.js';
import { NO_SLACK, scopeProbe, tokenProbes } from './tokens.js';

export type { Check, Result };

export interface DoctorOptions extends Partial<Pick<Ports, 'clock' | 'fetch'>> {
  /** The config's absolute path. */
  file: string;
  /** The process's variables, without those of `.env`. */
  env: Environment;
  /** For each probe. */
  timeoutMs: number;
  /** What to try the settings under `services` for, instead of the services that they name. */
  workload?: Partial<Workload>;
}

/** Gives each check's results as soon as it has them, and goes on past failures. */
export async function* examine(options: DoctorOptions): AsyncGenerator<Result[]> {
  const { file, env, timeoutMs, clock = systemClock, fetch } = options;
  const reading = await readProject(file, env, { clock, timeoutMs }, { fetch });
  const { outside, config, contents } = reading;
  const examiner = new Examiner(reading.secrets, { clock, timeoutMs });
  /** `probes` is a diagnosis when the check cannot be made. */
  const run = (check: Check, probes: Probe[] | Diagnosis): Promise<Result[]> => {
    if (!Array.isArray(probes)) return examiner.run(check, [known(check, probes)]);
    return probes.length > 0
      ? examiner.run(check, probes)
      : run(check, skipped('The project names none.'));
  };

  yield run('config', configProbes(file, reading));

  const { botToken, apiUrl } = outside?.credentials ?? {};
  const claimed = outside && botToken ? new Installation({ botToken, apiUrl }, outside) : undefined;
  const tokens = await run('slack_tokens', outside ? tokenProbes(outside, claimed) : NO_CONFIG);
  yield tokens;
  const slack = tokens[0]?.status === 'ok' ? claimed : undefined;
  const directory = slack && outside && slackDirectory(slack.settings, outside);
  const blocker = contents ? NO_SLACK : NO_CONFIG;

  yield run('scopes', contents && slack ? [scopeProbe(contents, slack)] : blocker);
  yield run(
    'channels',
    contents && directory ? channelProbes(contents, slack, directory, clock) : blocker,
  );
  yield run('manifest', contents && outside ? manifestProbes(contents, outside) : NO_CONFIG);
  yield run('roles', contents ? roleProbes(contents, directory) : NO_CONFIG);
  yield run('databases', config ? databaseProbes(config) : NO_CONFIG);
  yield run('models', config && outside ? modelProbes(config, outside.fetch) : NO_CONFIG);
  yield run('connectors', config && outside ? connectorProbes(config, outside) : NO_CONFIG);
  const services = config && outside ? serviceProbes(config, outside, options.workload) : [];
  if (services.length > 0) yield run('services', services);
}
