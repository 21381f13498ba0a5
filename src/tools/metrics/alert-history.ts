import { Type, type Static, type TOptional, type TString } from 'typebox';
import type { Config } from '../../catalog/index.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { Backend, type ConnectorPorts, type HttpClient } from '../http/index.js';
import { compact, summarise, type Point } from '../http/series.js';
import { descending, Labels, pointsOf, rangeCall, readRange } from '../prometheus/api.js';
import { readCondition } from '../prometheus/condition.js';
import { prometheus } from '../prometheus/index.js';
import { agree, findRule } from '../prometheus/rules.js';

const STEP_SECONDS = 15;
const STEPS = 240;
const MAX_SERIES = 6;
const NAME_LABELS = [
  'deployment',
  'statefulset',
  'persistentvolumeclaim',
  'node',
  'pod',
  'service',
  'instance',
];

const text = (description: string): TOptional<TString> =>
  Type.Optional(Type.String({ minLength: 1, description }));

const Output = Type.Object({
  rows: Type.Array(Type.Record(Type.String(), Type.Unknown()), {
    description:
      'For chart_render: a time, and a number for each field. Empty if there is a reason.',
  }),
  fields: Type.Array(Type.String(), { description: 'One for each series, and the threshold.' }),
  query: Type.Union([Type.String(), Type.Null()], { description: 'What the rule measures.' }),
  reason: Type.Union([Type.String(), Type.Null()], { description: 'What is missing, and why.' }),
});
type Output = Static<typeof Output>;
type Labels = Static<typeof Labels>;

interface Line {
  labels: Labels;
  points: Point[];
}

export function alertHistory(config: Config, ports: ConnectorPorts): Tool {
  const backend = new Backend(prometheus, config, ports);
  return defineTool({
    name: 'prometheus_alert_history',
    description: "Reads the last hour of what one of Prometheus's alerting rules measures.",
    effect: 'read',
    ...(backend.needs && { needs: backend.needs }),
    input: Type.Object(
      {
        expression: text("The alert's expression. It finds the rule, and is never run."),
        title: text("Alertmanager's title, for an alert with no expression and no alertname."),
        alerts: Type.Array(Labels, {
          default: [],
          description: 'The labels of each firing member, which choose the series.',
        }),
        environment: text('For a connector that has several.'),
      },
      { additionalProperties: false },
    ),
    output: Output,
    main: 'rows',
    examples: [
      {
        input: { expression: 'error_ratio > 0.05', alerts: [{ service: 'checkout' }] },
        output: {
          rows: [
            { time: '08:59', checkout: 0.01, threshold: 0.05 },
            { time: '09:00', checkout: 0.12, threshold: 0.05 },
          ],
          fields: ['checkout', 'threshold'],
          query: 'error_ratio',
          reason: null,
        },
      },
    ],
    underlyingCalls(input) {
      const { expression, title = '', environment } = input as Record<string, string | undefined>;
      return [rangeCall(expression ?? title, 'now-1h', backend.resolveEnvironment(environment))];
    },
    async run({ environment, ...alertInfo }, context) {
      const { http } = backend.connect(environment, context);
      // Run the server's rule, not the alert's text, or any sender could read any metric.
      const rule = await findRule(http, alertInfo);
      if (!rule) return nothing(null, 'Prometheus has no one rule that is this alert.');
      return history(http, rule, ports.clock.now(), config.timezone);
    },
    fact: ({ rows }) => (rows.length > 0 ? count(rows.length, 'point') : 'nothing to chart'),
  });
}

async function history(
  http: HttpClient,
  { query: expression, members }: { query: string; members: Labels[] },
  end: number,
  timeZone: string,
): Promise<Output> {
  const start = end - STEPS * STEP_SECONDS * 1000;
  const { measure, threshold } = readCondition(expression);
  const read = async (query: string): Promise<Line[]> => {
    const { data } = await readRange(http, query, { start, end, step: STEP_SECONDS });
    // Fill in missing labels, or a series that lacks one would match every alert.
    const blank = Object.fromEntries(
      data.result.flatMap(({ metric }) => Object.keys(metric).map((name) => [name, ''])),
    );
    return data.result
      .map(({ metric: { __name__, ...labels }, values }) => ({ labels, points: pointsOf(values) }))
      .filter(({ labels }) => members.some((member) => agree({ ...blank, ...labels }, member)))
      .filter(({ points }) => summarise(points).points > 0)
      .sort((a, b) => descending(summarise(a.points).max, summarise(b.points).max));
  };
  const [found, limits] = await Promise.all([read(measure), threshold ? read(threshold) : []]);
  if (found.length === 0) return nothing(measure, "Its rule has no data with the alert's labels.");

  const shown = found.slice(0, MAX_SERIES);
  const columns = new Map(shown.map((line) => [nameOf(line, shown), line]));
  if (limits[0] && limits.length === 1) columns.set('threshold', limits[0]);
  const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short', timeZone });
  const rows: Output['rows'] = Array.from({ length: STEPS + 1 }, (_, step) => ({
    time: clock.format(start + step * STEP_SECONDS * 1000),
  }));
  for (const [field, { points }] of columns) {
    for (const [time, value] of points) {
      const row = rows[Math.round((time - start) / 1000 / STEP_SECONDS)];
      if (row) row[field] = compact(value ?? undefined);
    }
  }
  const reason =
    found.length > shown.length
      ? `Only the ${shown.length} highest of ${found.length} series are shown.`
      : null;
  return { rows, fields: [...columns.keys()], query: measure, reason };
}

/** Names a series by the labels that distinguish it, the most specific first. */
function nameOf({ labels }: Line, all: Line[]): string {
  const names = new Set([...NAME_LABELS, ...Object.keys(labels)]);
  const differing = [...names].filter(
    (name) => labels[name] && all.some((other) => other.labels[name] !== labels[name]),
  );
  const preferred = NAME_LABELS.map((label) => labels[`exported_${label}`] ?? labels[label]).find(
    Boolean,
  );
  const name = differing.map((label) => labels[label]).join(' ') || preferred || 'value';
  return ['time', 'threshold', '__proto__'].includes(name) ? `"${name}"` : name;
}

function nothing(query: string | null, reason: string): Output {
  return { rows: [], fields: [], query, reason };
}
