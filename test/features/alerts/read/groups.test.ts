import { readWebhook } from '../../../../src/features/alerts/read/webhook.js';
import { groupBody, groupPost } from './groups.js';
import { alertOf, fixture, post } from './messages.js';

const disk = { alertname: 'DiskSlow', service: 'store', env: 'prod', severity: 'critical' };
const on = (host, changes = {}) => ({ ...disk, instance: `${host}:9100`, ...changes });
const over = (member) => ({ ...member, resolved: true });
const crashing = (pod, uid) => ({
  alertname: 'KubePodCrashLooping',
  container: 'app',
  endpoint: 'http',
  instance: '10.42.0.7:8080',
  job: 'kube-state-metrics',
  namespace: 'shop',
  pod,
  prometheus: 'monitoring/kube-prometheus-stack-prometheus',
  reason: 'CrashLoopBackOff',
  service: 'kube-prometheus-stack-kube-state-metrics',
  severity: 'warning',
  uid: `${uid}b1f6c1e-2f0a-4c53-9d57-0e8f4a7c21de`,
});

const ways = {
  webhook: (...args) => readWebhook(groupBody(...args))[0],
  slack: (...args) => alertOf(groupPost(...args)),
};

describe.each(Object.entries(ways))('by %s', (_way, read) => {
  const groupings = [
    [[]],
    [['alertname']],
    [['alertname', 'service']],
    [['alertname', 'severity']],
    [['env']],
    [['alertname', 'env']],
  ];

  test.each(groupings)('an outage that spreads, shrinks and ends is one, grouped by %j', (by) => {
    const [one, two] = [on('db-1'), on('db-2')];
    const alerts = [[one], [one, two], [over(one), two], [two], [over(two)]].map((members) =>
      read(by, members),
    );
    expect(alerts.map(({ state }) => state)).toEqual([...Array(4).fill('firing'), 'resolved']);
    expect(new Set(alerts.map(({ fingerprint }) => fingerprint)).size).toBe(1);
  });

  test.each([[[]], [['namespace']], [['alertname']], [['alertname', 'namespace']], [['job']]])(
    'so are the pods of a workload, grouped by %j',
    (by) => {
      const [one, two] = [crashing('web-849ff7c6d5-x2x4z', 1), crashing('web-5c7b9d8f4-qwrtp', 2)];
      const alerts = [[one], [one, two], [over(two)]].map((members) => read(by, members));
      expect(new Set(alerts.map(({ fingerprint }) => fingerprint)).size).toBe(1);
    },
  );

  test.each([...groupings, ['...']])(
    'a rise in severity keeps its identity, grouped by %j',
    (by) => {
      const warning = read(by, [on('db-1', { severity: 'warning' })], {
        route: '{}/{severity="warning"}',
        receiver: 'a',
      });
      const critical = read(by, [on('db-1')], { route: '{}/{severity="critical"}', receiver: 'b' });
      expect([warning.severity, critical.severity]).toEqual(['warning', 'critical']);
      expect(critical.fingerprint).toBe(warning.fingerprint);
    },
  );

  test.each([...groupings, ['...']])('different problems stay apart, grouped by %j', (by) => {
    const changes = [
      {},
      { alertname: 'DiskFull' },
      { service: 'mail' },
      { env: 'staging' },
      { cluster: 'prod-eu-1' },
      { cluster: 'prod-eu-2' },
    ];
    const fingerprints = changes.map((change) => read(by, [on('db-1', change)]).fingerprint);
    expect(new Set(fingerprints).size).toBe(changes.length);
  });

  test.each([['...'], [['alertname', 'instance']]])('hosts stay apart when grouped by %j', (by) => {
    expect(read(by, [on('db-1')]).fingerprint).not.toBe(read(by, [on('db-2')]).fingerprint);
  });

  test('replicas of one Alertmanager are one sender, and another Alertmanager is not', () => {
    const from = (host) => read(['alertname'], [on('db-1')], { host }).fingerprint;
    expect(from('alertmanager-0.eu1.example')).toBe(from('alertmanager-1.eu1.example'));
    expect(from('alertmanager-0.eu1.example')).not.toBe(from('alertmanager-0.eu2.example'));
  });

  test('a resolve has a severity only when a worse one may still fire in another group', () => {
    const ended = [over(on('db-1', { severity: 'warning' }))];
    const routed = { route: '{}/{severity="warning"}', receiver: 'slack-warning' };
    expect(read(['alertname'], ended).severity).toBeNull();
    expect(read(['alertname', 'severity'], ended).severity).toBe('warning');
    expect(read(['alertname'], ended, routed).severity).toBe('warning');
  });

  test.each(
    Object.entries({
      critical: ['critical', 'CRITICAL', 'crit', 'page', 'P1', 'sev1', 'SEV-0'],
      error: ['error', 'High', 'major', 'P2', 'sev2'],
      warning: ['Warning', 'warn', 'medium', 'minor', 'p3', 'Sev3'],
      info: ['info', 'low', 'P4', 'P5', 'sev4'],
    }),
  )('%s is written as %j', (severity, words) => {
    for (const word of words)
      expect(read(['alertname'], [on('db-1', { severity: word })])).toMatchObject({
        severity,
        heartbeat: false,
      });
  });

  test('a severity that nobody knows is null', () => {
    expect(read(['alertname'], [on('db-1', { severity: 'purple' })]).severity).toBeNull();
  });

  test.each([
    [{ alertname: 'Watchdog', severity: 'none' }, true],
    [{ alertname: 'DeadMansSwitch', severity: 'critical' }, true],
    [{ alertname: 'InfoInhibitor', namespace: 'shop', severity: 'none' }, true],
    [{ alertname: 'AlwaysOn', severity: 'none' }, true],
    [{ alertname: 'WatchdogMissing', severity: 'critical' }, false],
    [{ alertname: 'HeartbeatMissed', job: 'watchdog', severity: 'critical' }, false],
    [{ alertname: 'Down', severity: 'critical', team: 'none' }, false],
  ])('%j is a heartbeat: %s', (labels, heartbeat) => {
    for (const by of [[], ['alertname'], ['namespace'], ['job'], '...'])
      expect([by, read(by, [labels]).heartbeat]).toEqual([by, heartbeat]);
  });
});

