import { Type, type Static, type TNull, type TNumber, type TUnion } from 'typebox';
import { serviceSettings, type Config } from '../../catalog/index.js';
import { deadline } from '../../core/deadline.js';
import { explain, SkillrailError, expectedError } from '../../core/errors.js';
import type { UnderlyingCall } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { datadog } from '../datadog/index.js';
import {
  Backend,
  HttpError,
  isoTime,
  type CallLimits,
  type ConnectorPorts,
} from '../http/index.js';
import { rangeCall } from '../prometheus/api.js';
import { prometheus } from '../prometheus/index.js';
import { compare, PERIOD_MS, STATES } from './baseline.js';
import { DatadogMetrics } from './datadog.js';
import { PrometheusMetrics } from './prometheus.js';
import { isSignal, SIGNALS, type MetricsSource, type QueryResult, type Target } from './signals.js';

/** Recognises a Datadog query such as `sum:trace.web.request.hits{`. PromQL names have no dots. */
const DATADOG_QUERY = /\b\w+:\w+\.[\w.]+\s*\{/;

/** How long to wait for Prometheus when Datadog is available as a fallback. */
const FALLBACK_AFTER_MS = 15_000;

const orNull = (description: string): TUnion<[TNumber, TNull]> =>
  Type.Union([Type.Number(), Type.Null()], { description });

const Signal = Type.Object({
  name: Type.String({ description: 'error_rate, latency, traffic, cpu, memory, or your own.' }),
  title: Type.String(),
  state: Type.Enum(STATES, { description: 'The last half hour, against the hours before.' }),
  summary: Type.String({ description: 'The figures, with their units.' }),
  since: Type.Union([Type.String(), Type.Null()], { description: 'When that began, if known.' }),
  now: Type.Optional(orNull('The latest value.')),
  usual: Type.Optional(orNull('The median of the hours before.')),
  peak: Type.Optional(orNull('The highest in the last half hour.')),
  source: Type.Optional(Type.String()),
  query: Type.Optional(Type.String()),
});

export const Findings = Type.Object({
  signals: Type.Array(Signal, { description: 'Those that have data.' }),
  not_checked: Type.Array(
    Type.Object({ name: Type.String(), title: Type.String(), reason: Type.String() }),
    { description: 'Those that have none, which says nothing of their health.' },
  ),
});
export type Findings = Static<typeof Findings>;

interface LazySource {
  backend: Backend;
  source: () => MetricsSource;
}

/** Reads a service's signals from whichever of Prometheus and Datadog is set up. */
export class MetricsCheck {
  /** The missing settings, if neither source is configured. */
  readonly needs: string | undefined;
  readonly #backends: Backend[];

  constructor(
    private readonly config: Config,
    private readonly ports: ConnectorPorts,
  ) {
    const all = [prometheus, datadog].map((connector) => new Backend(connector, config, ports));
    this.#backends = all.filter(({ needs }) => !needs);
    if (this.#backends.length === 0)
      this.needs = listOf(
        all.flatMap(({ needs }) => needs ?? []),
        'or',
      );
  }

  /** The calls that policies judge. A selector stands in for the unknown default queries. */
  underlyingCalls({ service, environment }: Target): UnderlyingCall[] {
    const own = Object.values(serviceSettings(this.config.services, service).metrics);
    return this.#backends.flatMap((backend) => {
      const env = backend.resolveEnvironment(environment);
      if (backend.connector !== datadog) {
        const queries = [`{service=${JSON.stringify(service)}}`, ...own];
        return queries.map((query) => rangeCall(query, 'now-3h', env));
      }
      const asked = { service, metrics: own, timeframe: '3h', aggregate: 'avg' };
      return [{ tool: 'datadog_get_metrics', arguments: { ...asked, ...(env && { env }) } }];
    });
  }

  async run(target: Target, bounds: CallLimits): Promise<Findings> {
    if (this.needs) {
      throw new SkillrailError('not_configured', 'Neither Prometheus nor Datadog is configured.', {
        fix: `Set ${this.needs} in the config.`,
      });
    }
    const end = this.ports.clock.now();
    const fallbackDeadline = deadline(
      this.ports.clock,
      FALLBACK_AFTER_MS,
      () => new SkillrailError('timeout', 'Prometheus did not answer in time.'),
    );
    const withDeadline = {
      ...bounds,
      signal: AbortSignal.any([bounds.signal, fallbackDeadline.signal]),
    };
    const sources = this.#backends.map((backend, index, all) =>
      this.#open(backend, target, end, index < all.length - 1 ? withDeadline : bounds),
    );
    const own = serviceSettings(this.config.services, target.service).metrics;
    const names = [...new Set([...Object.keys(SIGNALS), ...Object.keys(own)])];
    const outcomes = await Promise.all(
      names.map(async (name) => ({ name, ...(await readSignal(name, own[name], sources, end)) })),
    ).finally(() => fallbackDeadline.clear());

    const signals = outcomes.flatMap(({ signal }) => signal ?? []);
    const outage = outcomes.flatMap(({ errors }) => errors).find(({ isTransient }) => isTransient);
    if (outage && signals.length === 0) throw outage;
    const where = listOf(
      this.#backends.map(({ connector }) => connector.title),
      'or',
    );
    return {
      signals,
      not_checked: outcomes
        .filter(({ signal }) => !signal)
        .map(({ name, errors }) => ({
          name,
          title: titleOf(name),
          reason:
            errors.map(explain).join(' ') ||
            (own[name]
              ? 'Its query in the config finds no data.'
              : `No usual metric in ${where} has data for ${target.service}. Give a query under services in the config.`),
        })),
    };
  }

  /** Connects lazily, so that a connector without this environment fails only its own reads. */
  #open(backend: Backend, target: Target, end: number, bounds: CallLimits): LazySource {
    const period = { start: end - PERIOD_MS, end };
    const open = (): MetricsSource => {
      const { http, settings } = backend.connect(target.environment, bounds);
      return backend.connector === datadog
        ? new DatadogMetrics(http, (settings.tags as string[] | undefined) ?? [], target, period)
        : new PrometheusMetrics(http, target, period);
    };
    let source: MetricsSource | undefined;
    return { backend, source: () => (source ??= open()) };
  }
}

