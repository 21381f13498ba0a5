import { Deferred } from '../../src/core/ports.js';
import { groupBody, groupPost } from '../features/alerts/read/groups.js';
import { fakeDirectory, jumpingClock } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';

const ACCEPTED = { status: 202, json: { status: 'success' } };

async function open(config = {}, ports = {}) {
  const posts = [];
  const send = async (_run, _key, { channel = 'thread', text }) => ({
    id: `1700000000.00000${posts.push({ channel, text })}`,
    channel,
    sent: true,
  });
  const bot = await shippedProject(config).open({ env: {}, chat: () => ({ send }), ...ports });
  const start = async (body) => {
    await bot.alerts.receiveWebhook(body);
    await bot.loops.run('alerts', 'schedules');
    return bot.runs.list({ skill: 'incident-first-response', limit: 100 });
  };
  return { bot, posts, start };
}

const staging = { environment: 'staging', severity: 'warning' };
const scraped = (exporter, labels) => ({
  ...staging,
  container: exporter,
  endpoint: 'http',
  instance: '10.0.0.7:8080',
  job: exporter,
  namespace: 'monitoring',
  pod: `kps-${exporter}-5d8f7c9b64-q7w2z`,
  service: `kps-${exporter}`,
  ...labels,
});
const stateOf = (alertname, labels) =>
  scraped('kube-state-metrics', { alertname, namespace: 'shop', ...labels });
const crashing = (pod) => stateOf('KubePodCrashLooping', { pod, container: 'app' });
const own = (labels) => ({ ...staging, alertname: 'Errors', namespace: 'shop', ...labels });
const POD = 'checkout-849ff7c6d5-x2x4z';