test('the default titles of one group are one alert, whatever its hosts are called', () => {
  const titles = [
    '[FIRING:1] DiskSlow store (db-1:9100 critical)',
    '[FIRING:2] DiskSlow store (critical)',
    '[FIRING:1] DiskSlow store (/data alpha warning)',
    '[RESOLVED] DiskSlow store (db-2:9100 critical)',
  ];
  const alerts = titles.map((title) => alertOf(post({ attachments: [{ title }] })));
  expect(new Set(alerts.map(({ fingerprint }) => fingerprint)).size).toBe(1);
});

test('names in lower case stay apart in a group that lacks them', () => {
  const read = (alertname) => alertOf(groupPost(['env', 'service'], [on('db-1', { alertname })]));
  expect(read('disk_slow').fingerprint).not.toBe(read('disk_full').fingerprint);
});

test("a team's own body that lists each pod does not make each pod an alert", () => {
  const read = (...pods) => {
    const event = groupPost(
      ['alertname', 'namespace'],
      pods.map((pod, uid) => crashing(pod, uid)),
    );
    event.attachments[0].text = pods
      .map((pod) => `• *namespace:* shop\n• *pod:* ${pod}`)
      .join('\n');
    return alertOf(event).fingerprint;
  };
  expect(read('web-0', 'web-1')).toBe(read('web-0'));
});

test('a redefined default title that lacks a value of its group leaves that to the body', () => {
  // As Alertmanager 0.25 sends it when a template file defines `slack.default.title`.
  const read = (state, text) => {
    const [title, link] = [`[${state}] Errors`, 'http://am:9093/#/alerts?receiver=bot'];
    const attachments = [{ title, title_link: link, fallback: `${title} | <${link}>`, text }];
    return alertOf(post({ attachments }, 'Alertmanager')).fingerprint;
  };
  expect(read('FIRING:1', 'cart fails')).not.toBe(read('FIRING:1', 'pay fails'));
  expect(read('RESOLVED', 'cart fails')).toBe(read('FIRING:1', 'cart fails'));
});

test("a default title with no brackets is its group's, whatever the body says", () => {
  const read = (text) => {
    const event = groupPost(['alertname', 'service'], [{ alertname: 'Errors', service: 'cart' }]);
    event.attachments[0].text = text;
    return alertOf(event).fingerprint;
  };
  expect(read('db-1 fails')).toBe(read('db-1 and db-2 fail'));
});

describe("a webhook's group", () => {
  const alone = (member) => readWebhook(groupBody(['namespace'], [member]))[0].fingerprint;

  test('that holds several problems gives an alert for each, with its own state and labels', () => {
    const [web, pay] = [crashing('web-849ff7c6d5-x2x4z', 1), crashing('pay-5c7b9d8f4-qwrtp', 2)];
    const stuck = { ...web, alertname: 'KubePodNotReady' };
    expect(readWebhook(groupBody(['namespace'], [over(web), pay, stuck]))).toMatchObject([
      { state: 'resolved', fingerprint: alone(web), labels: web },
      { state: 'firing', fingerprint: alone(pay), labels: pay, members: [pay] },
      { state: 'firing', fingerprint: alone(stuck), labels: stuck },
    ]);
  });

  test('is as severe as its worst firing member', () => {
    const members = [
      on('db-1', { severity: 'info' }),
      on('db-2', { severity: 'Warning' }),
      over(on('db-3')),
    ];
    expect(readWebhook(groupBody(['alertname'], members))).toMatchObject([
      { severity: 'warning', labels: { severity: 'Warning' } },
    ]);
  });

  test('on another route is another alert, unless the route only matches what names it', () => {
    const via = (route) =>
      readWebhook(groupBody(['alertname'], [on('db-1')], { route }))[0].fingerprint;
    expect(via('{}/{team="a"}')).not.toBe(via('{}/{team="b"}'));
    expect(via('{}/{service=~"store|mail"}')).toBe(via('{}'));
  });

  test('gives its query, and its first twenty firing members', () => {
    const [alert] = readWebhook(fixture('webhook-alertmanager-v4-firing'));
    expect(alert.expression).toBe('basket:error_ratio > 0.05');
    const hosts = Array.from({ length: 30 }, (_, index) => on(`db-${index}`));
    expect(readWebhook(groupBody([], hosts))[0].members).toEqual(hosts.slice(0, 20));
  });
});

test.each([
  ['grafana-firing', {}, 'warning'],
  ['datadog-triggered', {}, null],
  ['datadog-triggered', { 'Triggered:': 'Warn:' }, 'warning'],
  ['datadog-triggered', { 'Triggered:': '[P1] [Warn]' }, 'warning'],
  ['datadog-triggered', { 'Triggered:': '[P4] [Triggered]' }, 'info'],
  ['opsgenie-created', {}, 'error'],
  ['sentry-issue', {}, 'error'],
])('the severity of %s with %j is %s', (name, changes, severity) => {
  expect(alertOf(fixture(name, changes)).severity).toBe(severity);
});
