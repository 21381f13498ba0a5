import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';
import { isoTime, path, readWindow, windowArguments } from '../http/index.js';
import {
  answerOf,
  Labels,
  Matrix,
  SummarisedSeries,
  summariseMatrix,
  Warnings,
} from '../prometheus/api.js';
import { inspectQuery, queryText } from '../prometheus/query-text.js';
import { connector } from './connector.js';

export const NANOSECONDS_PER_MS = 1_000_000n;

/** Epoch nanoseconds and a line. Metadata may follow. */
const Entry = Type.Unsafe<[string, string]>({
  type: 'array',
  minItems: 2,
  items: [{ type: 'string', pattern: '^\\d{1,19}$' }, { type: 'string' }],
});
export const Streams = Type.Array(Type.Object({ stream: Labels, values: Type.Array(Entry) }));
const Answer = answerOf(
  Type.Union([Type.Object({ resultType: Type.Literal('streams'), result: Streams }), Matrix]),
);

const Line = Type.Object({ time: Type.String(), labels: Labels, line: Type.String() });

export const query = connector.tool({
  name: 'loki_query',
  description:
    'Runs LogQL over a period. A log query gives its lines, newest first; a metric query gives a summary of each series.',
  effect: 'read',
  input: Type.Object({
    query: Type.String({ minLength: 1, description: 'LogQL.' }),
    ...windowArguments,
    limit: Type.Integer({
      minimum: 1,
      maximum: 5000,
      default: 100,
      description: 'The most lines, or series, to return.',
    }),
  }),
  output: Type.Object({
    kind: Type.Enum(['lines', 'series']),
    results: Type.Union([Type.Array(Line), Type.Array(SummarisedSeries)]),
    truncated: Type.Boolean({ description: 'True when limit may have left some out.' }),
    start: Type.String(),
    end: Type.String(),
    warnings: Warnings,
  }),
  main: 'results',
  examples: [
    {
      input: { query: '{app="checkout"} |= "ERROR"', start: 'now-10m', end: 'now', limit: 100 },
      output: {
        kind: 'lines',
        results: [
          {
            time: '2026-01-05T08:59:41.250Z',
            labels: { app: 'checkout' },
            line: 'ERROR Pool exhausted',
          },
        ],
        truncated: false,
        start: '2026-01-05T08:50:00Z',
        end: '2026-01-05T09:00:00Z',
        warnings: [],
      },
    },
  ],
  patternArguments: ['query'],
  inspect: inspectQuery,
  async run(input, connection) {
    const { limit } = input;
    const { start, end } = readWindow(input, connection.clock.now());
    const reply = await connection.http.read({
      path: path`/loki/api/v1/query_range`,
      query: {
        query: queryText(input.query, connection),
        start: String(BigInt(start) * NANOSECONDS_PER_MS),
        end: String(BigInt(end) * NANOSECONDS_PER_MS),
        limit,
        direction: 'backward',
      },
    });
    const { data, warnings = [] } = reply.json(Answer);
    const rest = { start: isoTime(start), end: isoTime(end), warnings };
    if (data.resultType === 'matrix') {
      const series = summariseMatrix(data);
      const truncated = series.length > limit;
      return { kind: 'series' as const, results: series.slice(0, limit), truncated, ...rest };
    }
    const lines = newestFirst(data.result);
    // Loki reports no total, so a full page is the only sign of more lines.
    const truncated = lines.length >= limit;
    return { kind: 'lines' as const, results: lines.slice(0, limit), truncated, ...rest };
  },
  fact({ kind, results, truncated, warnings }) {
    const noun = kind === 'lines' ? 'line' : 'series';
    const found = results.length > 0 ? count(results.length, noun, kind) : `no ${kind}`;
    return `${found}${truncated ? ' (truncated)' : ''}${warnings.length > 0 ? ', with warnings' : ''}`;
  },
});

export function newestFirst(streams: Static<typeof Streams>): Static<typeof Line>[] {
  return streams
    .flatMap(({ stream: labels, values }) =>
      values.map(([time, line]) => ({ at: BigInt(time), labels, line })),
    )
    .sort((a, b) => Number(b.at - a.at))
    .map(({ at, ...entry }) => ({ time: isoTime(Number(at / NANOSECONDS_PER_MS)), ...entry }));
}
