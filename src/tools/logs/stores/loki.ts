import { Type } from 'typebox';
import { settingPattern } from '../../../catalog/index.js';
import { path, type HttpClient, type Period } from '../../http/index.js';
import { NANOSECONDS_PER_MS, newestFirst, Streams } from '../../loki/query.js';
import { answerOf, Labels, Sample } from '../../prometheus/api.js';
import { inBatches } from '../../shared/batches.js';
import { dimensionsOf, fieldsFor, type Fields } from './fields.js';
import {
  fillSelectors,
  filtersFor,
  labelOf,
  LEVEL_IN_TEXT,
  PARSERS,
  serviceSelector,
} from './logql.js';
import {
  sumOf,
  type LogStore,
  type LineBatch,
  type Search,
  type LogCounts,
  type Tally,
} from './store.js';

/** Loki's default for max_entries_limit_per_query. */
const PAGE = 5000;
/** Loki returns only a period's newest lines, so the period is sampled in this many slices. */
const SLICES = 10;

const LabelNames = Type.Object({
  data: Type.Optional(Type.Union([Type.Array(Type.String()), Type.Null()])),
});
const Counts = answerOf(
  Type.Object({ result: Type.Array(Type.Object({ metric: Labels, value: Sample })) }),
);
const Lines = answerOf(Type.Object({ result: Streams }));

export const lokiStore: LogStore = {
  setting: 'selector',
  calls(workload, { selector }) {
    const queries = selector
      ? fillSelectors(selector, workload)
      : [`{service_name=${JSON.stringify(workload.service.toLowerCase())}}`];
    return queries.map((query) => ({ tool: 'loki_query', arguments: { query, limit: 100 } }));
  },
  aggregate: (search, http) => new StreamSearch(search, http).aggregate(),
};

class StreamSearch {
  constructor(
    private readonly search: Search,
    private readonly http: HttpClient,
  ) {}

  async aggregate(): Promise<LogCounts> {
    const { workload, settings } = this.search;
    // Throws when the selector needs a value that is not given.
    if (settings.selector) settingPattern(settings.selector, workload);
    const usual = fieldsFor(settings, (name) => [
      labelOf(name),
      labelOf(name).replace(/^./, (first) => first.toUpperCase()),
    ]);
    const labels = await this.#labels();
    // Use these names only as stream labels. In a line they often mean something else.
    const ofStreams = (names: string[]): string[] => names.filter((name) => labels.includes(name));
    const fields: Fields = {
      ...usual,
      level: settings.fields.level
        ? usual.level
        : [...usual.level, LEVEL_IN_TEXT, 'detected_level'],
      service: settings.fields.service ? usual.service : ofStreams(usual.service),
      workload: ofStreams(usual.workload),
      namespace: ofStreams(usual.namespace),
      cluster: ofStreams(usual.cluster),
    };
    const selectors = settings.selector
      ? fillSelectors(settings.selector, workload)
      : ofStreams([...fields.service, ...fields.workload]).map((label) =>
          serviceSelector(label, workload.service),
        );

    let found: Pick<LogCounts, 'tallies' | 'incomplete'> = { tallies: [], incomplete: null };
    for (const location of selectors) {
      const { counts, warning } = await this.#count(
        `${location} ${PARSERS}`,
        dimensionsOf(fields),
        this.search,
      );
      const tallies = counts.map((counted) => ({
        location,
        owner: 'shared' as const,
        hint: '',
        ...counted,
      }));
      found = { tallies, incomplete: warning ?? found.incomplete };
      if (tallies.length > 0) break;
    }
    const usedLabels = dimensionsOf(fields).filter((label) =>
      found.tallies.some(({ values }) => values[label]),
    );
    return {
      searched: (settings.selector && selectors[0]) || 'Loki',
      fields,
      ...found,
      read: (tallies, maxLines, pick) => this.#read(tallies, usedLabels, maxLines, pick),
    };
  }

  async #labels(): Promise<string[]> {
    const reply = await this.http.read({
      path: path`/loki/api/v1/labels`,
      query: nanoseconds(this.search),
    });
    return reply.json(LabelNames).data ?? [];
  }

  async #count(
    lines: string,
    labels: string[],
    { start, end }: Period,
  ): Promise<{ counts: Pick<Tally, 'values' | 'count'>[]; warning?: string }> {
    const by = labels.length > 0 ? ` by (${labels.join(', ')})` : '';
    const reply = await this.http.read({
      path: path`/loki/api/v1/query`,
      query: {
        query: `sum${by} (count_over_time(${lines} [${end - start}ms]))`,
        time: String(BigInt(end) * NANOSECONDS_PER_MS),
      },
    });
    const { data, warnings = [] } = reply.json(Counts);
    const counts = data.result.map(({ metric, value }) => ({
      values: metric,
      count: Number(value[1]),
    }));
    return { counts, warning: warnings[0] };
  }

  async #read(
    tallies: Tally[],
    labels: string[],
    maxLines: number,
    pick: 'fair' | 'any',
  ): Promise<LineBatch> {
    const location = tallies[0]?.location ?? '';
    const query = `${location} ${PARSERS} ${filtersFor(tallies, labels)}`;
    const total = sumOf(tallies);
    const pages =
      pick === 'any' || total < Math.min(maxLines, PAGE)
        ? [{ ...this.search, limit: Math.min(maxLines, PAGE) }]
        : await this.#slices(query, maxLines);
    const batches = await inBatches(pages, 5, async ({ limit, ...period }) => {
      const reply = await this.http.read({
        path: path`/loki/api/v1/query_range`,
        query: { query, ...nanoseconds(period), limit, direction: 'backward' },
      });
      return { entries: newestFirst(reply.json(Lines).data.result), bytes: reply.text.length };
    });
    const lines = batches
      .flatMap(({ entries }) => entries)
      .map(({ time, labels, line }) => ({
        time: Date.parse(time),
        location,
        values: labels,
        text: line.trimStart().startsWith('{') ? undefined : line,
      }));
    return { lines, bytes: batches.reduce((sum, { bytes }) => sum + bytes, 0) };
  }

  /** Splits the period into slices, each with a proportional share of `maxLines`. */
  async #slices(query: string, maxLines: number): Promise<(Period & { limit: number })[]> {
    const { start, end } = this.search;
    const edge = (at: number): number => start + Math.round(((end - start) * at) / SLICES);
    const periods = Array.from({ length: SLICES }, (_, at) => ({
      start: edge(at),
      end: edge(at + 1),
    }));
    const slices = await inBatches(periods, 5, async (period) => {
      const { counts } = await this.#count(query, [], period);
      return { ...period, count: counts[0]?.count ?? 0 };
    });
    const total = slices.reduce((sum, { count }) => sum + count, 0);
    const share = Math.min(1, maxLines / total, ...slices.map(({ count }) => PAGE / count));
    return slices
      .filter(({ count }) => count > 0)
      .map(({ count, ...period }) => ({
        ...period,
        limit: Math.min(PAGE, Math.ceil(count * share)),
      }));
  }
}

/** Shifts the period by 1 ns: counts cover (start, end], while log queries cover [start, end). */
function nanoseconds({ start, end }: Period): { start: string; end: string } {
  const after = (ms: number): string => String(BigInt(ms) * NANOSECONDS_PER_MS + 1n);
  return { start: after(start), end: after(end) };
}
