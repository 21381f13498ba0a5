import { settingPattern } from '../../catalog/index.js';
import type { HttpClient, Period } from '../http/index.js';
import { pointsOf, readRange } from '../prometheus/api.js';
import { escapeRegex, queryText } from '../prometheus/query-text.js';
import { filterByLocation, type Labels, type LocationLabels } from './location.js';
import type { MetricsSource, QueryResult, SignalName, Target, Unit } from './signals.js';

const STEP_SECONDS = 30;
/** The shortest window with two samples at a 60 s scrape interval, to preserve peaks. */
const WINDOW = '[2m]';

const LOCATION_LABELS: LocationLabels = {
  environment: ['environment', 'env', 'deployment_environment_name', 'deployment_environment'],
  namespace: [
    'destination_workload_namespace',
    'exported_namespace',
    'k8s_namespace_name',
    'kubernetes_namespace',
    'namespace',
  ],
  cluster: ['cluster', 'k8s_cluster_name'],
};
const STATUS = [
  'http_response_status_code',
  'http_status_code',
  'response_code',
  'status_code',
  'code',
  'status',
  'grpc_code',
];
const GRPC_ERRORS = 'Unknown|Internal|Unavailable|DeadlineExceeded|DataLoss|Unimplemented';
/** Stricter than `-.*`, which would match checkout-worker's pods for checkout. */
const POD_SUFFIX =
  '-(([0-9a-f]{8,10}|[4-9bcdf]{6,7})-[a-z0-9]{5}|[0-9]+|[b-df-hj-np-tv-xz24-9]{5})';

/** Request counters with their histograms, in order of preference. */
const REQUESTS = [
  ...[
    'http_server_request_duration_seconds',
    'http_server_duration_milliseconds',
    'http_server_requests_seconds',
    'flask_http_request_duration_seconds',
  ].map((name) => ({ counter: `${name}_count`, histogram: name })),
  { counter: 'http_requests_total', histogram: 'http_request_duration_seconds' },
  { counter: 'http_request_duration_seconds_count', histogram: 'http_request_duration_seconds' },
  { counter: 'grpc_server_handled_total', histogram: 'grpc_server_handling_seconds' },
  { counter: 'istio_requests_total', histogram: 'istio_request_duration_milliseconds' },
];
const USAGE = {
  cpu: { container: 'container_cpu_usage_seconds_total', process: 'process_cpu_seconds_total' },
  memory: {
    container: 'container_memory_working_set_bytes',
    process: 'process_resident_memory_bytes',
  },
};
const METRICS = [
  ...REQUESTS.map(({ counter }) => counter),
  ...Object.values(USAGE).flatMap((names) => Object.values(names)),
];

/** The target's series of one metric. */
interface Found {
  matchers: string;
  rows: Labels[];
}

/** Discovers which common metrics and labels the service has, and builds queries from them. */
export class PrometheusMetrics implements MetricsSource {
  #discovered: Promise<Labels[]> | undefined;

  constructor(
    private readonly http: HttpClient,
    private readonly target: Target,
    private readonly period: Period,
  ) {}

  own(setting: string, unit: Unit): Promise<QueryResult> {
    const patterns = { query: settingPattern(setting, this.target) };
    return this.#read(queryText(setting, { patterns }), unit);
  }

  defaults(signal: SignalName): AsyncIterable<QueryResult> {
    return signal === 'cpu' || signal === 'memory' ? this.#usage(signal) : this.#requests(signal);
  }

