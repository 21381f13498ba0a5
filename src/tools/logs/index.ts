import { Type, type Static } from 'typebox';
import type { Config, Workload } from '../../catalog/index.js';
import { invalidInput } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { readTime, TIME_FORMS, type ConnectorPorts } from '../http/index.js';
import { ErrorFinder } from './find-errors.js';
import { Findings } from './findings.js';

const Input = Type.Object(
  {
    service: Type.String({ minLength: 1, maxLength: 253, description: 'Whose errors.' }),
    environment: Type.Optional(
      Type.String({ maxLength: 253, description: 'Such as production, or prod.' }),
    ),
    namespace: Type.Optional(
      Type.String({ maxLength: 253, description: 'Its Kubernetes namespace.' }),
    ),
    since: Type.String({ default: 'now-15m', description: `From when: ${TIME_FORMS}.` }),
    until: Type.String({ default: 'now', description: 'Until when, written as since is.' }),
  },
  { additionalProperties: false },
);

export function logTools(config: Config, ports: ConnectorPorts): Tool[] {
  const finder = new ErrorFinder(config, ports);
  const { needs } = finder;
  return [
    defineTool({
      name: 'logs_find_errors',
      description:
        "Counts and groups a service's errors in Elasticsearch, OpenSearch or Loki, or says why it could not.",
      effect: 'read',
      input: Input,
      output: Findings,
      main: 'groups',
      examples: [
        {
          input: { service: 'checkout', environment: 'prod', since: 'now-15m', until: 'now' },
          output: {
            checked: true,
            reason: null,
            total: 214,
            groups: [{ message: 'Pool exhausted', count: 214 }],
            sampled: null,
            samples: [{ time: '2026-01-05T08:59:41Z', message: 'Pool exhausted', stack: null }],
            notes: [],
            source: 'elasticsearch',
            searched: 'logs-checkout-production',
            since: '2026-01-05T08:45:00Z',
            until: '2026-01-05T09:00:00Z',
          },
        },
      ],
      ...(needs && { needs }),
      underlyingCalls: (input) => finder.underlyingCalls(workloadOf(input as Static<typeof Input>)),
      async run(input, context) {
        const now = ports.clock.now();
        const start = readTime('since', input.since, now);
        const end = readTime('until', input.until, now);
        if (start < end) return finder.find(workloadOf(input), { start, end }, context);
        throw invalidInput(
          '"since" is not before "until".',
          'Give an earlier since, such as now-1h.',
        );
      },
      fact: ({ total }) => (total === null ? 'not checked' : count(total, 'error')),
    }),
  ];
}

function workloadOf({ service, environment, namespace }: Static<typeof Input>): Workload {
  return {
    service: service.trim(),
    environment: environment?.trim() || undefined,
    namespace: namespace?.trim() || undefined,
  };
}
