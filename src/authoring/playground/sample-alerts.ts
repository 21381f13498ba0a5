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

/**
 * Labelled as kube-prometheus-stack does: `service` and `job` are the exporter, `pod` the workload.
 */
const crashLoop = {
  alertname: 'KubePodCrashLooping',
  container: 'basket',
  endpoint: 'http',
  env: 'staging',
  instance: '10.42.0.7:8080',
  job: 'kube-state-metrics',
  namespace: 'shop',
  pod: 'basket-849ff7c6d5-x2x4z',
  reason: 'CrashLoopBackOff',
  service: 'kube-prometheus-stack-kube-state-metrics',
  severity: 'warning',
};
const CRASH_RULE = `https://prometheus.example.com/graph?g0.expr=${encodeURIComponent(
  'increase(kube_pod_container_status_restarts_total[10m]) > 2',
)}`;

/** Sample posts in Grafana's format. */
export function sampleAlerts(channel: string): SampleAlert[] {
  const alert = (label: string, state: string, labels: Record<string, string>): SampleAlert => ({
    label,
    channel,
    post: {
      botId: 'B0SAMPLEALERTS',
      username: 'Sample alerts',
      attachments: [
        {
          color: state === 'RESOLVED' ? '#36a64f' : '#d63232',
          title: `[${state}] ${labels.alertname} ${labels.pod ? labels.namespace : labels.service}`,
          text: [
            'Labels:',
            ...Object.entries(labels).map(([name, value]) => ` - ${name} = ${value}`),
            ...(labels.pod ? [`Source: <${CRASH_RULE}|Prometheus>`] : []),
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
    alert('Kubernetes pod crashes', 'FIRING:1', crashLoop),
    alert('Pod recovers', 'RESOLVED', crashLoop),
  ];
}
