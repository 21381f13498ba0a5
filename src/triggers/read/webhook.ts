import { findPageMarker, type Alert } from '../../core/alert.js';
import { SkillrailError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { fingerprintOf, sorted } from './fingerprint.js';
import { commonLabels, toLabels, type Labels, type Pair } from './labels.js';
import { objectOf, textOf } from './loose.js';

const MOST_LABELS = 500;

interface Member {
  isFiring: boolean;
  labels: Labels;
  annotations: Labels;
}

/** Reads the body that Alertmanager or Grafana posts for a group of alerts. */
export function readWebhook(body: Json): Alert {
  if (!isObject(body) || !Array.isArray(body.alerts) || body.alerts.length === 0)
    throw notAWebhook('The body has no list of "alerts".');

  const members = body.alerts.map(readMember);
  const firing = members.filter((member) => member.isFiring);
  // Members past the receiver's `max_alerts` are left out, and may be the ones still firing.
  const isFiring = firing.length > 0 || (Boolean(body.truncatedAlerts) && body.status === 'firing');
  const labels = isObject(body.commonLabels)
    ? toLabels(pairsOf(body.commonLabels))
    : commonLabels(members.map((member) => member.labels));

  const source = 'orgId' in body ? 'grafana' : 'alertmanager';
  const title = textOf(body.title) || titleOf(body, labels, isFiring, firing.length);
  const details = [...firing, ...members].flatMap((member) => [
    ...linesOf(member.labels),
    ...linesOf(member.annotations),
  ]);
  const text = [...new Set([title, ...linesOf(labels), ...details])].join('\n');
  const causedBy = findPageMarker(text);
  return {
    state: isFiring ? 'firing' : 'resolved',
    source,
    fingerprint: fingerprintOf(source, identityOf(body, labels, members)),
    title,
    text,
    labels,
    ...(causedBy && { causedBy }),
  };
}

function readMember(member: Json, index: number): Member {
  const { status, labels, annotations } = objectOf(member);
  if (status !== 'firing' && status !== 'resolved')
    throw notAWebhook(`alerts[${index}].status is neither "firing" nor "resolved".`);
  if (!isObject(labels)) throw notAWebhook(`alerts[${index}] has no "labels".`);
  return {
    isFiring: status === 'firing',
    labels: toLabels(pairsOf(labels)),
    annotations: Object.fromEntries(pairsOf(annotations)),
  };
}

/**
 * The group's key is too little to go by: under `group_by: [alertname]`, one service's alert and a
 * later one of another service share it.
 */
function identityOf(body: JsonObject, labels: Labels, members: Member[]): Json {
  const grouped = toLabels(pairsOf(body.groupLabels));
  const names = new Set(members.map((member) => member.labels.alertname ?? ''));
  const lasting = Object.entries(labels).filter(([name]) => !isReplica(name, labels));
  return [sorted({ ...Object.fromEntries(lasting), ...grouped }), [...names].sort()];
}

/** A workload's pods are one problem, also when only one of them is still firing. */
function isReplica(name: string, labels: Labels): boolean {
  const namesWorkload = ['service', 'app', 'deployment'].some((key) => key in labels);
  return namesWorkload && name === 'pod';
}

/** As Alertmanager would title it in Slack. */
function titleOf(body: JsonObject, labels: Labels, isFiring: boolean, firing: number): string {
  const grouped = toLabels(pairsOf(body.groupLabels));
  const { alertname, ...rest } = labels;
  const values = (isGrouped: boolean): string =>
    Object.entries(rest)
      .flatMap(([name, value]) => (Object.hasOwn(grouped, name) === isGrouped ? value : []))
      .join(' ');
  const others = values(false);
  const state = isFiring ? `[FIRING:${Math.max(firing, 1)}]` : '[RESOLVED]';
  return [state, alertname, values(true), others && `(${others})`].filter(Boolean).join(' ');
}

function pairsOf(value: Json | undefined): Pair[] {
  const entries = Object.entries(objectOf(value));
  if (entries.length > MOST_LABELS)
    throw notAWebhook(`An alert has more than ${MOST_LABELS} labels or annotations.`);
  return entries.filter((pair): pair is Pair => typeof pair[1] === 'string');
}

function linesOf(labels: Labels): string[] {
  return Object.entries(labels).map(([name, value]) => `${name}: ${value}`);
}

function notAWebhook(cause: string): SkillrailError {
  return new SkillrailError('invalid_input', cause, {
    fix: 'Send the default webhook body of Alertmanager or Grafana.',
  });
}
