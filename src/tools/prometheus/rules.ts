import { Type, type Static } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { answerOf, Labels } from './api.js';

type Labels = Static<typeof Labels>;

const Rule = Type.Object({
  name: Type.String(),
  query: Type.String(),
  labels: Type.Optional(Type.Union([Labels, Type.Null()])),
  alerts: Type.Optional(Type.Union([Type.Array(Type.Object({ labels: Labels })), Type.Null()])),
});
type Rule = Static<typeof Rule>;

const Answer = answerOf(
  Type.Object({
    groups: Type.Union([Type.Array(Type.Object({ rules: Type.Array(Rule) })), Type.Null()]),
  }),
);

interface AlertInfo {
  expression?: string;
  title?: string;
  /** The labels of each firing member. */
  alerts: Labels[];
}

/** Finds the server's alerting rule for an alert, and the labels of the alert's series. */
export async function findRule(
  http: HttpClient,
  { expression, title = '', alerts }: AlertInfo,
): Promise<{ query: string; members: Labels[] } | undefined> {
  const request = { path: path`/api/v1/rules`, query: { type: 'alert' }, accept: [404] };
  const reply = await http.read(request);
  if (reply.status === 404) return undefined;
  const given = alerts.length > 0 ? alerts : [{}];
  const name = given[0]?.alertname;
  const words = title.split(/[\s()]+/);
  const packed = (query: string): string => query.replace(/\s+/g, '');
  const rules = (reply.json(Answer).data.groups ?? [])
    .flatMap((group) => group.rules)
    .filter((rule) => {
      if (expression) return packed(rule.query) === packed(expression);
      return name ? rule.name === name : words.includes(rule.name);
    });

  // Alertmanager's default title has label values but no names, so pick the best-matching alerts.
  const closeness = (labels: Labels): number =>
    name ? 0 : Object.values(labels).filter((value) => words.includes(value)).length;
  const active = rules
    .flatMap((rule) => (rule.alerts ?? []).map(({ labels }) => ({ rule, labels })))
    .filter(({ labels }) => given.some((member) => agree(labels, member)))
    .sort((a, b) => closeness(b.labels) - closeness(a.labels));
  const [closest] = active;
  if (closest) {
    const { rule } = closest;
    const same = active.filter(
      (one) => one.rule === rule && closeness(one.labels) === closeness(closest.labels),
    );
    return found(
      rule,
      same.map(({ labels }) => labels),
    );
  }

  // One alert name often has a separate rule for each severity or service.
  const fitting = rules.filter((rule) => agree(rule.labels ?? {}, given[0] ?? {}));
  const rule = expression ? (fitting[0] ?? rules[0]) : name && fitting.length === 1 && fitting[0];
  return rule ? found(rule, given) : undefined;
}

/** Drops the labels that the rule sets, which override the series' own and select nothing. */
function found(
  { query, labels: set }: Rule,
  members: Labels[],
): { query: string; members: Labels[] } {
  const isOwn = ([name]: [string, string]): boolean => !Object.hasOwn(set ?? {}, name);
  return {
    query,
    members: members.map((labels) => Object.fromEntries(Object.entries(labels).filter(isOwn))),
  };
}

/** Whether the two sets agree on every label that they share. */
export function agree(a: Labels, b: Labels): boolean {
  return Object.entries(a).every(([name, value]) => !Object.hasOwn(b, name) || b[name] === value);
}
