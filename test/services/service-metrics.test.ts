import { doctor } from '../cli/doctor/support.js';
import { groupBody } from '../features/alerts/read/groups.js';
import { eventually } from '../support/cli.js';
import { jumpingClock } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { fakeService, NOW, openTool, SECRET } from '../tools/http/fake-service.js';
import { startPrometheus } from './prometheus.js';

const AGES = Array.from({ length: 201 }, (_, step) => 200 - step);
const series = (name, labels, valueAt) => {
  const written = Object.entries(labels).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return AGES.map((age) => [valueAt(age), NOW / 1000 - age * 60])
    .filter(([value]) => value !== undefined)
    .map((sample) => `${name}{${written.join(',')}} ${sample.join(' ')}`);
};
/** `rateAt` gives the rate a second, by the minutes before `NOW`. */
const counter = (name, labels, rateAt) => {
  let total = 0;
  return series(name, labels, (age) =>
    rateAt(age) === undefined ? undefined : (total += rateAt(age) * 60),
  );
};
const lately = (before, after) => (age) => (age < 12 ? after : before);
const requests = (name, status, labels, faults) => [
  ...counter(name, { ...labels, [status]: '200' }, (age) => 10 - faults(age)),
  ...counter(name, { ...labels, [status]: '503' }, faults),
];
const container = (pod, name, used, limit) => {
  const labels = { namespace: 'shop', pod, container: name };
  return [
    ...series('container_memory_working_set_bytes', { ...labels, job: 'kubelet' }, used),
    ...(limit
      ? series('kube_pod_container_resource_limits', { ...labels, resource: 'memory' }, () => limit)
      : []),
  ];
};

const MIB = 2 ** 20;
const OTEL = 'http_server_request_duration_seconds';
const checkout = { job: 'shop/checkout', deployment_environment_name: 'prod' };
const mesh = { destination_workload: 'meshed', destination_workload_namespace: 'shop' };
const unreachable = { destination_workload: 'unreachable' };
const history = [
  ...requests(`${OTEL}_count`, 'http_response_status_code', checkout, lately(0, 2)),
  ...counter(`${OTEL}_bucket`, { ...checkout, le: '0.1' }, lately(10, 0)),
  ...counter(`${OTEL}_bucket`, { ...checkout, le: '2.1' }, () => 10),
  ...counter(`${OTEL}_bucket`, { ...checkout, le: '+Inf' }, () => 10),
  ...requests(
    `${OTEL}_count`,
    'http_response_status_code',
    { ...checkout, deployment_environment_name: 'staging' },
    () => 9,
  ),
  ...requests(
    `${OTEL}_count`,
    'http_response_status_code',
    { ...checkout, job: 'shop/checkout-worker' },
    () => 7,
  ),
  ...container('checkout-849ff7c6d5-x2x4z', 'app', lately(200 * MIB, 380 * MIB), 400 * MIB),
  ...container('checkout-worker-849ff7c6d5-x2x4z', 'app', () => 400 * MIB, 400 * MIB),
  ...counter(
    'container_cpu_usage_seconds_total',
    { namespace: 'shop', pod: 'checkout-849ff7c6d5-x2x4z', container: 'app' },
    lately(0.004, 0.007),
  ),
  ...container('db-0', 'db', () => 900 * MIB),
  ...container('db-0', 'agent', () => 10 * MIB, 100 * MIB),
  ...requests('http_requests_total', 'code', { service: 'plain' }, (age) =>
    age >= 20 && age < 23 ? 4 : 0,
  ),
  ...requests(
    'http_server_requests_seconds_count',
    'status',
    { application: 'spring' },
    lately(0, 2),
  ),
  ...counter('http_server_requests_seconds_sum', { application: 'spring' }, lately(1, 30)),
  ...requests(
    'istio_requests_total',
    'response_code',
    { ...mesh, reporter: 'destination' },
    lately(0, 2),
  ),
  ...requests(
    'istio_requests_total',
    'response_code',
    { ...mesh, reporter: 'source', app: 'plain' },
    lately(0, 2),
  ),
  ...requests(
    'http_requests_total',
    'code',
    { app: 'twice', namespace: 'shop-prod' },
    lately(0, 2),
  ),
  ...requests('http_requests_total', 'code', { app: 'twice', namespace: 'shop-staging' }, () => 9),
  ...counter('http_requests_total', { service: 'wordy', status: 'failure' }, () => 10),
  ...counter('http_requests_total', { service: 'gone', code: '200' }, lately(10, undefined)),
  ...counter('http_requests_total', { service: 'quiet', code: '200' }, lately(10, 1)),
  ...counter('http_requests_total', { service: 'new', code: '200' }, lately(undefined, 10)),
  ...counter(
    'istio_requests_total',
    { ...unreachable, reporter: 'destination', response_code: '200' },
    lately(10, 6),
  ),
  ...requests(
    'istio_requests_total',
    'response_code',
    { ...unreachable, reporter: 'source' },
    lately(0, 4),
  ),
  ...counter(`${OTEL}_count`, { job: 'stuck' }, () => 10),
  ...counter(`${OTEL}_bucket`, { job: 'stuck', le: '5' }, lately(10, 1)),
  ...counter(`${OTEL}_bucket`, { job: 'stuck', le: '+Inf' }, () => 10),
  ...series('pool_in_use', { db: 'checkout' }, lately(80, 100)),
  ...series('error_ratio', { service: 'checkout' }, lately(0.01, 0.2)),
  ...series('error_ratio', { service: 'other' }, () => 0.9),
  ...series('error_ratio', {}, () => 0.02),
  ...series('salary', {}, () => 1),
];
const constant = (value, namespace) =>
  `label_replace(vector(${value}), "namespace", "${namespace}", "", "")`;
