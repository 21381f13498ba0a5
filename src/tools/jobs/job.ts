import { Type, type Static } from 'typebox';
import { NullableString } from '../shared/schemas.js';

/** A job on a CI service, as it was last seen. */
export const Job = Type.Object({
  status: Type.String({
    description: 'queued, running, or how it ended: success, failure, cancelled and so on.',
  }),
  finished: Type.Boolean(),
  succeeded: Type.Boolean(),
  id: Type.Union([Type.Integer(), Type.Null()], {
    description: "The run's id or the build's number, once it has one.",
  }),
  url: NullableString,
  note: Type.Union([Type.String(), Type.Null()], {
    description: 'Why waiting stopped before the job ended.',
  }),
});
export type Job = Static<typeof Job>;

export function jobOf(status: string, id: number | null = null, url: string | null = null): Job {
  const finished = status !== 'queued' && status !== 'running';
  return { status, finished, succeeded: status === 'success', id, url, note: null };
}

export function describeJob({ status, finished }: Job): string {
  return finished ? status : `started, still ${status}`;
}

export const JobValues = Type.Record(
  Type.String(),
  Type.Union([Type.String(), Type.Number(), Type.Boolean()]),
  { default: {} },
);

export function asText(values: Static<typeof JobValues>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}
