import { setMaxListeners } from 'node:events';
import type { RequestListener } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { Registry } from 'prom-client';
import { isError } from '../catalog/diagnostic.js';
import type { Config } from '../catalog/index.js';
import { silentLog } from '../core/system.js';
import { apiRoutes } from '../http/api.js';
import { healthRoutes, type Phase, type Health } from '../http/health.js';
import { metricsRoute } from '../http/metrics.js';
import { startHttpServer, type Address, type HttpServer } from '../http/server.js';
import { mcpRoutes } from '../mcp/routes.js';
import { startSlackBot, type SlackBot, type SlackSettings } from '../slack/index.js';
import { createApp, type App, type Settings } from './app.js';
import { featureList } from './features.js';
import type { Ports } from './ports.js';
import { deliver, withSlack, slackFeatures } from './slack-app.js';
import { runLog } from './telemetry/run-log.js';
import { runMetrics } from './telemetry/run-metrics.js';
import { registerGauges, stateGauges } from './telemetry/state-metrics.js';

/** How long running steps get to finish when the process stops. */
export const DRAIN_MS = 20_000;
/** After the steps, how long open HTTP requests and then Slack delivery each get to finish. */
const FLUSH_MS = 3000;
const POLL_MS = 50;

interface Stoppable {
  stop(): Promise<void>;
}

export async function startBot(
  config: Config,
  settings: SlackSettings,
  address: Address,
  ports: Partial<Ports> = {},
): Promise<Bot> {
  const metrics = new Registry();
  const observers = [runLog(ports.log ?? silentLog), runMetrics(metrics)];
  const app = await createApp(
    config,
    withSlack(settings, {
      ...ports,
      observe: (event, run) => observers.forEach((observe) => observe(event, run)),
    }),
  );
  const bot = new Bot(app, settings, metrics);
  try {
    await bot.start(address);
  } catch (error) {
    await bot.stop();
    throw error;
  }
  // Runs have started by now, so a rejected token must still let their steps finish.
  await bot.firstSlackTry().catch(async (error: unknown) => {
    await bot.stop(DRAIN_MS);
    throw error;
  });
  return bot;
}

/** The long-running process: the app, its worker, Slack in both directions, and the HTTP server. */
export class Bot {
  readonly app: App;
  readonly metrics: Registry;
  /** The number of errors in the project's files at the last load. */
  fileErrors: number;
  readonly #settings: SlackSettings;
  readonly #health: Health;
  readonly #closing = new AbortController();
  #phase: Phase = 'starting';
  #routes = new Map<string, RequestListener>();
  #host = '';
  #routedConfig: Config | undefined;
  #server: HttpServer | undefined;
  #slack: SlackBot | undefined;
  #delivery: Stoppable | undefined;
  #stopping: Promise<void> | undefined;

  constructor(app: App, settings: SlackSettings, metrics: Registry) {
    this.app = app;
    this.metrics = metrics;
    this.fileErrors = app.catalog.diagnostics.filter(isError).length;
    this.#settings = settings;
    // Each request that waits for a role lookup adds a listener.
    setMaxListeners(0, this.#closing.signal);
    const isSlackConnected = (): boolean | undefined => {
      const isConnected = !!this.#slack?.isConnected();
      return isConnected && !settings.appToken ? undefined : isConnected;
    };
    this.#health = {
      phase: () => this.#phase,
      isSlackConnected,
      tryWriting: () => app.store.backlog.tryWriting(),
    };
    const slackMode = settings.appToken ? 'socket' : 'http';
    registerGauges(metrics, [
      ...stateGauges(app, { slackMode, isSlackConnected, fileErrors: () => this.fileErrors }),
      ...featureList.flatMap(([, feature]) => feature.gauges?.(app.store) ?? []),
    ]);
  }

  get url(): string {
    return this.#server?.url ?? '';
  }

  async start(address: Address): Promise<void> {
    const { app } = this;
    this.#host = address.host;
    await this.#route();
    this.#server = await startHttpServer(address, { get: (path) => this.#routes.get(path) });
    this.#slack = await startSlackBot({
      ...app.ports,
      settings: this.#settings,
      service: app,
      features: (retry) => slackFeatures(app, retry),
      threads: app.store.outbox,
      held: app.store.held('slack'),
      config: () => app.config,
      closing: this.#closing.signal,
    });
    await this.#route();
    this.#delivery = deliver(app, this.#settings);
    app.worker.serve();
    app.loops.start();
    this.#phase = 'serving';
  }

  /** Resolves after the first try to connect to Slack. Rejects if that try has a token refused. */
  async firstSlackTry(): Promise<void> {
    await this.#slack?.firstTry();
  }

  /** Resolves if Slack refuses a token on a later try. The caller should then stop the bot. */
  async tokenRefused(): Promise<Error | undefined> {
    return this.#slack?.refused;
  }

  /** Not reentrant, and not to be called after `stop`. */
  async reload(settings: Settings): Promise<void> {
    const { app } = this;
    await app.reload(settings);
    const isNewConfig = app.config !== this.#routedConfig;
    if (isNewConfig) await this.#route();
    await this.#slack?.onReload();
    if (!isNewConfig) return;
    await this.#delivery?.stop();
    this.#delivery = deliver(app, this.#settings);
  }

  /** Running steps get `graceMs` to finish. New requests are stored for the next start. */
  stop(graceMs = 0): Promise<void> {
    return (this.#stopping ??= this.#drain(graceMs));
  }

  async #drain(graceMs: number): Promise<void> {
    const { app } = this;
    const flushMs = Math.min(graceMs, FLUSH_MS);
    this.#phase = 'draining';
    if (graceMs > 0) await Promise.all([app.loops.stop(), app.worker.stop(graceMs)]);
    this.#closing.abort();
    await Promise.all([this.#slack?.stop(), this.#server?.close(flushMs), app.loops.stop()]);
    const giveUpAt = performance.now() + flushMs;
    // A store outage must not keep the rest from stopping.
    const unshownRuns = (): Promise<number> => app.store.backlog.unshownRuns().catch(() => 0);
    while (performance.now() < giveUpAt && (await unshownRuns()) > 0) await delay(POLL_MS);
    await this.#delivery?.stop();
    await app.close();
  }

  async #route(): Promise<void> {
    const { app, metrics } = this;
    const { config, ports, runs, held } = app;
    const { http, limits } = config;
    const ofFeatures = await Promise.all(
      featureList.map(async ([name, feature]) => feature.routes?.(app[name], app.parts) ?? []),
    );
    this.#routedConfig = config;
    this.#routes = new Map([
      ...healthRoutes(this.#health, ports),
      // An endpoint whose secret is unset is not served.
      ...(http?.metricsToken === null
        ? []
        : [metricsRoute(http?.metricsToken, { ...ports, metrics, host: this.#host })]),
      ...(http?.jwt ? apiRoutes(http.jwt, { ...ports, runs, held, limits }) : []),
      ...ofFeatures.flat(),
      ...mcpRoutes(config, { ...ports, service: app, closing: this.#closing.signal }),
    ]);
    if (this.#slack?.handleHttp) this.#routes.set('/slack/events', this.#slack.handleHttp);
  }
}
