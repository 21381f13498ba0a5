import { Type } from 'typebox';
import { invalidInput } from '../../core/errors.js';
import { isoTime, path, readTime, TIME_FORMS } from '../http/index.js';
import { compact, totalFields, seriesLimit } from '../http/series.js';
import { NullableNumber } from '../shared/schemas.js';
import { answerOf, descending, describeAnswer, Labels, Sample, Warnings } from './api.js';
import { connector } from './connector.js';
import { inspectQuery, queryText } from './query-text.js';

const Answer = answerOf(
  Type.Union([
    Type.Object({
      resultType: Type.Literal('vector'),
      result: Type.Array(Type.Object({ metric: Labels, value: Type.Optional(Sample) })),
    }),
    Type.Object({ resultType: Type.Literal('scalar'), result: Sample }),
    Type.Object({ resultType: Type.Enum(['matrix', 'string']) }),
  ]),
);

export const query = connector.tool({
  name: 'prometheus_query',
  description: 'Evaluates PromQL at one time, and gives the value of each series, highest first.',
  effect: 'read',
  input: Type.Object({
    query: Type.String({ minLength: 1, description: 'PromQL.' }),
    time: Type.String({ default: 'now', description: `When: ${TIME_FORMS}.` }),
    limit: seriesLimit,
  }),
  output: Type.Object({
    series: Type.Array(Type.Object({ labels: Labels, value: NullableNumber }), {
      description: 'A value that is not a finite number, such as NaN, is null.',
    }),
    value: Type.Union(NullableNumber.anyOf, {
      description: 'Null unless there is exactly one series.',
    }),
    ...totalFields,
    time: Type.String(),
    warnings: Warnings,
  }),
  main: 'series',
  examples: [
    {
      input: { query: 'sum by (job) (up{job="checkout"})', time: 'now', limit: 50 },
      output: {
        series: [{ labels: { job: 'checkout' }, value: 3 }],
        value: 3,
        total: 1,
        truncated: false,
        time: '2026-01-05T09:00:00Z',
        warnings: [],
      },
    },
  ],
  patternArguments: ['query'],
  inspect: inspectQuery,
  async run(input, connection) {
    const time = isoTime(readTime('time', input.time, connection.clock.now()));
    const reply = await connection.http.read({
      path: path`/api/v1/query`,
      form: { query: queryText(input.query, connection), time },
    });
    const { data, warnings = [] } = reply.json(Answer);
    if (data.resultType !== 'vector' && data.resultType !== 'scalar') {
      throw invalidInput(
        'The query does not give one number per series.',
        'Wrap a range in a function such as rate(), or use prometheus_query_range.',
      );
    }
    const samples =
      data.resultType === 'vector' ? data.result : [{ metric: {}, value: data.result }];
    const series = samples
      .map(({ metric, value }) => ({ labels: metric, value: compact(Number(value?.[1])) }))
      .sort((a, b) => descending(a.value, b.value));
    return {
      series: series.slice(0, input.limit),
      value: series.length === 1 ? (series[0]?.value ?? null) : null,
      total: series.length,
      truncated: series.length > input.limit,
      time,
      warnings,
    };
  },
  fact: describeAnswer,
});
