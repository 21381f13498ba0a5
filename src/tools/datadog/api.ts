import { Type } from 'typebox';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { path, type HttpClient } from '../http/index.js';
import type { Point } from '../http/series.js';
import { quoteValue } from '../shared/quote.js';
import { NullableNumber } from '../shared/schemas.js';

const TAG_VALUE = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/-]*$/u;

const Unit = Type.Union([Type.Object({ name: Type.Optional(Type.String()) }), Type.Null()]);

const Answer = Type.Object({
  status: Type.String(),
  error: Type.Optional(Type.String()),
  series: Type.Optional(
    Type.Array(
      Type.Object({
        metric: Type.Optional(Type.String()),
        tag_set: Type.Optional(Type.Array(Type.String())),
        pointlist: Type.Array(Type.Tuple([Type.Number(), NullableNumber])),
        unit: Type.Optional(Type.Union([Type.Array(Unit), Type.Null()])),
      }),
    ),
  ),
});

export interface Timeseries {
  metric: string | undefined;
  /** The tags that the query groups by. */
  tags: string[];
  unit: string | null;
  points: Point[];
}

/** `from` and `to` are epoch seconds. `subject` is used in error messages. */
export async function readSeries(
  http: HttpClient,
  query: { from: number; to: number; query: string },
  subject: string,
): Promise<Timeseries[]> {
  const answer = (await http.read({ path: path`/api/v1/query`, query })).json(Answer);
  if (answer.status !== 'ok' || answer.error) {
    const cause = (answer.error ?? answer.status).replace(/\.$/, '');
    throw new SkillrailError('failed', `Datadog could not query ${subject}: ${cause}.`, {
      fix: "Check the metric's name, and the tags in connectors.datadog.",
    });
  }
  return (answer.series ?? []).map(({ metric, tag_set = [], unit, pointlist }) => ({
    metric,
    tags: tag_set,
    unit: (unit ?? []).flatMap((part) => part?.name ?? []).join('/') || null,
    points: pointlist,
  }));
}

export function assertTagValue(value: string, kind: string): void {
  assertPlain(value, TAG_VALUE, kind, 'letters, digits, "_", "-", ".", ":" and "/"');
}

/** Rejects special characters in a name, because Datadog's queries have no escaping. */
export function assertPlain(name: string, form: RegExp, kind: string, characters: string): void {
  if (form.test(name)) return;
  throw invalidInput(
    `${quoteValue(name)} is not ${kind}.`,
    `Give one name, made of ${characters}.`,
  );
}
