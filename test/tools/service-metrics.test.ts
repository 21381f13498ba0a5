import { compare } from '../../src/tools/metrics/baseline.js';
import { readCondition } from '../../src/tools/prometheus/condition.js';
import {
  failureOf,
  fakeService,
  instantClock,
  NOW,
  openTool,
  SECRET,
} from './http/fake-service.js';

/** A point a minute for three hours, by the minutes before `NOW`. */
const points = (valueAt) =>
  Array.from({ length: 179 }, (_, step) => 180 - step)
    .map((age) => [NOW - age * 60_000, valueAt(age)])
    .filter(([, value]) => value !== undefined);
const lately = (before, after) => points((age) => (age < 12 ? after : before));

/** Datadog's answers by the query, or by a part of a list of queries. Any other has no series. */
async function datadog(answers) {
  const { url, requests } = await fakeService(({ query }) => ({
    json: {
      status: 'ok',
      series: query.query.split(/,(?=sum:)/).flatMap((one) => answers[one] ?? []),
    },
  }));
  return { settings: { url, api_key: SECRET, app_key: SECRET }, requests };
}
const grouped = (metric, ...tagSets) =>
  tagSets.map((tag_set) => ({ metric, tag_set, pointlist: lately(1, 1) }));
const one = (pointlist) => [{ pointlist }];

const apm = {
  'sum:trace.flask.request.hits{service:cart} by {env}': grouped(
    'trace.flask.request.hits',
    ['env:prod'],
    ['env:staging'],
  ),
  'sum:trace.flask.request.hits{service:cart,env:prod}.as_rate()': one(lately(50, 50)),
  'sum:trace.flask.request.errors{service:cart,env:prod}.as_rate()': one(lately(undefined, 10)),
  'p95:trace.flask.request{service:cart,env:prod}': one(lately(0.2, 0.21)),
  'max:kubernetes.memory.working_set{kube_deployment:cart} by {env,kube_namespace,kube_cluster_name}':
    grouped(
      'kubernetes.memory.working_set',
      ['env:N/A', 'kube_namespace:shop', 'kube_cluster_name:N/A'],
      ['env:staging', 'kube_namespace:shop', 'kube_cluster_name:N/A'],
    ),
  'max:kubernetes.memory.working_set{kube_deployment:cart,!env:staging,kube_namespace:shop}.rollup(max, 60)':
    one(lately(2 ** 28, 2 ** 30)),
};
const cart = { service: 'cart', environment: 'production' };
const stoppedClock = { now: () => NOW, sleep: () => new Promise(() => {}) };
const check = (connectors, input = cart, services?, clock = stoppedClock) =>
  openTool('metrics_check_service', connectors, { services, clock }).call(input);

test("reads Datadog's APM and Kubernetes metrics, for the alert's environment alone", async () => {
  const { settings } = await datadog(apm);
  expect(await check({ datadog: settings })).toMatchObject({
    signals: [
      { name: 'error_rate', state: 'high', summary: '20%, usually 0%', source: 'datadog' },
      { name: 'latency', state: 'usual', summary: '210 ms, usually 200 ms' },
      { name: 'traffic', state: 'usual', now: 50 },
      { name: 'memory', state: 'high', summary: '1,024 MiB, usually 256 MiB' },
    ],
    not_checked: [{ name: 'cpu' }],
    fact: '4 metrics, 1 not checked',
  });
});

test('a Prometheus that is down leaves Datadog to answer, and each own query goes to its service', async () => {
  const { settings, requests } = await datadog({
    ...apm,
    'avg:pg.used{db:cart}': one(lately(80, 100)),
  });
  const { url } = await fakeService({ status: 503, text: 'Starting' });
  const metrics = {
    pool: 'avg:pg.used{db:{{service}}}',
    queue: 'job:queue:max{job="{{service}}"}',
  };
  const found = await check({ datadog: settings, prometheus: { url } }, cart, {
    cart: { metrics },
  });
  expect(found.signals.map(({ name }) => name)).toEqual([
    'error_rate',
    'latency',
    'traffic',
    'memory',
    'pool',
  ]);
  expect(found.not_checked.at(-1)).toMatchObject({
    name: 'queue',
    reason: expect.stringContaining('503'),
  });
  expect(requests.filter(({ query }) => query.query.includes('queue'))).toEqual([]);
});

test('a Prometheus that hangs leaves Datadog to answer', async () => {
  const { settings } = await datadog(apm);
  const { url } = await fakeService('hang');
  const found = await check(
    { datadog: settings, prometheus: { url } },
    cart,
    undefined,
    instantClock(),
  );
  expect(found.signals).toHaveLength(4);
  expect(found.not_checked).toMatchObject([{ reason: 'Prometheus did not answer in time.' }]);
});

test('an outage of the only source is passing trouble, and no source is not set up', async () => {
  const { url } = await fakeService({ status: 503, text: 'Starting' });
  expect(await failureOf(check({ prometheus: { url } }))).toMatchObject({ isTransient: true });
  expect(await failureOf(check({}))).toMatchObject({
    code: 'not_configured',
    fix: 'Set connectors.prometheus or connectors.datadog in the config.',
  });
});

test('a name that would widen a Datadog query is not sent', async () => {
  const { settings, requests } = await datadog(apm);
  const services = { default: { metrics: { pool: 'avg:pg.used{db:{{service}}}' } } };
  const found = await check({ datadog: settings }, { service: '*' }, services);
  expect([found.signals, requests]).toEqual([[], []]);
});

test.each([
  ['noise', (age) => 100 + (age % 7) * 10, 'usual'],
  ['an hourly job', (age) => (age % 60 === 20 ? 500 : 100), 'usual'],
  ['a rise that is older than the half hour', (age) => (age < 50 ? 200 : 100), 'high'],
  ['a first point that is low', (age) => (age === 180 ? 1 : 100), 'usual'],
  ['a fall to nothing from a noisy level', (age) => (age < 9 ? 0 : 40 + (age % 7) * 20), 'low'],
])('the baseline reads %s', (_, valueAt, state) => {
  expect(compare(points(valueAt), 'plain', NOW).state).toBe(state);
});

test.each([
  ['x > 0.05', 'x', '0.05'],
  ['(0.05 < x)', 'x', '0.05'],
  ['up{job="a > b"} == 0', 'up{job="a > b"}', '0'],
  ['(a) / (b) >= (14.4 * 0.01)', '(a) / (b)', '14.4 * 0.01'],
  ['sum(x > 0) > 5', 'sum(x > 0)', '5'],
  [
    '(free / size < 0.1 and predict_linear(free[6h], 60) < 0) unless on (d) ro == 1',
    'free / size',
    '0.1',
  ],
  ['want != on (a) group_left () have', 'want', 'have'],
  ['x > 1 < 9', 'x', '9'],
  ['a > 1 or b > 2', 'a or b', undefined],
  ['absent(up{job="order"})', 'absent(up{job="order"})', undefined],
  ['x > bool 1', 'x > bool 1', undefined],
])('%s measures %s', (expression, measure, threshold) => {
  expect(readCondition(expression)).toEqual({ measure, threshold });
});
