import { pageMarker } from '../../../../src/core/alert.js';
import { alertOf, fixture, post, section } from './messages.js';

const amazonQ = (emoji, state, name = 'api-5xx', extra = []) =>
  post(
    {
      attachments: [
        {
          blocks: [
            section(
              `*<https://console.aws.example/cloudwatch|${emoji} CloudWatch Alarm | ${name} | eu-west-1 | Account: 42>*`,
            ),
            ...extra,
            section('Threshold Crossed: 1 datapoint was not OK.'),
            { type: 'section', fields: [{ type: 'mrkdwn', text: `*Alarm State*\n${state}` }] },
          ],
        },
      ],
    },
    'Amazon Q',
  );

const onCall = (status, page = 7) =>
  post(
    {
      attachments: [
        {
          title: `Page #${page}: Triggered: Queue is stuck`,
          title_link: `https://app.datadoghq.com/on-call/pages/${page}`,
          text: `*Status:*\n${status}\n*Urgency:*\nHigh\n*Description:*\nLast time\nStatus: Resolved`,
        },
      ],
    },
    'Datadog',
  );

const opsgenieNote = (action) =>
  post(
    `Dana ${action} alert <https://opsg.in/a/i/x|#812> "[Prometheus]: login-gateway - CertificateExpiresSoon"`,
    'Opsgenie',
  );

const titled = (sender) => (title, text?) => post({ attachments: [{ title, text }] }, sender);
const [grafana, datadog, sentry, renamed] = ['Grafana', 'Datadog', 'Sentry', 'Ops'].map(titled);

const lifecycles = [
  {
    source: 'alertmanager',
    firing: [
      fixture('alertmanager-firing'),
      fixture('envelope-example').event,
      fixture('alertmanager-firing', { '7c9d': '11aa' }),
    ],
    resolved: [fixture('alertmanager-resolved')],
    others: [
      fixture('alertmanager-firing', { 'basket-api': 'pay-api' }),
      fixture('alertmanager-grouped'),
    ],
  },
  {
    source: 'alertmanager',
    firing: [fixture('alertmanager-grouped'), fixture('alertmanager-grouped-one-recovered')],
    resolved: [fixture('alertmanager-grouped', { 'FIRING:3': 'RESOLVED' })],
    others: [fixture('alertmanager-grouped', { prod: 'staging' })],
  },
  {
    source: 'alertmanager',
    firing: [
      renamed(':fire: [FIRING:1] HighCpu', '[RESOLVED] before. web-1 is at 93%'),
      renamed(':fire: [FIRING:2] HighCpu', '[RESOLVED] before. web-1 is at 97.5%'),
    ],
    resolved: [renamed(':tada: [RESOLVED] HighCpu', '[RESOLVED] before. web-1 is at 12%')],
    others: [renamed(':fire: [FIRING:1] HighCpu', '[RESOLVED] before. web-2 is at 93%')],
  },
  {
    source: 'grafana',
    firing: [
      fixture('grafana-firing'),
      fixture('grafana-firing', { 'FIRING:1': 'FIRING:1, RESOLVED:1', '93.4': '95' }),
      fixture('grafana-firing', { 'store-01': 'store-02', warning: 'critical' }),
      fixture('grafana-firing', { 'data volume': 'resolved OK' }),
    ],
    resolved: [fixture('grafana-resolved')],
    others: [fixture('grafana-firing', { 'photo-store': 'mail-store' })],
  },
  {
    source: 'grafana',
    firing: [grafana('[Alerting] Slow checkout', 'OK until now')],
    resolved: [grafana('[OK] Slow checkout')],
    others: [grafana('[Alerting] Slow search')],
  },
  {
    source: 'datadog',
    firing: [
      fixture('datadog-triggered'),
      fixture('datadog-triggered', { 'Triggered:': 'Re-Triggered:', 'Quotes are': 'Recovered:' }),
      fixture('datadog-triggered', { 'Triggered:': 'Warn:' }),
    ],
    resolved: [fixture('datadog-recovered')],
    others: [fixture('datadog-triggered', { prod: 'staging' })],
  },
  {
    source: 'datadog',
    firing: [datadog('[P1] [Triggered on {host:web-1}] CPU at 93%')],
    resolved: [datadog('[P1] [Recovered on {host:web-1}] CPU at 12%')],
    others: [datadog('[P1] [Triggered on {host:web-2}] CPU at 93%')],
  },
  {
    source: 'datadog_oncall',
    firing: [onCall(':red_circle: Triggered'), onCall(':eyes: Acknowledged')],
    resolved: [onCall(':white_check_mark: Resolved')],
    others: [onCall('Triggered', 8)],
  },
  {
    source: 'pagerduty',
    firing: [
      fixture('pagerduty-triggered'),
      fixture('pagerduty-triggered', { red_circle: 'large_yellow_circle' }),
    ],
    resolved: [
      fixture('pagerduty-triggered', { red_circle: 'large_green_circle' }),
      fixture('pagerduty-triggered', { ':red_circle:': '🟢' }),
    ],
    others: [fixture('pagerduty-triggered', { '7K2ZD': '8AAAA', 'FIRING:1': 'RESOLVED' })],
  },
  {
    source: 'sentry',
    firing: [
      fixture('sentry-issue'),
      fixture('sentry-issue', { '*212*': '*900*', '```Cannot': '```State: Resolved\\nCannot' }),
    ],
    resolved: [
      fixture('sentry-issue', { '*New*': '*Resolved*' }),
      {
        ...fixture('sentry-issue'),
        blocks: [...fixture('sentry-issue').blocks, section('*Issue resolved by <@U1>*')],
      },
    ],
    others: [fixture('sentry-issue', { 5520194: '5520195' })],
  },
  {
    source: 'sentry',
    firing: [sentry('Critical: Checkout errors'), sentry('Warning: Checkout errors')],
    resolved: [sentry('Resolved: Checkout errors')],
    others: [sentry('Critical: Search errors')],
  },
  {
    source: 'opsgenie',
    firing: [
      fixture('opsgenie-created'),
      fixture('opsgenie-created', { 'The public': 'Dana closed alert #3. The public' }),
      opsgenieNote('acknowledged'),
    ],
    resolved: [opsgenieNote('closed')],
    others: [fixture('opsgenie-created', { 812: '813' })],
  },
  {
    source: 'cloudwatch',
    firing: [amazonQ(':rotating_light:', 'ALARM'), amazonQ(':warning:', 'INSUFFICIENT_DATA')],
    resolved: [
      amazonQ(':white_check_mark:', 'OK'),
      amazonQ(':rotating_light:', 'ALARM', 'api-5xx', [
        section('*Latest Update*: :white_check_mark: Alarm api-5xx is in OK state'),
      ]),
    ],
    others: [amazonQ(':rotating_light:', 'ALARM', 'api-4xx')],
  },
  {
    source: 'cloudwatch',
    firing: [post('ALARM: "api-5xx" in EU (Ireland)')],
    resolved: [post('OK: "api-5xx" in EU (Ireland)')],
    others: [post('ALARM: "api-5xx" in US East (Ohio)')],
  },
];