describe('the service is the workload, and only a Deployment is restarted', () => {
  test.each([
    ["a Deployment's pod", crashing(POD), 'checkout', 'shop/checkout'],
    ['under a renamed exporter', { ...crashing(POD), service: 'ksm' }, 'checkout', 'shop/checkout'],
    [
      'a Deployment',
      stateOf('KubeDeploymentReplicasMismatch', { deployment: 'cart' }),
      'cart',
      'shop/cart',
    ],
    [
      "the exporter's own pod",
      crashing('kube-state-metrics-849ff7c6d5-x2x4z'),
      'kube-state-metrics',
      'shop/kube-state-metrics',
    ],
    [
      'exported labels',
      scraped('kube-state-metrics', {
        alertname: 'Restarts',
        exported_namespace: 'shop',
        exported_pod: POD,
      }),
      'checkout',
      'shop/checkout',
    ],
    [
      'a scraped application',
      own({ job: 'checkout-metrics', service: 'checkout-metrics', pod: POD }),
      'checkout',
      'shop/checkout',
    ],
    [
      'a service with a longer Deployment',
      own({ service: 'cart', deployment: 'cart-api' }),
      'cart',
      'shop/cart-api',
    ],
    [
      'a service that the rule names',
      own({ service: 'invoice-exporter' }),
      'invoice-exporter',
      'shop/invoice-exporter',
    ],
    ["a StatefulSet's pod", crashing('orders-db-0'), 'orders-db', null],
    [
      "a StatefulSet's pod with a service",
      own({ service: 'redis', pod: 'redis-2' }),
      'redis',
      null,
    ],
    ["a DaemonSet's pod", crashing('fluent-bit-x2x4z'), 'fluent-bit', null],
    ["a CronJob's pod", crashing('backup-29456789-x2x4z'), 'backup', null],
    ["a Job's pod", crashing('migrate-3fa85e61-x2x4z'), 'migrate', null],
    [
      'a pod whose name may be cut',
      crashing(`${'a'.repeat(46)}-849ff7c6d5-x2x4z`),
      'a'.repeat(46),
      null,
    ],
    [
      'a StatefulSet',
      stateOf('KubeStatefulSetReplicasMismatch', { statefulset: 'kafka' }),
      'kafka',
      null,
    ],
    ['a Job', stateOf('KubeJobFailed', { job_name: 'backup-29456789' }), 'backup', null],
    [
      'an ingress',
      own({ job: 'nginx', pod: 'nginx-849ff7c6d5-x2x4z', exported_service: 'cart' }),
      'cart',
      null,
    ],
    ['only a job', own({ job: 'shop/cart' }), 'cart', null],
    [
      'a probe of a service',
      own({ job: 'http', instance: 'https://shop.example.com', service: 'web' }),
      'web',
      null,
    ],
    ['a probe', scraped('blackbox-exporter', { alertname: 'ProbeFailed' }), null, null],
    ['a bare pod', crashing('debug'), null, null],
    [
      'a node',
      stateOf('KubeNodeNotReady', { namespace: 'monitoring', node: 'node-1' }),
      null,
      null,
    ],
    [
      "a node's disk",
      scraped('node-exporter', { alertname: 'NodeFilesystemAlmostOutOfSpace' }),
      null,
      null,
    ],
    [
      'a volume',
      scraped('kubelet', {
        alertname: 'KubePersistentVolumeFillingUp',
        persistentvolumeclaim: 'data',
      }),
      null,
      null,
    ],
    [
      'the API server',
      own({ job: 'apiserver', service: 'kubernetes', namespace: 'default' }),
      null,
      null,
    ],
    [
      "a database's exporter",
      scraped('postgres-exporter', { alertname: 'PostgresDown' }),
      null,
      null,
    ],
  ])('%s', async (_, labels, service, restarted) => {
    const { bot, start } = await open({ alerts: { levels: { staging: 'L2' } } });
    const run = await bot.settle((await start(groupBody(['namespace'], [labels])))[0]);
    const restart = run.followUps.find(({ skill }) => skill === 'restart-deployment')?.inputs;
    expect([
      run.outputs.service,
      restart ? `${restart.namespace}/${restart.deployment}` : null,
    ]).toEqual([service, restarted]);
  });

  test('members that name several workloads are listed, and none is restarted', async () => {
    const { bot, start } = await open({ alerts: { levels: { staging: 'L2' } } });
    const members = [POD, 'cart-849ff7c6d5-x2x4z', 'cart-849ff7c6d5-b7k2m'].map((exported_pod) =>
      scraped('kube-state-metrics', {
        alertname: 'Restarts',
        exported_namespace: 'shop',
        exported_pod,
      }),
    );
    const run = await bot.settle((await start(groupBody(['alertname'], members)))[0]);
    expect(run.outputs.report).toContain(
      'Deployment shop/cart, Deployment shop/checkout, in staging (warning). Only cart',
    );
    expect(run.followUps.map(({ skill }) => skill)).toEqual(['incident-deep-analysis']);
  });

  test("Alertmanager's default post gives the pod's owner as an assumption", async () => {
    const { bot } = await open(
      {},
      { directory: { ...fakeDirectory(), channelName: async () => 'alerts' } },
    );
    await bot.alerts.receiveMessage(groupPost(['alertname', 'namespace'], [crashing(POD)]));
    await bot.loops.run('alerts', 'schedules');
    const run = await bot.settle((await bot.runs.list({ limit: 1 }))[0]);
    expect(run.outputs).toMatchObject({
      service: 'checkout',
      service_is_assumed: true,
      deployment: null,
    });
  });
});

test('with nothing set up, the report says so in one line', async () => {
  const { bot, start, posts } = await open();
  const { outputs } = await bot.settle((await start(groupBody(['namespace'], [crashing(POD)])))[0]);
  expect(outputs.report).toContain('**Nobody has been paged.** PagerDuty is not configured.');
  expect(outputs.report.split('### Not checked')[1].trim()).toBe(
    '- **logs, deployments, metrics, chart:** not set up.',
  );
  expect(posts.map(({ channel }) => channel)).toEqual(['#incidents']);
});

test.each([
  ['prometheus_query_range', 'metrics_check_service', { service: 'cart' }],
  ['datadog_get_metrics', 'metrics_check_service', { service: 'cart' }],
  ['prometheus_query_range', 'prometheus_alert_history', { title: 'Errors' }],
])('a policy on %s covers %s', async (named, action, inputs) => {
  const { url, requests } = await fakeService({ json: {} });
  const connectors = { prometheus: { url }, datadog: { url, api_key: SECRET, app_key: SECRET } };
  const rule = { condition: 'arguments.env == "production"', action: 'DENY', reason: 'Not there.' };
  const bot = await makeProject({
    config: { connectors },
    skills: {
      look: { steps: [{ id: 'read', action, inputs: { ...inputs, environment: 'production' } }] },
    },
    policies: [{ name: 'closed', applies_to: [named], rules: [rule] }],
  }).open();
  expect([(await bot.run('look')).status, requests]).toEqual(['denied', []]);
});

