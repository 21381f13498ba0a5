import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { isoTime, path, readTime, TIME_FORMS } from '../http/index.js';
import { limitArgument } from '../shared/schemas.js';
import { namespace, objectName } from './api.js';
import { connector } from './connector.js';

const STAMPED = /^(\d{4}-\d\d-\d\dT\S+) ?(.*)$/s;

const Line = Type.Object({ time: Type.String(), line: Type.String() });

export const getLogs = connector.tool({
  name: 'kubernetes_get_logs',
  description: "Gives the last lines of a container's log, oldest first.",
  effect: 'read',
  input: Type.Object({
    namespace,
    pod: objectName("The pod's whole name."),
    container: Type.Optional(objectName('Needed for a pod that has several.')),
    previous: Type.Boolean({
      default: false,
      description: 'The log from before its last restart, which shows why it crashed.',
    }),
    since: Type.Optional(Type.String({ description: `From when: ${TIME_FORMS}.` })),
    limit: limitArgument('lines', { maximum: 5000, default: 100 }),
  }),
  output: Type.Object({
    lines: Type.Array(Line),
    truncated: Type.Boolean({ description: 'True when limit left earlier lines out.' }),
  }),
  main: 'lines',
  examples: [
    {
      input: { namespace: 'shop', pod: 'checkout-6d5f7-x2x9k', previous: true, limit: 100 },
      output: {
        lines: [{ time: '2026-01-05T08:58:09.120431007Z', line: 'FATAL Out of memory' }],
        truncated: false,
      },
    },
  ],
  async run({ namespace, pod, container, previous, since, limit }, { http, clock }) {
    const { text } = await http.read({
      path: path`/api/v1/namespaces/${namespace}/pods/${pod}/log`,
      query: {
        container,
        previous,
        sinceTime: since && isoTime(readTime('since', since, clock.now())),
        // One extra line shows whether the log was truncated.
        tailLines: limit + 1,
        timestamps: true,
      },
    });
    const lines = text.split(/\r?\n/).filter(Boolean).map(readLine);
    return { lines: lines.slice(-limit), truncated: lines.length > limit };
  },
  fact: ({ lines, truncated }) =>
    lines.length > 0
      ? `${count(lines.length, 'line')}${truncated ? ' (truncated)' : ''}`
      : 'no lines',
});

/** A node that has lost a log still answers 200, with a line that has no timestamp. */
function readLine(text: string): Static<typeof Line> {
  const [, time, line = ''] = STAMPED.exec(text) ?? [];
  if (time) return { time, line };
  throw new SkillrailError('failed', "Kubernetes's answer is not a log.", {
    fix: 'The node may no longer have it. If no log works, check the url in connectors.kubernetes.',
  });
}