/** Uses the first source and query with current data, or else the first with older data. */
async function readSignal(
  name: string,
  setting: string | undefined,
  sources: LazySource[],
  end: number,
): Promise<{ signal?: Static<typeof Signal>; errors: SkillrailError[] }> {
  const errors: SkillrailError[] = [];
  let stopped: Static<typeof Signal> | undefined;
  for (const { backend, source } of sources) {
    const isDatadog = backend.connector === datadog;
    if (setting && sources.length > 1 && DATADOG_QUERY.test(setting) !== isDatadog) continue;
    try {
      const results = setting
        ? [await source().own(setting, isSignal(name) ? SIGNALS[name].unit : 'plain')]
        : isSignal(name)
          ? source().defaults(name)
          : [];
      for await (const result of results) {
        const worst = worstOf(name, result, end);
        const signal = worst && { ...worst, source: backend.connector.name };
        if (signal && signal.state !== 'stopped') return { signal, errors };
        stopped ??= signal;
      }
    } catch (error) {
      const isMistyped = setting && error instanceof HttpError && [400, 422].includes(error.status);
      const fix = 'Correct its query under services in the config.';
      errors.push(
        isMistyped ? new SkillrailError(error.code, error.message, { fix }) : expectedError(error),
      );
    }
  }
  return { signal: stopped, errors };
}

function worstOf(
  name: string,
  result: QueryResult,
  end: number,
): Static<typeof Signal> | undefined {
  const { query, unit, title = titleOf(name), series } = result;
  const compared = series.flatMap(({ label, points }) => {
    const comparison = compare(points, unit, end);
    return comparison ? [{ label, ...comparison }] : [];
  });
  // Ignore stopped series while others continue, because a replaced pod's series just ends.
  const running = compared.filter(({ state }) => state !== 'stopped');
  const [worst] = (running.length > 0 ? running : compared).sort(
    (a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || (b.peak ?? 0) - (a.peak ?? 0),
  );
  if (!worst) return undefined;
  const { label, since, summary, ...figures } = worst;
  return {
    name,
    title,
    ...figures,
    summary: compared.length > 1 ? `${summary}, for ${label}` : summary,
    since: since === null ? null : isoTime(since),
    query,
  };
}

function titleOf(name: string): string {
  return isSignal(name) ? SIGNALS[name].title : name;
}
