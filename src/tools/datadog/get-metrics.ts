import { Type, type Static } from 'typebox';
import { parseDurationMs } from '../../core/duration.js';
import { invalidInput } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { isoTime } from '../http/index.js';
import { summarise, Summary } from '../http/series.js';
import { NullableString } from '../shared/schemas.js';
import { assertPlain, assertTagValue, readSeries, type Timeseries } from './api.js';
import { connector } from './connector.js';

const METRIC_NAME = /^[A-Za-z][\w.]*$/;
/** Over longer periods Datadog averages several readings into each point, which hides peaks. */
const UNAVERAGED_SECONDS = 3600;

const Series = Type.Object({
  metric: Type.String(),
  unit: NullableString,
  ...Summary.properties,
});

export const getMetrics = connector.tool({
  name: 'datadog_get_metrics',
  description:
    "Gives the minimum, maximum, average, first and last value of each of a service's metrics.",
  effect: 'read',
  input: Type.Object({
    service: Type.String({ description: 'The value of the service tag.' }),
    metrics: Type.Array(Type.String(), {
      minItems: 1,
      maxItems: 20,
      description: 'Names, such as system.cpu.user.',
    }),
    timeframe: Type.String({
      default: 'last_10_minutes',
      description: 'How far back, such as last_10_minutes, last_hour or 10m.',
    }),
    aggregate: Type.Enum(['avg', 'sum', 'min', 'max'], {
      default: 'avg',
      description: "How the service's hosts are combined.",
    }),
  }),
  output: Type.Object({
    series: Type.Array(Series, { description: 'One a metric. With no data its figures are null.' }),
    no_data: Type.Array(Type.String(), { description: 'The metrics that have no points.' }),
    start: Type.String(),
    end: Type.String(),
  }),
  main: 'series',
  examples: [
    {
      input: {
        service: 'checkout',
        metrics: ['system.cpu.user'],
        timeframe: 'last_10_minutes',
        aggregate: 'avg',
      },
      output: {
        series: [
          {
            metric: 'system.cpu.user',
            unit: 'percent',
            points: 40,
            min: 21.5,
            max: 93.1,
            avg: 58.4,
            first: 22,
            last: 91.7,
            max_at: '2026-01-05T08:58:45Z',
          },
        ],
        no_data: [],
        start: '2026-01-05T08:50:00Z',
        end: '2026-01-05T09:00:00Z',
      },
    },
  ],
  async run({ service, metrics, timeframe, aggregate }, { http, settings, clock }) {
    assertTagValue(service, "a service's name");
    for (const metric of metrics) {
      assertPlain(metric, METRIC_NAME, "a metric's name", 'letters, digits, "_" and "."');
    }
    const scope = [`service:${service}`, ...(settings.tags ?? [])].join(',');
    const to = Math.floor(clock.now() / 1000);
    const from = to - secondsIn(timeframe);

    const series: Static<typeof Series>[] = [];
    for (const metric of metrics) {
      // A query that groups by nothing has at most one series.
      const read = async (rollup = ''): Promise<Timeseries | undefined> => {
        const query = `${aggregate}:${metric}{${scope}}${rollup}`;
        return (await readSeries(http, { from, to, query }, metric))[0];
      };
      const found = await read();
      const summary = summarise(found?.points ?? []);
      const isAveraged = summary.points > 0 && to - from > UNAVERAGED_SECONDS;
      const peaks = isAveraged ? await read('.rollup(max)') : undefined;
      const { max, max_at } = peaks ? summarise(peaks.points) : summary;
      series.push({ metric, unit: found?.unit ?? null, ...summary, max, max_at });
    }
    return {
      series,
      no_data: series.filter(({ points }) => points === 0).map(({ metric }) => metric),
      start: isoTime(from * 1000),
      end: isoTime(to * 1000),
    };
  },
  fact({ series, no_data }) {
    if (no_data.length === series.length) return 'no series';
    const all = count(series.length, 'metric');
    return no_data.length > 0 ? `${all}, ${no_data.length} with no data` : all;
  },
});

function secondsIn(timeframe: string): number {
  const [, amount = '1', unit] =
    /^last_(?:(\d+)_?)?(s(?:econd)?|m(?:inute)?|h(?:our)?|d(?:ay)?)s?$/.exec(timeframe) ?? [];
  const ms = parseDurationMs(unit ? amount + unit.charAt(0) : timeframe);
  if (ms) return Math.ceil(ms / 1000);
  throw invalidInput(
    '"timeframe" is not a length of time.',
    'Write it as last_10_minutes, last_hour or 10m.',
  );
}