const rules = [
  { alert: 'HighErrorRate', expr: 'error_ratio>0.05', labels: { severity: 'page' } },
  { alert: 'Backlog', expr: `(${constant(7, 'shop')} or ${constant(9, 'bank')}) > 5` },
];

let server;
beforeAll(async () => {
  server = await startPrometheus({
    history: history.join('\n'),
    groups: [{ name: 'shop', rules }],
  });
});
afterAll(() => server?.stop());

const call = (tool, input, services?) =>
  openTool(tool, { prometheus: { url: server.url } }, { services }).call(input);
async function check(service, place = {}, services?) {
  const { signals, not_checked } = await call(
    'metrics_check_service',
    { service, ...place },
    services,
  );
  return Object.fromEntries([...signals, ...not_checked].map((one) => [one.name, one]));
}

test("reads OpenTelemetry's and cAdvisor's names, apart from staging and a sibling service", async () => {
  expect(await check('checkout', { environment: 'production' })).toMatchObject({
    error_rate: { state: 'high', summary: '20%, usually 0%', since: '2026-01-05T08:49:00Z' },
    latency: { state: 'high', title: 'Latency (p95)', summary: '2 s, usually 95 ms' },
    traffic: { state: 'usual', summary: '10/s, usually 10/s' },
    cpu: { state: 'usual', summary: '0.007 cores, usually 0.004 cores' },
    memory: { state: 'high', title: 'Memory (of limit)', summary: '95%, usually 50%' },
  });
});

test.each([
  ['spring', {}, { error_rate: { now: 0.2 }, latency: { title: 'Latency (mean)', now: 3 } }],
  ['meshed', { namespace: 'shop' }, { error_rate: { now: 0.2 }, traffic: { now: 10 } }],
  ['unreachable', {}, { error_rate: { state: 'high', now: 0.4 }, traffic: { now: 10 } }],
  ['stuck', {}, { latency: { title: 'Latency (p95, at least)', now: 5 } }],
  ['twice', { environment: 'production' }, { error_rate: { now: 0.2 } }],
  [
    'twice',
    { namespace: 'shop-staging' },
    { error_rate: { state: 'high', now: 0.9, since: null } },
  ],
  ['plain', {}, { error_rate: { state: 'spiked', summary: '0% (peak 40%), usually 0%' } }],
  ['quiet', {}, { traffic: { state: 'low', now: 1 }, error_rate: { state: 'usual', now: 0 } }],
  ['gone', {}, { traffic: { state: 'stopped', now: null, usual: 10 } }],
  ['new', {}, { traffic: { state: 'no_baseline', usual: null } }],
  ['db', {}, { memory: { title: 'Memory', summary: '900 MiB, usually 900 MiB' } }],
])('reads %s in %j', async (service, place, expected) => {
  expect(await check(service, place)).toMatchObject(expected);
});

test.each([
  ['nobody', {}, 'No usual metric in Prometheus has data for nobody.'],
  ['.*', {}, 'No usual metric'],
  ['a"} or salary{b="', {}, 'No usual metric'],
  ['wordy', {}, 'No usual metric'],
  ['checkout', { environment: 'qa' }, 'checkout has metrics only in prod and staging.'],
  ['twice', {}, 'in shop-prod and shop-staging, and nothing says which is meant.'],
])('gives no error rate for %s in %j', async (service, place, reason) => {
  expect((await check(service, place)).error_rate).toEqual({
    name: 'error_rate',
    title: 'Error rate',
    reason: expect.stringContaining(reason),
  });
});

