import { Type, type Static, type TObject, type TSchema } from 'typebox';
import { describeSeries, Summary, summarise } from '../http/series.js';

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

export const SummarisedSeries = Type.Object({ labels: Labels, ...Summary.properties });

/** Highest peak first, so that a limit keeps what an incident is likeliest to be about. */
export function summariseMatrix({
  result,
}: Static<typeof Matrix>): Static<typeof SummarisedSeries>[] {
  return result
    .map(({ metric, values = [] }) => ({
      labels: metric,
      ...summarise(values.map(([seconds, value]) => [seconds * 1000, Number(value)])),
    }))
    .sort((a, b) => descending(a.max, b.max));
}

export function descending(a: number | null, b: number | null): number {
  return (b ?? -Number.MAX_VALUE) - (a ?? -Number.MAX_VALUE);
}

export const Warnings = Type.Array(Type.String(), {
  description: "The server's own, such as that part of the data could not be read.",
});

export function describeAnswer(output: {
  series: unknown[];
  total: number;
  warnings: string[];
}): string {
  return `${describeSeries(output)}${output.warnings.length > 0 ? ', with warnings' : ''}`;
}