function inBothSenderForms({ username, bot_profile, text, blocks, attachments }) {
  const message = {
    type: 'message',
    channel: 'C1',
    ts: '1.1',
    bot_id: 'B1',
    text,
    blocks,
    attachments,
  };
  const name = username ?? bot_profile.name;
  return [
    { ...message, subtype: 'bot_message', username: name },
    { ...message, user: 'U1', bot_profile: { name } },
  ];
}

describe.each(lifecycles)('$source, format $#', ({ source, firing, resolved, others }) => {
  const { fingerprint } = alertOf(firing[0]);

  test('its repeats fire, as one alert', () => {
    for (const event of firing.flatMap(inBothSenderForms))
      expect(alertOf(event)).toMatchObject({ source, state: 'firing', fingerprint });
  });

  test('its resolve is known, and belongs to that alert', () => {
    for (const event of resolved.flatMap(inBothSenderForms))
      expect(alertOf(event)).toMatchObject({ source, state: 'resolved', fingerprint });
  });

  test('another alert is another alert', () => {
    for (const other of others.map(alertOf)) {
      expect(other).toMatchObject({ source, state: 'firing' });
      expect(other.fingerprint).not.toBe(fingerprint);
    }
  });
});

test.each([
  ['alertmanager-firing', { alertname: 'HighErrorRate' }],
  [
    'grafana-firing',
    {
      alertname: 'DiskAlmostFull',
      grafana_folder: 'Storage',
      instance: 'store-01',
      service: 'photo-store',
      severity: 'warning',
    },
  ],
  [
    'datadog-triggered',
    {
      alertname: 'Slow responses from fare-quote',
      env: 'prod',
      service: 'fare-quote',
      metric_value: '3.42',
      notified: '@slack-alerts',
    },
  ],
  [
    'pagerduty-triggered',
    { incident_type: 'Base Incident', urgency: 'High', service: 'orders-db' },
  ],
  [
    'opsgenie-created',
    {
      priority: 'P2',
      tags: 'CertificateExpiresSoon, login-gateway, prod',
      routed_teams: 'identity',
    },
  ],
])('the labels of %s', (name, labels) => {
  expect(alertOf(fixture(name)).labels).toEqual(labels);
});

test("an error's message cannot label a Sentry issue", () => {
  const { labels } = alertOf(fixture('sentry-issue', { '```Cannot': '```env=staging\\nCannot' }));
  expect(labels).toMatchObject({ environment: 'production', project: 'shop-web' });
  expect(labels).not.toHaveProperty('env');
});

test('a Grafana group has only the labels that its members share', () => {
  const member = (env) => `Labels:\n - alertname = Down\n - env = ${env}\nAnnotations:\n - a = b\n`;
  const alert = alertOf(grafana('[FIRING:2] Down', member('staging') + member('prod')));
  expect(alert.labels).toEqual({ alertname: 'Down' });
});

test('a CloudWatch card names its alarm, region and account', () => {
  expect(alertOf(amazonQ(':rotating_light:', 'ALARM')).labels).toMatchObject({
    alertname: 'api-5xx',
    region: 'eu-west-1',
    account: '42',
  });
});

test('the card of a page names the run that sent it', () => {
  const card = fixture('pagerduty-triggered', { '(prod critical)': pageMarker('run_a-1') });
  expect(alertOf(card).causedBy).toBe('run_a-1');
  expect(alertOf(fixture('pagerduty-triggered'))).not.toHaveProperty('causedBy');
});
