import { severities, type Severity } from '../../../core/alert.js';
import { undecorated } from '../../../slack/read/mrkdwn.js';
import type { Labels } from './labels.js';

const numbered = (numbers: string): string => `(?:p|sev|severity|priority)[ _-]?[${numbers}]`;
const scale = (...words: string[]): RegExp => new RegExp(`^(?:${words.join('|')})$`, 'i');

const scales: Record<Severity, RegExp> = {
  critical: scale(
    'crit(?:ical)?|fatal|emerg(?:ency)?|disaster|urgent|highest|page',
    numbered('01'),
  ),
  error: scale('err(?:or)?|high|major', numbered('2')),
  warning: scale('warn(?:ing)?|average|medium|moderate|minor|ticket', numbered('3')),
  info: scale('info(?:rmation(?:al)?)?|notice|low(?:est)?|debug|verbose', numbered('45')),
};

/** The labels that may hold a severity, the most trusted first. */
export const severityLabels = ['severity', 'alert_severity', 'priority', 'urgency', 'level'];

const heartbeatNames = /^(?:Watchdog|InfoInhibitor|DeadMan'?sSwitch)$/i;

/** Reads `Warning`, `P4`, `sev-2`, `P3 - Moderate` and `3 - Moderate`. */
export function readSeverity(value = ''): Severity | null {
  const [word = ''] = undecorated(value)
    .normalize('NFKC')
    .trim()
    .replace(/^\d - |\.$/g, '')
    .split(/ [-(]|: /, 1);
  return severities.find((severity) => scales[severity].test(word)) ?? null;
}

export function severityLabelOf(labels: Labels): string | undefined {
  return severityLabels.find((name) => labels[name]);
}

export function severityOf(labels: Labels): Severity | null {
  const name = severityLabelOf(labels);
  return name ? readSeverity(labels[name]) : null;
}

/** 0 is the worst. An unknown severity pages as critical, so it ranks just below critical. */
export function rankOf(severity: Severity | null): number {
  return severity ? severities.indexOf(severity) : 0.5;
}

/** Applies only to Prometheus's rules: elsewhere "Watchdog" may be a check that is down. */
export function isHeartbeat(source: string, { alertname = '', severity = '' }: Labels): boolean {
  const isPrometheus = source === 'alertmanager' || source === 'grafana';
  return isPrometheus && (heartbeatNames.test(alertname) || severity.toLowerCase() === 'none');
}
