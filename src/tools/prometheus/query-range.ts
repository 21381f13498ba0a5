import { Type } from 'typebox';
import { formatDuration, parseDurationMs } from '../../core/duration.js';
import { invalidInput } from '../../core/errors.js';
import { isoTime, readWindow, windowArguments } from '../http/index.js';
import { totalFields, seriesLimit } from '../http/series.js';
import {
  describeAnswer,
  readRange,
  SummarisedSeries,
  summariseMatrix,
  Warnings,
  type Range,
} from './api.js';
import { connector } from './connector.js';
import { inspectQuery, queryText } from './query-text.js';

const FIRST_STEPS = 120;
/** Prometheus refuses more than 11,000. */
const MAX_STEPS = 10_080;
/** The shortest and longest common scrape intervals, in seconds. */
const FINEST_STEP = 15;
const COARSE_STEP = 60;
/** About four times a point's size, so that an answer stays well under the limit. */
const BYTES_PER_POINT = 120;

export const queryRange = connector.tool({
  name: 'prometheus_query_range',
  description:
    'Evaluates PromQL over a period, and gives the minimum, maximum, average, first and last value of each series, highest peak first.',
  effect: 'read',
  input: Type.Object({
    query: Type.String({ minLength: 1, description: 'PromQL.' }),
    ...windowArguments,
    step: Type.Optional(
      Type.String({
        description: `The time between points, such as 30s. By default at most ${FINEST_STEP}s, if that many fit.`,
      }),
    ),
    limit: seriesLimit,
  }),
  output: Type.Object({
    series: Type.Array(SummarisedSeries),
    ...totalFields,
    start: Type.String(),
    end: Type.String(),
    step: Type.Optional(Type.String({ description: 'The time between points.' })),
    warnings: Warnings,
  }),
  main: 'series',
  examples: [
    {
      input: {
        query: 'sum by (job) (rate(errors_total[5m]))',
        start: 'now-1h',
        end: 'now',
        limit: 50,
      },
      output: {
        series: [
          {
            labels: { job: 'checkout' },
            points: 241,
            min: 0,
            max: 4.2,
            avg: 0.61,
            first: 0,
            last: 3.9,
            max_at: '2026-01-05T08:57:30Z',
          },
        ],
        total: 1,
        truncated: false,
        start: '2026-01-05T08:00:00Z',
        end: '2026-01-05T09:00:00Z',
        step: '15s',
        warnings: [],
      },
    },
  ],
  patternArguments: ['query'],
  inspect: inspectQuery,
  async run(input, connection) {
    const { start, end } = readWindow(input, connection.clock.now());
    const query = queryText(input.query, connection);
    const read = (step: number): Promise<Range> =>
      readRange(connection.http, query, { start, end, step });
    const seconds = (end - start) / 1000;

    let step = input.step ? stepSeconds(input.step) : Math.ceil(seconds / FIRST_STEPS);
    let range = await read(step);
    if (!input.step) {
      // Re-query with a finer step to catch short peaks, now that the number of series is known.
      const fitting = connection.limits.result_bytes / BYTES_PER_POINT / range.data.result.length;
      const finer = Math.max(FINEST_STEP, Math.ceil(seconds / Math.min(fitting, MAX_STEPS)));
      if (finer < step) range = await read((step = finer));
    }
    const stepText = formatDuration(step * 1000);
    const gap = `Points are ${stepText} apart, so a shorter peak may be missing. Ask for less time or fewer series.`;
    const series = summariseMatrix(range.data);
    return {
      series: series.slice(0, input.limit),
      total: series.length,
      truncated: series.length > input.limit,
      start: isoTime(start),
      end: isoTime(end),
      step: stepText,
      warnings: [...range.warnings, ...(!input.step && step > COARSE_STEP ? [gap] : [])],
    };
  },
  fact: describeAnswer,
});

function stepSeconds(step: string): number {
  const ms = parseDurationMs(step);
  if (ms) return ms / 1000;
  throw invalidInput('"step" is not a length of time.', 'Write it as 30s or 5m, or leave it out.');
}
