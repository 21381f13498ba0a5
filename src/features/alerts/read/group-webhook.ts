import type { Alert } from '../../../core/alert.js';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { objectOf, textOf } from '../../../slack/read/loose.js';
import { sorted } from './fingerprint.js';
import { MAX_LABELS, invalidWebhook } from './invalid-webhook.js';
import { toLabels, type Labels, type Pair } from './labels.js';
import { problemOf, senderAt, sharedLabels } from './problems.js';
import { isHeartbeat, severityLabelOf, severityOf } from './severity.js';
import { toAlert } from './to-alert.js';

interface Member {
  isFiring: boolean;
  labels: Labels;
  annotations: Labels;
  link: string;
}

/** The fields that a body's members share. */
interface Group {
  source: string;
  sender: Json;
  labels: Labels | undefined;
  /** The matchers in `groupKey`, each with its label's name. */
  matchers: Pair[];
}

const matcher = /(?<![\w.-])([\w.-]{1,200})(?:=~?|![=~])"(?:[^"\\]|\\.){0,1000}"/g;

/** Reads the body that Alertmanager or Grafana posts for a group: an alert for each problem in it. */
export function readGroupWebhook(body: JsonObject, listed: Json[]): Alert[] {
  const group = readGroup(body);
  const problems = new Map<string, Member[]>();
  for (const member of listed.map(readMember)) {
    const identity = JSON.stringify(identityOf(group, member.labels));
    const members = problems.get(identity) ?? [];
    members.push(member);
    problems.set(identity, members);
  }
  const title = problems.size === 1 ? textOf(body.title) : '';
  const read = ([identity, members]: [string, Member[]]): Alert =>
    readProblem(group, identity, members, title);
  if (!body.truncatedAlerts || body.status !== 'firing') return [...problems].map(read);

  // Members past the receiver's `max_alerts` are left out, so no problem is known to be over.
  const firing = [...problems].filter(([, members]) => members.some(({ isFiring }) => isFiring));
  if (firing.length > 0) return firing.map(read);
  return [...problems].map(([identity, members]) =>
    read([identity, members.map((member) => ({ ...member, isFiring: true }))]),
  );
}

function readGroup(body: JsonObject): Group {
  const matchers = [...textOf(body.groupKey).matchAll(matcher)];
  return {
    source: 'orgId' in body ? 'grafana' : 'alertmanager',
    sender: [senderAt(textOf(body.externalURL)), typeof body.orgId === 'number' ? body.orgId : 0],
    labels: isObject(body.groupLabels) ? toLabels(pairsOf(body.groupLabels)) : undefined,
    matchers: matchers
      .slice(0, MAX_LABELS)
      .map(([whole, name = '']) => [name.toLowerCase(), whole]),
  };
}

function readMember(member: Json, index: number): Member {
  const { status, labels, annotations, generatorURL } = objectOf(member);
  if (status !== 'firing' && status !== 'resolved')
    throw invalidWebhook(`alerts[${index}].status is neither "firing" nor "resolved".`);
  if (!isObject(labels)) throw invalidWebhook(`alerts[${index}] has no "labels".`);
  return {
    isFiring: status === 'firing',
    labels: toLabels(pairsOf(labels)),
    annotations: Object.fromEntries(pairsOf(annotations)),
    link: textOf(generatorURL),
  };
}

/**
 * Identifies a problem by its sender, group and labels. Severity and receiver are left out, so a
 * problem that worsens, or that two routes deliver, stays one alert.
 */
function identityOf({ sender, labels: grouped, matchers }: Group, labels: Labels): Json {
  const severity = severityLabelOf(labels);
  const own = { ...problemOf(labels), ...(grouped ?? labels) };
  const lasting = Object.entries(own).filter(([name]) => name !== severity);
  const route = matchers.filter(([name]) => name !== severity && !Object.hasOwn(own, name));
  return [sender, sorted(Object.fromEntries(lasting)), route.map(([, whole]) => whole).sort()];
}

function readProblem(group: Group, identity: string, members: Member[], given: string): Alert {
  const firing = members.filter((member) => member.isFiring);
  const current = firing.length > 0 ? firing : members;
  const labels = sharedLabels(current.map((member) => member.labels));
  const title = given || titleOf(group.labels ?? {}, labels, firing.length);
  const details = [...firing, ...members].flatMap((member) => [
    ...linesOf(member.labels),
    ...linesOf(member.annotations),
  ]);
  const name = severityLabelOf(labels) ?? '';
  const isBySeverity =
    Object.hasOwn(group.labels ?? {}, name) || group.matchers.some(([label]) => label === name);
  return toAlert(
    {
      source: group.source,
      isResolved: firing.length === 0,
      title,
      labels,
      identity,
      severity: firing.length > 0 || isBySeverity ? severityOf(labels) : null,
      heartbeat: current.every((member) => isHeartbeat(group.source, member.labels)),
      members: firing.map((member) => member.labels),
    },
    {
      lines: [...new Set([title, ...linesOf(labels), ...details])],
      links: current.slice(0, 1).map(({ link }) => link),
    },
  );
}

/** Builds Alertmanager's default Slack title, with the alert's name always first. */
function titleOf(grouped: Labels, { alertname, ...rest }: Labels, firing: number): string {
  const values = (isGrouped: boolean): string =>
    Object.entries(rest)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([name, value]) => (Object.hasOwn(grouped, name) === isGrouped ? value : []))
      .join(' ');
  const others = values(false);
  const state = firing > 0 ? `[FIRING:${firing}]` : '[RESOLVED]';
  return [state, alertname, values(true), others && `(${others})`].filter(Boolean).join(' ');
}

function pairsOf(value: Json | undefined): Pair[] {
  const entries = Object.entries(objectOf(value));
  if (entries.length > MAX_LABELS)
    throw invalidWebhook(`An alert has more than ${MAX_LABELS} labels or annotations.`);
  return entries.filter((pair): pair is Pair => typeof pair[1] === 'string');
}

function linesOf(labels: Labels): string[] {
  return Object.entries(labels).map(([name, value]) => `${name}: ${value}`);
}
