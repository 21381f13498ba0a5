import type { Config, Workload } from '../catalog/index.js';
import { isObject } from '../core/json.js';
import { known, skipped, type Diagnosis, type Probe } from '../core/probe.js';
import { probeRepository } from './github/repository-probe.js';
import type { ConnectorPorts } from './http/index.js';
import { probeLogs } from './logs/probe.js';
import { probeMetrics } from './metrics/probe.js';

/** Reports what a `services` setting finds. Undefined if its connectors are not set up. */
type SettingProbe = (
  workload: Workload,
  config: Config,
  ports: ConnectorPorts,
  signal: AbortSignal,
) => Promise<Diagnosis | Diagnosis[] | undefined>;

const SETTING_PROBES: { setting: string; connectors: string[]; run: SettingProbe }[] = [
  { setting: 'repository', connectors: ['github'], run: probeRepository },
  { setting: 'logs', connectors: ['elasticsearch', 'loki'], run: probeLogs },
  { setting: 'metrics', connectors: ['prometheus', 'datadog'], run: probeMetrics },
];

/** Probes the settings of the chosen service, or of every service in the config. */
export function serviceProbes(
  config: Config,
  ports: ConnectorPorts,
  chosen: Partial<Workload> = {},
): Probe[] {
  const named = Object.keys(config.services).filter((name) => name !== 'default');
  const services = chosen.service ? [chosen.service] : named;
  if (services.length === 0 && config.services.default) {
    const fix = 'Run skillrail doctor --service NAME to see what is found for one.';
    return [
      known('services', skipped('The defaults were not tried, since no service is named.', fix)),
    ];
  }
  return services.flatMap((service) =>
    SETTING_PROBES.flatMap(({ setting, connectors, run }) => {
      const environments = chosen.environment
        ? [chosen.environment]
        : environmentsOf(config, connectors);
      return environments.map((environment): Probe => ({
        subject: `services.${service}.${setting} (${environment})`,
        run: async (signal) =>
          (await run({ ...chosen, service, environment }, config, ports, signal)) ??
          skipped('It was not tried.', `Set up connectors.${connectors.join(' or connectors.')}.`),
      }));
    }),
  );
}

function environmentsOf(config: Config, connectors: string[]): string[] {
  const names = connectors.flatMap((name) => {
    const environments = config.connectors[name]?.settings.environments;
    return isObject(environments) ? Object.keys(environments) : [];
  });
  return names.length > 0 ? [...new Set(names)] : ['production'];
}
