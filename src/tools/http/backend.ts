import { dirname } from 'node:path';
import type { Config } from '../../catalog/index.js';
import { sameEnvironment } from '../../core/environment.js';
import {
  openSession,
  type CallLimits,
  type Connector,
  type ConnectorPorts,
  type Session,
} from './connector.js';
import { Settings } from './settings.js';

/** Gives a tool that spans connectors, such as `logs_find_errors`, access to one of them. */
export class Backend {
  readonly #settings: Settings;

  constructor(
    readonly connector: Connector,
    private readonly config: Pick<Config, 'connectors' | 'secrets' | 'file'>,
    private readonly ports: ConnectorPorts,
  ) {
    const written = config.connectors[connector.name];
    this.#settings = new Settings(connector, written, dirname(config.file));
  }

  /** The missing settings, or undefined if the connector is configured. */
  get needs(): string | undefined {
    return this.#settings.needs([]);
  }

  /** The names under the connector's `environments`. */
  get environments(): string[] {
    return this.#settings.environments;
  }

  /** Maps an environment alias to the configured name, such as `prod` to `production`. */
  resolveEnvironment(environment: string | undefined): string | undefined {
    if (environment === undefined || this.environments.includes(environment)) return environment;
    return this.environments.find((name) => sameEnvironment(name, environment)) ?? environment;
  }

  connect<C extends CallLimits>(
    environment: string | undefined,
    context: C,
  ): C & Session<Record<string, unknown>> {
    const resolved = this.#settings.forEnvironment(
      this.connector.title,
      this.resolveEnvironment(environment),
      [],
    );
    return openSession(this.connector, resolved, context, this.config.secrets, this.ports);
  }
}
