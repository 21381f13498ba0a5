import { post } from './messages.js';

const byName = ([a], [b]) => (a === 'alertname' ? -1 : b === 'alertname' ? 1 : a < b ? -1 : 1);
const pairs = (labels) => Object.entries<string>(labels).sort(byName);

/** The body of Alertmanager's notify/webhook. A member with `resolved` has ended. */
export function groupBody(groupBy, members, { route = '{}', receiver = 'bot', host = 'am' } = {}) {
  const alerts = members.map(({ resolved, ...labels }) => ({
    status: resolved ? 'resolved' : 'firing',
    labels,
    annotations: {},
  }));
  const first = pairs(alerts[0].labels);
  const grouped = first.filter(([name]) => groupBy === '...' || groupBy.includes(name));
  const common = first.filter(([name, value]) => alerts.every((one) => one.labels[name] === value));
  return {
    version: '4',
    receiver,
    status: alerts.some(({ status }) => status === 'firing') ? 'firing' : 'resolved',
    alerts,
    groupLabels: Object.fromEntries(grouped),
    commonLabels: Object.fromEntries(common),
    externalURL: `http://${host}:9093`,
    groupKey: `${route}:{${grouped.map(([name, value]) => `${name}="${value}"`).join(', ')}}`,
    truncatedAlerts: 0,
  };
}

/** The same notification, as `__subject` in Alertmanager's template/default.tmpl titles it. */
export function groupPost(...args: Parameters<typeof groupBody>) {
  const { status, alerts, groupLabels, commonLabels, externalURL, receiver } = groupBody(...args);
  const firing = alerts.filter((alert) => alert.status === 'firing').length;
  const others = pairs(commonLabels).filter(([name]) => !(name in groupLabels));
  const title = [
    `[${status.toUpperCase()}${firing ? `:${firing}` : ''}]`,
    Object.values(groupLabels).join(' '),
    others.length ? `(${others.map(([, value]) => value).join(' ')})` : '',
  ].join(' ');
  const link = `${externalURL}/#/alerts?receiver=${receiver}`;
  const attachments = [{ title, title_link: link, fallback: `${title} | <${link}>` }];
  return post({ attachments }, 'Alertmanager');
}
