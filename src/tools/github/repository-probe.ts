import { Type } from 'typebox';
import type { Config, Workload } from '../../catalog/index.js';
import { failed, ok, warning, type Diagnosis } from '../../core/probe.js';
import { listOf } from '../../core/wording.js';
import { Backend, HttpError, path, type ConnectorPorts } from '../http/index.js';
import { github } from './index.js';
import { chooseRepository } from './repository.js';

const Deployments = Type.Array(Type.Object({ environment: Type.String() }));

/** For `doctor`: whether the service's repository can be read, and where it is deployed. */
export async function probeRepository(
  { service, environment }: Workload,
  config: Config,
  ports: ConnectorPorts,
  signal: AbortSignal,
): Promise<Diagnosis | undefined> {
  const backend = new Backend(github, config, ports);
  if (backend.needs) return undefined;
  const { http, settings } = backend.connect(environment, { signal, limits: config.limits });
  const repository = chooseRepository({ service }, settings, config.services);
  const name = repository.join('/');
  try {
    const reply = await http.read({
      path: path`/repos/${repository}/deployments`,
      query: { per_page: 100 },
    });
    const environments = new Set(reply.json(Deployments).map((one) => one.environment));
    return environments.size > 0
      ? ok(`${name} was last deployed to ${listOf([...environments].slice(0, 5))}.`)
      : warning(`${name} records no deployments in GitHub, so reports will list none.`);
  } catch (error) {
    if (!(error instanceof HttpError) || error.status !== 404) throw error;
    return failed(
      `GitHub does not show ${name}.`,
      `Set services.${service}.repository, or let connectors.github read that one.`,
    );
  }
}
