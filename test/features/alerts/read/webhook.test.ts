import { readWebhook } from '../../../../src/features/alerts/read/webhook.js';
import { fixture } from './messages.js';

function only(body) {
  const alerts = readWebhook(body);
  expect(alerts).toHaveLength(1);
  return alerts[0];
}

const firing = (changes?) => fixture('webhook-alertmanager-v4-firing', changes);

test('an Alertmanager group is one alert, with every label and annotation in its text', () => {
  const title = '[FIRING:1] HighErrorRate basket-api (prod basket-api-7c9d:8080 critical)';
  expect(only(firing())).toMatchObject({
    state: 'firing',
    source: 'alertmanager',
    title,
    labels: firing().commonLabels,
    text: `${title}
alertname: HighErrorRate
env: prod
instance: basket-api-7c9d:8080
service: basket-api
severity: critical
summary: basket-api 5xx share > 5% for 10m`,
  });
});

test("Grafana's has its own title", () => {
  const body = fixture('webhook-grafana-firing');
  expect(only(body)).toMatchObject({
    state: 'firing',
    source: 'grafana',
    title: body.title,
  });
});

test('a resolve has the fingerprint of its alert, and other alerts do not', () => {
  const { fingerprint } = only(firing());
  expect(only(fixture('webhook-alertmanager-v4-resolved'))).toMatchObject({
    state: 'resolved',
    fingerprint,
  });
  for (const changes of [
    { 'basket-api': 'pay-api' },
    { prod: 'staging' },
    { HighErrorRate: 'Slow' },
  ])
    expect(only(firing(changes)).fingerprint).not.toBe(fingerprint);
});

test('a group stays one firing alert down to its last pod', () => {
  const mixed = fixture('webhook-alertmanager-v4-mixed');
  const last = { ...mixed, alerts: [mixed.alerts[2]], commonLabels: mixed.alerts[2].labels };
  const group = only(mixed);
  expect(group).toMatchObject({ state: 'firing', labels: mixed.commonLabels });
  expect(group.text).toContain('pod: ledger-worker-2');
  expect(only(last)).toMatchObject({ state: 'firing', fingerprint: group.fingerprint });
});

test('a group fires when its firing members were cut off', () => {
  const mixed = fixture('webhook-alertmanager-v4-mixed');
  const cut = { ...mixed, alerts: [mixed.alerts[0]], truncatedAlerts: 2 };
  expect(only(cut).state).toBe('firing');
});

describe("any other sender's JSON", () => {
  const disk = {
    title: 'Disk is full',
    host: 'db-1',
    severity: 'Warning',
    status: 'firing',
    used: 91,
  };

  test('gives its fields as labels', () => {
    expect(only({ ...disk, labels: { teamName: 'core' } })).toMatchObject({
      state: 'firing',
      source: 'unknown',
      title: 'Disk is full',
      severity: 'warning',
      labels: { host: 'db-1', team_name: 'core' },
    });
  });

  test('gives its list of tags as labels', () => {
    expect(only({ title: 'Disk is full', tags: ['env:prod', 'severity:warning'] })).toMatchObject({
      severity: 'warning',
      labels: { env: 'prod' },
    });
    expect(only({ ...disk, tags: ['severity:info'] }).severity).toBe('warning');
  });

  const probed = (event, status, run) => ({
    event,
    alert: { name: 'Slow' },
    snapshot: { lastStatus: status, consecutiveFailures: run, consecutiveSuccesses: 9 - run },
    checkResult: { id: `check_${run}a`, status },
  });

  test.each([
    [probed('alert.fired', 'degraded', 3), probed('alert.resolved', 'up', 0)],
    [
      { search_name: 'Failed logins', status: 'firing' },
      { search_name: 'Failed logins', status: 'resolved' },
    ],
    [disk, { ...disk, status: 'resolved', used: 40 }],
    [disk, { ...disk, status: 'OK', level: 'critical' }],
    [
      { message: 'Disk', resolved: false },
      { message: 'Disk', resolved: true },
    ],
    [{ text: 'CRITICAL: disk' }, { attachments: [{ color: 'good', text: 'disk' }] }],
    [
      { event_action: 'trigger', dedup_key: 'k', payload: { summary: 'Disk' } },
      { event_action: 'resolve', dedup_key: 'k' },
    ],
  ])('%j is ended by %j', (before, after) => {
    const { state, fingerprint } = only(before);
    expect(state).toBe('firing');
    expect(only(after)).toMatchObject({ state: 'resolved', fingerprint });
  });

  test.each([
    [disk, { ...disk, host: 'db-2' }],
    [
      { title: 'Check failed', event_type: 'alert', id: 17 },
      { title: 'Check failed', event_type: 'alert', id: 18 },
    ],
    [
      { ...disk, tags: [{ key: 'env', value: 'prod' }] },
      { ...disk, tags: [{ key: 'env', value: 'qa' }] },
    ],
    [
      { title: 'db-1 is full', alertname: 'Disk', status: 'firing' },
      { title: 'db-2 is full', alertname: 'Disk', status: 'firing' },
    ],
  ])('%j is not %j', (one, other) => {
    expect(only(one).fingerprint).not.toBe(only(other).fingerprint);
  });
});

test.each([
  [{ host: 'db-1' }, /no "title"/],
  [{ Type: 'SubscriptionConfirmation', Message: 'Visit the URL' }, /SNS subscription/],
  [null, /no list of "alerts"/],
  [{ alerts: [] }, /no list of "alerts"/],
  [{ alerts: [{ status: 'ok', labels: {} }] }, /alerts\[0\]\.status/],
  [{ alerts: [{ status: 'firing' }] }, /no "labels"/],
])('%j is refused', (body, message) => {
  expect(() => only(body)).toThrow(
    expect.objectContaining({ code: 'invalid_input', message: expect.stringMatching(message) }),
  );
});
