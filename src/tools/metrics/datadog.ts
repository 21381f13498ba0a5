import { fillSetting, settingPattern } from '../../catalog/index.js';
import { assertTagValue, readSeries, type Timeseries } from '../datadog/api.js';
import type { HttpClient, Period } from '../http/index.js';
import type { Point } from '../http/series.js';
import { filterByLocation, type Labels, type LocationLabels } from './location.js';
import type { MetricsSource, QueryResult, SignalName, Target, Unit } from './signals.js';

/** Server span names. `http.request` is last, as some tracers use it for client calls. */
const SPANS = [
  'http.server.request',
  'web.request',
  'servlet.request',
  'netty.request',
  'express.request',
  'flask.request',
  'django.request',
  'fastapi.request',
  'rack.request',
  'aspnet_core.request',
  'grpc.server',
  'http.request',
];
const TRACE_LABELS: LocationLabels = { environment: ['env'], namespace: [], cluster: [] };
const POD_LABELS: LocationLabels = {
  environment: ['env'],
  namespace: ['kube_namespace'],
  cluster: ['kube_cluster_name'],
};
const USAGE = {
  cpu: { metric: 'kubernetes.cpu.usage.total', unit: 'cores', perUnit: 1e9 },
  memory: { metric: 'kubernetes.memory.working_set', unit: 'bytes', perUnit: 1 },
} as const;
/** The latest counts are incomplete for this long, and would look like a drop. */
const INGEST_DELAY_MS = 90_000;

export class DatadogMetrics implements MetricsSource {
  #span: Promise<{ span: string; scope: string } | undefined> | undefined;
  #pods: Promise<string | undefined> | undefined;
  #hits: Promise<QueryResult> | undefined;

  constructor(
    private readonly http: HttpClient,
    private readonly tags: string[],
    private readonly target: Target,
    private readonly period: Period,
  ) {}

  async own(setting: string, unit: Unit): Promise<QueryResult> {
    for (const value of settingPattern(setting, this.target).values)
      assertTagValue(value, "a tag's value");
    return this.#read(fillSetting(setting, this.target), unit);
  }

  async *defaults(signal: SignalName): AsyncIterable<QueryResult> {
    if (signal === 'cpu' || signal === 'memory') {
      const scope = await (this.#pods ??= this.#findPods());
      if (!scope) return;
      const { metric, unit, perUnit } = USAGE[signal];
      const divided = perUnit === 1 ? '' : ` / ${perUnit}`;
      yield this.#read(`max:${metric}{${scope}}.rollup(max, 60)${divided}`, unit);
      return;
    }
    const found = await (this.#span ??= this.#findSpan());
    if (!found) return;
    const { span, scope } = found;
    const rate = (kind: string): Promise<QueryResult> =>
      this.#read(`sum:trace.${span}.${kind}{${scope}}.as_rate()`, 'requests');
    if (signal === 'latency') {
      yield {
        ...(await this.#read(`p95:trace.${span}{${scope}}`, 'seconds')),
        title: 'Latency (p95)',
      };
      return;
    }
    const hits = await (this.#hits ??= rate('hits'));
    yield signal === 'traffic' ? hits : errorRatio(await rate('errors'), hits);
  }

  async #findSpan(): Promise<{ span: string; scope: string } | undefined> {
    const scope = this.#scope('service');
    const queries = SPANS.map((span) => `sum:trace.${span}.hits{${scope}} by {env}`);
    const found = (await this.#query(queries.join(','))).map(labelsOf);
    const here = filterByLocation(found, TRACE_LABELS, this.target);
    const span = SPANS.find((name) => here.some(({ metric }) => metric === `trace.${name}.hits`));
    return span ? { span, scope: scope + tagFilters(found, here, TRACE_LABELS) } : undefined;
  }

  async #findPods(): Promise<string | undefined> {
    const by = Object.values(POD_LABELS).join(',');
    for (const scope of [this.#scope('service'), this.#scope('kube_deployment')]) {
      const found = (await this.#query(`max:${USAGE.memory.metric}{${scope}} by {${by}}`)).map(
        labelsOf,
      );
      if (found.length > 0)
        return (
          scope + tagFilters(found, filterByLocation(found, POD_LABELS, this.target), POD_LABELS)
        );
    }
    return undefined;
  }

  #scope(tag: string): string {
    assertTagValue(this.target.service, "a service's name");
    return [`${tag}:${this.target.service}`, ...this.tags].join(',');
  }

  #query(query: string): Promise<Timeseries[]> {
    const { start, end } = this.period;
    const [from, to] = [Math.floor(start / 1000), Math.floor((end - INGEST_DELAY_MS) / 1000)];
    return readSeries(this.http, { from, to, query }, this.target.service);
  }

  async #read(query: string, unit: Unit): Promise<QueryResult> {
    const series = await this.#query(query);
    return {
      query,
      unit,
      series: series.map(({ tags, points }) => ({ label: tags.join(' '), points })),
    };
  }
}

/** Computes the error ratio. Datadog omits points and series that have no errors. */
function errorRatio(errors: QueryResult, hits: QueryResult): QueryResult {
  const failed = new Map(errors.series[0]?.points);
  const points = (hits.series[0]?.points ?? []).map(([time, all]): Point => [
    time,
    Number(failed.get(time) ?? 0) / Number(all ?? NaN),
  ]);
  return {
    query: `${errors.query} / ${hits.query}`,
    unit: 'share',
    series: [{ label: '', points }],
  };
}

/** A series that lacks a tag is grouped under `N/A`. */
function labelsOf({ metric = '', tags }: Timeseries): Labels {
  const pairs = tags.map((tag): [string, string] => [
    tag.split(':', 1)[0] ?? '',
    tag.slice(tag.indexOf(':') + 1),
  ]);
  return { ...Object.fromEntries(pairs.filter(([, value]) => value !== 'N/A')), metric };
}

/** Builds the tag filters that select the chosen series. Repeated values of one tag are ORed. */
function tagFilters(found: Labels[], chosen: Labels[], location: LocationLabels): string {
  const tags = Object.values(location)
    .flat()
    .flatMap((tag) => {
      const valuesIn = (rows: Labels[]): string[] => [
        ...new Set(rows.flatMap((row) => row[tag] ?? [])),
      ];
      const wanted = valuesIn(chosen);
      if (chosen.every((row) => row[tag])) return wanted.map((value) => `${tag}:${value}`);
      return valuesIn(found).flatMap((value) => (wanted.includes(value) ? [] : `!${tag}:${value}`));
    });
  return tags.map((tag) => `,${tag}`).join('');
}
