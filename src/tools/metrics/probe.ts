import type { Config, Workload } from '../../catalog/index.js';
import { groupBy } from '../../core/collections.js';
import { ok, warning, type Diagnosis } from '../../core/probe.js';
import { listOf } from '../../core/wording.js';
import type { ConnectorPorts } from '../http/index.js';
import { MetricsCheck } from './check.js';

/** For `doctor`: each signal's figures and query, or why it has none. */
export async function probeMetrics(
  workload: Workload,
  config: Config,
  ports: ConnectorPorts,
  signal: AbortSignal,
): Promise<Diagnosis[] | undefined> {
  const check = new MetricsCheck(config, ports);
  if (check.needs) return undefined;
  const { signals, not_checked } = await check.run(workload, { signal, limits: config.limits });
  return [
    ...signals.map(({ name, state, summary, query }) =>
      (state === 'stopped' ? warning : ok)(`${name} is ${summary}, from ${query}`),
    ),
    ...[...groupBy(not_checked, ({ reason }) => reason)].map(([reason, lacking]) =>
      warning(`${listOf(lacking.map(({ name }) => name))}: ${reason}`),
    ),
  ];
}
