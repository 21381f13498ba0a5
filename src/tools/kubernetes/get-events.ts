import { Type, type Static } from 'typebox';
import type { HttpClient } from '../http/index.js';
import { limitArgument, NullableString, Truncated } from '../shared/schemas.js';
import { describeList, listAll, namespace, NamespaceNote } from './api.js';
import { connector } from './connector.js';
import { objectsOf, Ownership, Workload } from './workload.js';

const ONLY_METADATA = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

const Text = Type.Optional(NullableString);
const ApiEvent = Type.Object({
  metadata: Type.Object({ creationTimestamp: Text }),
  involvedObject: Type.Object({ kind: Text, name: Text }),
  type: Text,
  reason: Text,
  message: Text,
  count: Type.Optional(Type.Integer()),
  lastTimestamp: Text,
  eventTime: Text,
  series: Type.Optional(
    Type.Object({ count: Type.Optional(Type.Integer()), lastObservedTime: Text }),
  ),
});

const Event = Type.Object({
  time: NullableString,
  type: NullableString,
  reason: NullableString,
  kind: NullableString,
  name: NullableString,
  message: NullableString,
  count: Type.Integer(),
});

export const getEvents = connector.tool({
  name: 'kubernetes_get_events',
  description: "Lists a namespace's events, newest first. A cluster keeps them for about an hour.",
  effect: 'read',
  input: Type.Object({
    namespace,
    workload: Workload,
    prefix: Type.Optional(
      Type.String({ description: 'Only events of objects whose name starts with it.' }),
    ),
    warnings_only: Type.Boolean({ default: true, description: 'False adds the normal events.' }),
    limit: limitArgument('events', { maximum: 1000, default: 50 }),
  }),
  output: Type.Object({
    events: Type.Array(Event),
    total: Type.Integer({ description: 'How many matched.' }),
    truncated: Truncated,
    note: NamespaceNote,
  }),
  main: 'events',
  examples: [
    {
      input: { namespace: 'shop', prefix: 'checkout', warnings_only: true, limit: 50 },
      output: {
        events: [
          {
            time: '2026-01-05T08:58:12Z',
            type: 'Warning',
            reason: 'BackOff',
            kind: 'Pod',
            name: 'checkout-6d5f7-x2x9k',
            message: 'Back-off restarting failed container app',
            count: 12,
          },
        ],
        total: 1,
        truncated: false,
        note: null,
      },
    },
  ],
  async run({ namespace, workload, prefix = '', warnings_only, limit }, { http }) {
    const { items, note } = await listAll(http, {
      namespace,
      resource: 'events',
      item: ApiEvent,
      query: { fieldSelector: warnings_only ? 'type=Warning' : undefined },
    });
    const belongs = workload ? objectsOf(workload, await listOwners(http, namespace)) : undefined;
    const events = items
      .map(summarise)
      .filter(({ kind, name }) => belongs?.(kind ?? '', name ?? '') ?? true)
      .filter(({ name }) => (name ?? '').startsWith(prefix))
      .sort((a, b) => epochOf(b.time) - epochOf(a.time));
    const total = events.length;
    return { events: events.slice(0, limit), total, truncated: total > limit, note };
  },
  fact: (output) => describeList('event', output.events.length, output),
});

async function listOwners(
  http: HttpClient,
  namespace: string,
): Promise<{ metadata: Static<typeof Ownership> }[]> {
  const item = Type.Object({ metadata: Ownership });
  const headers = { accept: ONLY_METADATA };
  return (await listAll(http, { namespace, resource: 'pods', item, query: {}, headers })).items;
}

/** Normalises the two versions of the events API, which use different time and count fields. */
function summarise(event: Static<typeof ApiEvent>): Static<typeof Event> {
  const { series, involvedObject, metadata, type = null, reason = null, message = null } = event;
  const time = series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime;
  return {
    time: time ?? metadata.creationTimestamp ?? null,
    type,
    reason,
    kind: involvedObject.kind ?? null,
    name: involvedObject.name ?? null,
    message,
    count: series?.count ?? event.count ?? 1,
  };
}

function epochOf(time: string | null): number {
  return time ? Date.parse(time) : 0;
}
