import { Type, type Static, type TObject, type TSchema } from 'typebox';
import type { UnderlyingCall } from '../../core/tool.js';
import { isoTime, path, type HttpClient } from '../http/index.js';
import { describeSeries, Summary, summarise, type Point } from '../http/series.js';

export const Labels = Type.Record(Type.String(), Type.String());

/** Epoch seconds, and the value as text so that it can be NaN or Inf. */
export const Sample = Type.Tuple([Type.Number(), Type.String()]);

export const Matrix = Type.Object({
  resultType: Type.Literal('matrix'),
  result: Type.Array(Type.Object({ metric: Labels, values: Type.Optional(Type.Array(Sample)) })),
});

const envelope = {
  status: Type.Literal('success'),
  warnings: Type.Optional(Type.Array(Type.String())),
};

export function answerOf<D extends TSchema>(data: D): TObject<typeof envelope & { data: D }> {
  return Type.Object({ ...envelope, data });
}

export interface Range {
  data: Static<typeof Matrix>;
  warnings: string[];
}

/** `start` and `end` are epoch milliseconds, and `step` is seconds. */
export async function readRange(
  http: HttpClient,
  query: string,
  { start, end, step }: { start: number; end: number; step: number },
): Promise<Range> {
  const reply = await http.read({
    path: path`/api/v1/query_range`,
    form: { query, start: isoTime(start), end: isoTime(end), step },
  });
  const { data, warnings = [] } = reply.json(answerOf(Matrix));
  return { data, warnings };
}

/** Describes another tool's range query as a call for policies to judge. */
export function rangeCall(query: string, start: string, env: string | undefined): UnderlyingCall {
  return {
    tool: 'prometheus_query_range',
    arguments: { query, start, end: 'now', ...(env && { env }) },
  };
}

export function pointsOf(values: Static<typeof Sample>[] = []): Point[] {
  return values.map(([seconds, value]) => [seconds * 1000, Number(value)]);
}

export const SummarisedSeries = Type.Object({ labels: Labels, ...Summary.properties });

/** Sorts by highest peak, so that a limit keeps the series most relevant to an incident. */
export function summariseMatrix({
  result,
}: Static<typeof Matrix>): Static<typeof SummarisedSeries>[] {
  return result
    .map(({ metric, values }) => ({ labels: metric, ...summarise(pointsOf(values)) }))
    .sort((a, b) => descending(a.max, b.max));
}

export function descending(a: number | null, b: number | null): number {
  return (b ?? -Number.MAX_VALUE) - (a ?? -Number.MAX_VALUE);
}

export const Warnings = Type.Array(Type.String(), {
  description: 'What the figures may lack, such as data that the server could not read.',
});

export function describeAnswer(output: {
  series: unknown[];
  total: number;
  warnings: string[];
}): string {
  return `${describeSeries(output)}${output.warnings.length > 0 ? ', with warnings' : ''}`;
}
