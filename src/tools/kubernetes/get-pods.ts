import { Type } from 'typebox';
import { invalidInput } from '../../core/errors.js';
import { quoteValue } from '../shared/quote.js';
import { limitArgument, Truncated } from '../shared/schemas.js';
import { describeList, listAll, namespace, NamespaceNote } from './api.js';
import { connector } from './connector.js';
import { ApiPod, Pod, summarisePod, worstFirst } from './pod.js';
import { podsOf, Workload } from './workload.js';

export const getPods = connector.tool({
  name: 'kubernetes_get_pods',
  description:
    "Lists a namespace's pods with their readiness, restarts and reasons, the troubled ones first.",
  effect: 'read',
  input: Type.Object({
    namespace,
    workload: Workload,
    prefix: Type.Optional(Type.String({ description: 'Only pods whose name starts with it.' })),
    labels: Type.Optional(
      Type.Record(Type.String(), Type.String(), { description: 'Only pods with all of them.' }),
    ),
    limit: limitArgument('pods', { maximum: 1000, default: 50 }),
  }),
  output: Type.Object({
    pods: Type.Array(Pod),
    total: Type.Integer({ description: 'How many matched.' }),
    truncated: Truncated,
    note: NamespaceNote,
  }),
  main: 'pods',
  examples: [
    {
      input: { namespace: 'shop', labels: { app: 'checkout' }, limit: 50 },
      output: {
        pods: [
          {
            name: 'checkout-6d5f7-x2x9k',
            workload: 'checkout',
            phase: 'Running',
            ready: false,
            restarts: 4,
            problem: 'CrashLoopBackOff',
            message: 'back-off 1m20s restarting failed container',
            node: 'node-1',
            created_at: '2026-01-05T08:40:00Z',
            failed_at: null,
            containers: [
              {
                name: 'app',
                init: false,
                image: 'checkout:2.14.0',
                memory_limit: '256Mi',
                ready: false,
                restarts: 4,
                reason: 'CrashLoopBackOff',
                message: 'back-off 1m20s restarting failed container',
                last_exit: { code: 137, reason: 'OOMKilled', at: '2026-01-05T08:58:10Z' },
              },
            ],
          },
        ],
        total: 1,
        truncated: false,
        note: null,
      },
    },
  ],
  async run({ namespace, workload, prefix = '', labels = {}, limit }, { http }) {
    const { items, note } = await listAll(http, {
      namespace,
      resource: 'pods',
      item: ApiPod,
      query: { labelSelector: selectorOf(labels) },
    });
    const pods = (workload ? podsOf(workload, items) : items)
      .map(summarisePod)
      .filter(({ name }) => name.startsWith(prefix))
      .sort(worstFirst);
    return { pods: pods.slice(0, limit), total: pods.length, truncated: pods.length > limit, note };
  },
  fact: (output) => describeList('pod', output.pods.length, output),
});

/** A selector has no escapes, so whatever could be read as its syntax is refused. */
function selectorOf(labels: Record<string, string>): string | undefined {
  const terms = Object.entries(labels).map((label) => label.join('='));
  const bad = terms.find((term) => !/^[\w./-]+=[\w.-]*$/.test(term));
  if (bad === undefined) return terms.join(',') || undefined;
  throw invalidInput(
    `${quoteValue(bad)} is not a label.`,
    'Use letters, digits, ".", "_" and "-", and in its name also "/".',
  );
}
