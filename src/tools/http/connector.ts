import { dirname } from 'node:path';
import { Type, type Static, type TObject, type TSchema } from 'typebox';
import type { Config, ServicesConfig } from '../../catalog/index.js';
import { invalidInput } from '../../core/errors.js';
import type { Clock, Fetch } from '../../core/ports.js';
import type { Diagnosis } from '../../core/probe.js';
import type { Tool, ToolContext } from '../../core/tool.js';
import { didYouMean, listOf } from '../../core/wording.js';
import { HttpClient } from './client.js';
import { ResumableReads, type ResponseCache } from './resumable-reads.js';
import type { Service } from './service.js';
import { Settings, type EnvironmentSettings } from './settings.js';

export interface ConnectorPorts {
  fetch: Fetch;
  clock: Clock;
}

export type CallLimits = Pick<ToolContext, 'signal' | 'limits'>;
type SessionContext = CallLimits & { cache?: ResponseCache };

/** The settings and HTTP client for one environment of a service. */
export interface Session<S> extends SessionContext {
  settings: S;
  http: HttpClient;
  /** Creates a client for a service's second base URL. */
  httpFor(service: Omit<Service, 'title'>): HttpClient;
  clock: Clock;
}

/** A tool call's context, plus the session for its environment. */
export type Connection<S> = ToolContext & Session<S> & { services: ServicesConfig };

/** A connector's tool. It receives a connection, and its input gains an `env` argument. */
export interface ConnectorTool<S, I extends TObject, O extends TObject> extends Omit<
  Tool<I, O>,
  'run' | 'recover' | 'needs'
> {
  /** Optional connector settings that this tool requires. */
  requires?: (keyof S & string)[];
  run(input: Static<I>, connection: Connection<S>): Promise<Static<O>>;
  recover?:
    | 'resend'
    | ((input: Static<I>, connection: Connection<S>) => Promise<Static<O> | 'absent' | 'unknown'>);
}

interface Definition<S extends TObject> {
  /** The connector's key under `connectors` in the config. */
  name: string;
  title: string;
  settings: S;
  /** Alternative sets of credential settings. One set must be complete. */
  signIns?: string[][];
  /** Omitted for a local program, whose tools have no `http`. */
  service?(settings: Static<S>): Omit<Service, 'title'>;
  /** The `doctor` check: a read with no side effects that fails on wrong credentials. */
  probe(link: Session<Static<S>>): Promise<Diagnosis | Diagnosis[]>;
}

export type AnyTool = ConnectorTool<Record<string, unknown>, TObject, TObject>;

export interface Connector extends Definition<TObject> {
  tools: AnyTool[];
}

export interface ConnectorBuilder<S> {
  /** Types a tool's functions from its schemas and the connector's settings. */
  tool<I extends TObject, O extends TObject>(tool: ConnectorTool<S, I, O>): AnyTool;
  with(tools: AnyTool[]): Connector;
}

export function defineConnector<S extends TObject>(
  definition: Definition<S>,
): ConnectorBuilder<Static<S>> {
  return {
    tool: (tool) => tool as unknown as AnyTool,
    with: (tools) => ({ ...(definition as unknown as Definition<TObject>), tools }),
  };
}

/** Creates every connector's tools, configured or not. Throws on invalid settings. */
export function connectorTools(
  connectors: Connector[],
  config: Pick<Config, 'connectors' | 'services' | 'secrets' | 'file'>,
  ports: ConnectorPorts,
): Tool[] {
  const names = connectors.map(({ name }) => name);
  const unknown = Object.keys(config.connectors).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw invalidInput(
      `The config has an unknown connector "${unknown}".`,
      didYouMean(unknown, names) ?? `Use ${listOf(names, 'or')}.`,
    );
  }
  const reads = new ResumableReads(ports.clock);
  return connectors.flatMap((connector) => {
    const { name, tools } = connector;
    const settings = new Settings(connector, config.connectors[name], dirname(config.file));
    return tools.map((tool) => bind(tool, connector, settings, config, ports, reads));
  });
}

function bind(
  { requires = [], recover, ...tool }: AnyTool,
  connector: Connector,
  settings: Settings,
  { secrets, services }: Pick<Config, 'secrets' | 'services'>,
  ports: ConnectorPorts,
  reads: ResumableReads,
): Tool {
  const connect = (
    env: unknown,
    context: ToolContext & SessionContext,
  ): Connection<Record<string, unknown>> => {
    const resolved = settings.forEnvironment(connector.title, env as string | undefined, requires);
    return openSession(connector, resolved, { ...context, services }, secrets, ports);
  };
  const needs = settings.needs(requires);

  return {
    ...tool,
    input: Type.Object(
      { ...tool.input.properties, env: envArgument(settings.environments) },
      { additionalProperties: false },
    ),
    ...(needs && { needs }),
    run: async (input, context) =>
      tool.effect === 'write'
        ? tool.run(input, connect(input.env, context))
        : reads.resume(context.idempotencyKey, context.limits, (cache) =>
            tool.run(input, connect(input.env, { ...context, cache })),
          ),
    recover:
      typeof recover === 'function'
        ? async (input, context) => recover(input, connect(input.env, context))
        : recover,
  };
}

export function openSession<C extends SessionContext>(
  connector: Connector,
  { at: setting, values, tokens }: EnvironmentSettings,
  context: C,
  secrets: string[],
  { fetch, clock }: ConnectorPorts,
): C & Session<Record<string, unknown>> {
  const { title } = connector;
  const { signal, limits, cache } = context;
  const transport = {
    fetch,
    clock,
    signal,
    maxBytes: limits.result_bytes,
    setting,
    secrets,
    cache,
    tokens,
  };
  const httpFor = (service: Omit<Service, 'title'>): HttpClient =>
    new HttpClient({ title, ...service }, transport);
  return {
    ...context,
    settings: values,
    clock,
    get http() {
      if (!connector.service) throw new Error(`${title} is not an HTTP service.`);
      return httpFor(connector.service(values));
    },
    httpFor,
  };
}

function envArgument(environments: string[]): TSchema {
  const description =
    environments.length > 0
      ? `The environment: ${listOf(environments, 'or')}.`
      : 'The environment, for a connector that has several.';
  const name = Type.String({ description });
  return environments.length > 1 ? name : Type.Optional(name);
}
