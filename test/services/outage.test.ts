import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, skillrail } from '../support/cli.js';
import { startPager } from '../support/pager.js';
import { shippedProject } from '../support/shipped.js';
import { serve, startChain } from './alert-chain.js';

const token = 'a-token-for-the-webhooks';
const WAITING = 'kube_pod_container_status_waiting_reason';

// kube-prometheus's two rules, less the windows that would make a test wait for minutes.
const rules = [
  {
    alert: 'KubePodCrashLooping',
    expr: `${WAITING}{reason="CrashLoopBackOff", job="kube-state-metrics"} >= 1`,
    labels: { severity: 'warning', prometheus: 'monitoring/k8s' },
    annotations: {
      summary: 'Pod is crash looping.',
      description: 'Pod {{ $labels.namespace }}/{{ $labels.pod }} is in waiting state.',
    },
  },
  {
    alert: 'Watchdog',
    expr: 'vector(1) and on() count(exporter_ready)',
    labels: { severity: 'none', prometheus: 'monitoring/k8s' },
  },
];

const ways = {
  webhook: ({ url }) => ({
    webhook_configs: [
      {
        url: `${url}/webhooks/alertmanager`,
        http_config: { authorization: { credentials: token } },
      },
    ],
  }),
  'the Slack receiver': ({ slack }) => ({
    slack_configs: [
      { api_url: slack.addIncomingWebhook('alerts', 'BALERTS'), send_resolved: true },
    ],
  }),
};

async function startCluster(way, group_by) {
  let metrics = '';
  const exporter = await serve((_request, response) => response.end(metrics));
  const notifications = [];
  const witness = await serve((request, response) => {
    void json(request).then((body) => response.end(String(notifications.push(body))));
  });
  const pager = await startPager();
  const project = shippedProject();
  const labels = { service: 'kube-prometheus-stack-kube-state-metrics', endpoint: 'http' };
  const slack = await startChain(project, {
    rules,
    scrape: {
      job_name: 'kube-state-metrics',
      honor_labels: true,
      static_configs: [{ targets: [exporter], labels }],
    },
    botConfig: (url) => ({
      http: { webhook_token: token },
      connectors: {
        prometheus: { url },
        pagerduty: { routing_key: 'a-routing-key', events_url: pager.url },
      },
    }),
    alertmanagerConfig(bot) {
      const { webhook_configs = [], ...rest } = ways[way](bot);
      const webhooks = [...webhook_configs, { url: `http://${witness}` }];
      return {
        route: { receiver: 'team', group_by },
        receivers: [{ name: 'team', ...rest, webhook_configs: webhooks }],
      };
    },
  });

  const uids = {};
  /** Has exactly these pods crash, and waits until Alertmanager has told of that. */
  async function crash(...suffixes) {
    const pods = suffixes.map((suffix) => `checkout-849ff7c6d5-${suffix}`);
    const series = pods.map(
      (pod) =>
        `${WAITING}{namespace="shop",pod="${pod}",uid="${(uids[pod] ??= randomUUID())}",container="app",reason="CrashLoopBackOff"} 1\n`,
    );
    metrics = `exporter_ready 1\n${series.join('')}`;
    await eventually(() => {
      const latest = notifications.findLast((it) => it.commonLabels.namespace === 'shop');
      const firing = latest?.alerts.filter(({ status }) => status === 'firing');
      return (
        firing
          ?.map((alert) => alert.labels.pod)
          .sort()
          .join() === pods.join()
      );
    });
  }
  return { project, slack, pager, notifications, crash };
}

describe.each([[['namespace']], [['alertname', 'service']]])('grouped by %j', (groupBy) => {
  test.each(Object.keys(ways))(
    'an outage that spreads, shrinks, resolves and returns, by %s, pages twice and resolves twice',
    async (way) => {
      const { project, slack, pager, notifications, crash } = await startCluster(way, groupBy);
      const member = slack.as('UMEMBER');
      const threads = () =>
        member
          .messages('alerts')
          .map((first) => [first, ...member.thread(first)])
          .filter((thread) => thread.some(({ bot_id }) => bot_id === slack.botId))
          .map((thread) => thread.map(textOf).join('\n'));
      const pagerHas = (...states) => eventually(() => pager.states().join() === states.join());

      await crash('b2xkq');
      await pagerHas('open');
      await crash('b2xkq', 'm7wzt', 'v9hjd');
      await crash('v9hjd');
      expect(pager.states()).toEqual(['open']);
      await crash();
      await pagerHas('resolved');
      await crash('m7wzt');
      await pagerHas('resolved', 'open');
      await crash();
      await pagerHas('resolved', 'resolved');
      const isOver = (text) =>
        text.includes('The alert is resolved') && text.includes('Its page is resolved');
      await eventually(() => threads().filter(isOver).length === 2);

      expect(notifications.map(({ commonLabels }) => commonLabels.alertname)).toContain('Watchdog');
      expect(pager.events.map(({ event_action }) => event_action)).toEqual([
        'trigger',
        'resolve',
        'trigger',
        'resolve',
      ]);
      expect(pager.incidents.map(({ severity }) => severity)).toEqual(['warning', 'warning']);
      expect(threads()).toEqual([
        expect.stringMatching(/It fired [3-9] times/),
        expect.stringContaining('It fired 1 time.'),
      ]);
      const runs = (await skillrail(project, 'runs list --skill incident-first-response --json'))
        .json;
      expect(runs.map(({ status }) => status)).toEqual(['completed', 'completed']);
    },
    120_000,
  );
});