/** `timeOut` ends the time limit of a page that is under way, which is 5 or 10 seconds. */
function hurriedClock() {
  const clock = jumpingClock();
  const limits = [];
  const sleep = (ms, signal) =>
    Promise.race([
      clock.sleep(ms, signal),
      new Promise((wake) => [5000, 10_000].includes(ms) && limits.push(wake)),
    ]);
  return { clock: { ...clock, sleep }, timeOut: () => limits.pop()() };
}

describe.each([
  ['answers 500', { status: 500, text: 'Oops' }],
  ['asks for a minute', { status: 429, headers: { 'retry-after': '60' }, text: 'Slow down' }],
  ['hangs', 'hang'],
])('a pager that %s', (_, fault) => {
  async function outage(isOver) {
    const { clock, timeOut } = hurriedClock();
    const pager = await fakeService(() => {
      if (isOver(pager.requests.length)) return ACCEPTED;
      if (fault === 'hang') timeOut();
      return fault;
    });
    const connectors = { pagerduty: { routing_key: SECRET, events_url: pager.url } };
    const { bot, start, posts } = await open({ connectors }, { clock });
    const run = await bot.waitOut((await start(groupBody(['namespace'], [crashing(POD)])))[0]);
    expect(posts.slice(0, 2)).toEqual(
      ['thread', '#incidents'].map((channel) => ({
        channel,
        text: expect.stringMatching(/Nobody has been paged yet.*Deployment shop\/checkout/s),
      })),
    );
    expect(new Set(pager.requests.map(({ json }) => json.dedup_key)).size).toBe(1);
    expect(run.status).toBe('completed');
    expect(posts.slice(2)).toEqual([{ channel: '#incidents', text: run.outputs.report }]);
    return { ending: run.outputs.report, tries: pager.requests.length };
  }

  test('does not hold up the report, and is tried until it pages', async () => {
    const { ending, tries } = await outage((number) => number > 7);
    expect([ending, tries]).toEqual([expect.stringContaining('has now been paged'), 8]);
  });

  test('for good is given up on, in so many words', async () => {
    const { ending, tries } = await outage(() => false);
    expect(ending).toMatch(/Nobody has been paged.*the tries have ended/);
    expect(tries).toBeGreaterThan(8);
  });
});

test('an alert that resolves while the pager is down is never called paged', async () => {
  const pager = await fakeService({ status: 500, text: 'Oops' });
  const connectors = { pagerduty: { routing_key: SECRET, events_url: pager.url } };
  const clock = jumpingClock();
  const { bot, start, posts } = await open({ connectors }, { clock });
  let run = await bot.settle((await start(groupBody(['namespace'], [crashing(POD)])))[0]);
  while (posts.length === 0) {
    clock.jump(run.delays[0].until - clock.now() + 1);
    run = await bot.settle(run);
  }
  await start(groupBody(['namespace'], [{ ...crashing(POD), resolved: true }]));
  const { outputs } = await bot.waitOut(run);
  expect(outputs.report).toContain('resolved while the pager was down, so the page was dropped');
});

test.each([
  { status: 500, text: 'Oops' },
  { status: 503, text: 'Unavailable' },
  { status: 429, headers: { 'retry-after': '60' }, text: 'Slow down' },
])('a pager that comes back from $status is paged while Slack is still down', async (fault) => {
  const pager = await fakeService(() => (pager.requests.length > 7 ? ACCEPTED : fault));
  const connectors = { pagerduty: { routing_key: SECRET, events_url: pager.url } };
  const chat = () => ({ send: () => Promise.reject(new Deferred()) });
  const { bot, start } = await open({ connectors }, { clock: jumpingClock(), chat });
  const run = await bot.waitOut((await start(groupBody(['namespace'], [crashing(POD)])))[0]);
  expect([run.status, pager.requests.length]).toEqual(['waiting', 8]);
  expect(run.steps.find(({ id }) => id === 'page_again').status).toBe('done');
});
