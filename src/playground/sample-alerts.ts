import type { SampleAlert } from './stand-in/options.js';

const checkout = {
  alertname: 'HighErrorRate',
  service: 'checkout-api',
  env: 'staging',
  namespace: 'shop',
  severity: 'critical',
};
const payments = {
  ...checkout,
  alertname: 'SlowResponses',
  service: 'payments',
  env: 'production',
};

/** Posts in the shape that Grafana gives them. */
export function sampleAlerts(channel: string): SampleAlert[] {
  const alert = (label: string, state: string, labels: typeof checkout): SampleAlert => ({
    label,
    channel,
    post: {
      botId: 'B0SAMPLEALERTS',
      username: 'Sample alerts',
      attachments: [
        {
          color: state === 'RESOLVED' ? '#36a64f' : '#d63232',
          title: `[${state}] ${labels.alertname} ${labels.service}`,
          text: [
            'Labels:',
            ...Object.entries(labels).map(([name, value]) => ` - ${name} = ${value}`),
          ].join('\n'),
          footer: 'Grafana v12',
        },
      ],
    },
  });
  return [
    alert('Errors in staging', 'FIRING:1', checkout),
    alert('Staging recovers', 'RESOLVED', checkout),
    alert('Slow in production', 'FIRING:1', payments),
  ];
}