  async *#requests(signal: 'error_rate' | 'latency' | 'traffic'): AsyncIterable<QueryResult> {
    for await (const [{ counter, histogram }, { matchers, rows }] of this.#findEach(REQUESTS)) {
      const rate = (metric: string, more = ''): string =>
        `rate(${metric}{${matchers}${more}}${WINDOW})`;
      // Istio counts a request at both ends, and only the caller sees a request that never arrives.
      const hasEnds = rows.some((row) => row.reporter === 'destination');
      const sum = hasEnds ? 'sum by (reporter) ' : 'sum';
      const worst = (query: string): string => (hasEnds ? `max(${query})` : query);
      const all = `${sum}(${rate(counter)})`;
      if (signal === 'traffic') yield this.#read(worst(all), 'requests');
      if (signal === 'error_rate') {
        const faults = errorMatcher(rows);
        if (faults)
          yield this.#read(
            worst(`(${sum}(${rate(counter, faults)}) or 0 * ${all}) / ${all}`),
            'share',
          );
      }
      if (signal === 'latency') {
        const toSeconds = histogram.endsWith('milliseconds') ? ' / 1000' : '';
        const part = (name: string, more = ''): string =>
          rate(`${histogram}_${name}`, (hasEnds ? ', reporter="destination"' : '') + more);
        const p95 = `histogram_quantile(0.95, sum by (le) (${part('bucket')}))`;
        const mean = `sum(${part('sum')}) / sum(${part('count')})`;
        // Past the histogram's last bound, Prometheus gives that bound as the quantile.
        const inBounds = `max(sum by (le) (${part('bucket', ', le!="+Inf"')}))`;
        const past = await this.#read(
          `${inBounds} < 0.95 * sum(${part('bucket', ', le="+Inf"')})`,
          'plain',
        );
        const title = past.series.length > 0 ? 'Latency (p95, at least)' : 'Latency (p95)';
        yield this.#read(p95 + toSeconds, 'seconds', title);
        yield this.#read(mean + toSeconds, 'seconds', 'Latency (mean)');
      }
    }
  }

  /** Reads the busiest container or process, because a sum would hide one at its limit. */
  async *#usage(resource: 'cpu' | 'memory'): AsyncIterable<QueryResult> {
    const [over, unit, title] =
      resource === 'cpu'
        ? (['rate', 'cores', 'CPU'] as const)
        : (['max_over_time', 'bytes', 'Memory'] as const);
    const { container, process } = USAGE[resource];
    const pods = await this.#find(container);
    if (pods) {
      const each = 'max by (cluster, namespace, pod, container)';
      const used = `${each} (${over}(${container}{${pods.matchers}, container!~"|POD"}${WINDOW}))`;
      const limit = `${each} (kube_pod_container_resource_limits{${pods.matchers}, resource="${resource}"})`;
      // Use ratios only if every container has a limit, so a sidecar's does not stand for the pod.
      yield this.#read(
        `max(${used} / ${limit}) unless on () (${used} unless on (cluster, namespace, container) ${limit})`,
        'of_limit',
        `${title} (of limit)`,
      );
      yield this.#read(`max(${used})`, unit);
    }
    const processes = await this.#find(process);
    if (processes)
      yield this.#read(`max(${over}(${process}{${processes.matchers}}${WINDOW}))`, unit);
  }

  /** Yields each metric family that has series in the target's location. */
  async *#findEach<T extends { counter: string }>(families: T[]): AsyncIterable<[T, Found]> {
    const discovered = await this.#discover();
    const counters = discovered.filter((row) =>
      families.some(({ counter }) => counter === row.__name__),
    );
    const here = new Set(
      filterByLocation(counters, LOCATION_LABELS, this.target).map((row) => row.__name__),
    );
    for (const family of families) {
      const found = here.has(family.counter) && (await this.#find(family.counter));
      if (found) yield [family, found];
    }
  }

  async #find(metric: string): Promise<Found | undefined> {
    const all = (await this.#discover()).filter((row) => row.__name__ === metric);
    const here = filterByLocation(all, LOCATION_LABELS, this.target);
    const serviceMatcher = this.#serviceMatchers().find((matcher) =>
      here.some((row) => row.serviceMatcher === matcher),
    );
    if (!serviceMatcher) return undefined;
    const rows = here.filter((row) => row.serviceMatcher === serviceMatcher);
    const locations = Object.values(LOCATION_LABELS)
      .flat()
      .filter((label) => all.some((row) => row[label]))
      .map((label) =>
        oneOf(
          label,
          rows.map((row) => row[label] ?? ''),
        ),
      );
    return { matchers: [serviceMatcher, ...locations].join(', '), rows };
  }

  /** The label matchers that may identify the service. */
  #serviceMatchers(): string[] {
    const { service } = this.target;
    const exact = ['destination_workload', 'service_name', 'service', 'app', 'application'];
    return [
      ...exact.map((label) => `${label}=${JSON.stringify(service)}`),
      `job=~${JSON.stringify(`(.+/)?${escapeRegex(service)}`)}`,
      `pod=~${JSON.stringify(escapeRegex(service) + POD_SUFFIX)}`,
    ];
  }

  /** Returns one row per combination of metric, service matcher, location and status. */
  #discover(): Promise<Labels[]> {
    const { start, end } = this.period;
    const by = ['__name__', 'reporter', ...Object.values(LOCATION_LABELS).flat(), ...STATUS].join(
      ', ',
    );
    const ask = async (serviceMatcher: string): Promise<Labels[]> => {
      // Match Istio metrics by destination: a pod's labels also mark the requests it sends.
      const names = METRICS.filter(
        (name) => name.startsWith('istio') === serviceMatcher.startsWith('destination'),
      );
      const seen = `last_over_time({__name__=~"${names.join('|')}", ${serviceMatcher}}[${(end - start) / 1000}s])`;
      const once = { start: end, end, step: STEP_SECONDS };
      const { data } = await readRange(this.http, `count by (${by}) (${seen})`, once);
      return data.result.map(({ metric }) => ({ ...metric, serviceMatcher }));
    };
    return (this.#discovered ??= Promise.all(this.#serviceMatchers().map(ask)).then((rows) =>
      rows.flat(),
    ));
  }

  async #read(query: string, unit: Unit, title?: string): Promise<QueryResult> {
    const { data } = await readRange(this.http, query, { ...this.period, step: STEP_SECONDS });
    const series = data.result.map(({ metric: { __name__, ...labels }, values }) => ({
      label: Object.values(labels).join(' '),
      points: pointsOf(values),
    }));
    return { query, unit, title, series };
  }
}

/** Undefined if no label holds status codes, because an empty match would look like no errors. */
function errorMatcher(rows: Labels[]): string | undefined {
  if (rows.some((row) => row.grpc_code)) return `, grpc_code=~"${GRPC_ERRORS}"`;
  const label = STATUS.find((name) =>
    rows.some((row) => /^[1-5](\d\d|xx)$/i.test(row[name] ?? '')),
  );
  return label && `, ${label}=~"5.."`;
}

function oneOf(label: string, values: string[]): string {
  const [only, ...more] = [...new Set(values)];
  if (more.length === 0) return `${label}=${JSON.stringify(only)}`;
  return `${label}=~${JSON.stringify([only ?? '', ...more].map(escapeRegex).join('|'))}`;
}
