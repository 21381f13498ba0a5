import { dirname } from 'node:path';
import type { Config } from '../../catalog/index.js';
import { expectedError } from '../../core/errors.js';
import { failed, known, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { openSession, type Connector, type ConnectorPorts } from './connector.js';
import { HttpError } from './errors.js';
import { Settings, type EnvironmentSettings } from './settings.js';

/** Returns one probe per environment, or none if the config does not name the connector. */
export function environmentProbes(
  connector: Connector,
  config: Config,
  ports: ConnectorPorts,
): Probe[] {
  const { name, title } = connector;
  const { limits, secrets, connectors, file } = config;
  const written = connectors[name];
  if (!written) return [];
  let settings: Settings;
  try {
    settings = new Settings(connector, written, dirname(file));
  } catch (error) {
    const { message, fix } = expectedError(error);
    return [known(`connectors.${name}`, failed(message, fix))];
  }

  const probeOf = (subject: string, env?: string): Probe => ({
    subject,
    async run(signal) {
      let resolved: EnvironmentSettings;
      try {
        resolved = settings.forEnvironment(title, env, []);
      } catch (error) {
        if (written.missing.length === 0) throw error;
        return skipped('It is not configured, so it was not contacted.', expectedError(error).fix);
      }
      const session = openSession(connector, resolved, { signal, limits }, secrets, ports);
      return connector.probe(session).catch((error: unknown) => diagnoseRefusal(error, subject));
    },
  });
  const { environments } = settings;
  return environments.length === 0
    ? [probeOf(`connectors.${name}`)]
    : environments.map((env) => probeOf(`connectors.${name}.environments.${env}`, env));
}

/** Turns an HTTP error into a diagnosis, replacing advice that only applies to a skill's step. */
export function diagnoseRefusal(error: unknown, setting: string): Diagnosis {
  if (!(error instanceof HttpError)) throw error;
  const { status, code, message, fix } = error;
  if (code === 'unavailable')
    return status < 500 && status !== 408 ? skipped(message, fix) : failed(message, fix);
  if (!isBadRequest(error)) return failed(message, fix);
  return failed(message, `Check the address in ${setting}, and what its credentials may see.`);
}

export function isBadRequest({ status, code }: HttpError): boolean {
  return code !== 'unavailable' && status >= 400 && ![401, 403].includes(status);
}