test("a service's own queries replace and add signals, and a wrong one fails alone", async () => {
  const metrics = {
    error_rate: 'error_ratio{service="{{service}}"}',
    connections: 'pool_in_use{db="{{service}}"}',
    traffic: 'no_such_metric',
    latency: 'rate(',
  };
  expect(await check('checkout', { environment: 'prod' }, { default: { metrics } })).toMatchObject({
    error_rate: { summary: '20%, usually 1%' },
    connections: { state: 'high', summary: '100, usually 80' },
    traffic: { reason: 'Its query in the config finds no data.' },
    latency: { reason: expect.stringMatching(/parse error.* Correct its query under services/) },
    memory: { state: 'high' },
  });
});

test('doctor says what each query finds', async () => {
  const services = { cart: { metrics: { queue: 'vector(3)', traffic: 'no_such_metric' } } };
  const project = makeProject({
    config: { connectors: { prometheus: { url: server.url } }, services },
  });
  const report = (await doctor(project)).of('services').join('\n');
  expect(report).toContain('queue is 3, usually 3, from vector(3)');
  expect(report).toContain('traffic: Its query in the config finds no data.');
  expect(report).toContain('error_rate, latency, cpu and memory: No usual metric');
});

describe("an alert's history", () => {
  const alerts = [{ alertname: 'HighErrorRate', service: 'checkout', severity: 'page' }];

  test.each([[{ expression: 'error_ratio > 0.05' }], [{}]])(
    'is of its own series, from before it fired, given %j',
    async (given) => {
      const { rows, ...rest } = await call('prometheus_alert_history', { ...given, alerts });
      expect(rest).toMatchObject({
        query: 'error_ratio',
        fields: ['checkout', 'threshold'],
        reason: null,
      });
      expect([rows[0], rows.at(-1)]).toEqual([
        { time: '08:00', checkout: 0.01, threshold: 0.05 },
        { time: '09:00', checkout: 0.2, threshold: 0.05 },
      ]);
    },
  );

  test("is of the firing series that Alertmanager's default title names", async () => {
    const title = '[FIRING:1] shop (Backlog monitoring/k8s)';
    const last = await eventually(async () =>
      (await call('prometheus_alert_history', { title })).rows.at(-1),
    );
    expect(last).toEqual({ time: '09:00', value: 7, threshold: 5 });
  });

  test.each([
    [{ expression: 'salary', alerts }, 'no one rule'],
    [{ alerts: [{ alertname: 'Other' }] }, 'no one rule'],
    [{ alerts: [{ ...alerts[0], service: 'third' }] }, 'no data'],
  ])('is empty for %j', async (input, reason) => {
    expect(await call('prometheus_alert_history', input)).toMatchObject({
      rows: [],
      reason: expect.stringContaining(reason),
    });
  });
});

test('the first response blames the release that went live in production, and charts the rule', async () => {
  const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
  const deployments = [
    ['try-new-button', 'Preview', 13, 'success'],
    ['v3', 'production', 14, 'failure'],
    ['v2', 'production', 16, 'success'],
    ['v1', 'production', 200, 'success'],
  ].map(([ref, environment, age, state], id) => ({
    id,
    ref,
    sha: `${id}`.repeat(40),
    environment,
    state,
    created_at: ago(age),
  }));
  const github = await fakeService(({ path, query }) => {
    const [, id] = /^\/repos\/acme\/checkout\/deployments(?:\/(\d)\/statuses)?$/.exec(path);
    const listed = deployments.filter(
      ({ environment }) => (query.environment ?? environment) === environment,
    );
    return { json: id ? [deployments[id]] : listed };
  });
  const project = shippedProject({
    timezone: 'UTC',
    connectors: { prometheus: { url: server.url }, github: { url: github.url, token: SECRET } },
    services: { default: { repository: 'acme/{{service}}' } },
  });
  const send = async () => ({ id: '1700000000.000001', channel: 'C1', sent: true });
  const bot = await project.open({ env: {}, clock: jumpingClock(NOW), chat: () => ({ send }) });
  const body = groupBody(
    ['alertname'],
    [{ alertname: 'HighErrorRate', service: 'checkout', env: 'prod' }],
  );
  body.alerts[0].generatorURL = `${server.url}/graph?g0.expr=error_ratio+%3E+0.05`;
  await bot.alerts.receiveWebhook(body);
  await bot.loops.run('alerts', 'schedules');
  const { outputs } = await bot.waitOut((await bot.runs.list({ limit: 1 }))[0]);

  expect(outputs.report).toMatch(/Error rate is high\*\* since 08:4\d: 20%, usually 0%/);
  expect(outputs.report).toContain('Roll back v2 (2222222) to v1 (3333333).');
  expect(outputs.report).toContain('Whether v3, which has not gone live, is partly rolled out.');
  expect(outputs.report).not.toContain('try-new-button');
  expect(outputs).toMatchObject({ query: 'error_ratio', chart: { name: 'alert.png' } });
});
