import { doctor, lines } from '../cli/doctor/support.js';
import { makeProject } from '../support/project.js';
import { failureOf, NOW, openTool } from '../tools/http/fake-service.js';
import { startPrometheus } from './prometheus.js';

const awkward = ['a"} or errors{job=~".+', "it's\\", '.*', 'two\nlines', '결제-api'];

/** A point a minute, ending at `NOW`. */
const samples = (job, values) =>
  values.map(
    (value, i) =>
      `errors{job=${JSON.stringify(job)}} ${value} ${NOW / 1000 - (values.length - 1 - i) * 60}`,
  );

let server;
beforeAll(async () => {
  const history = [
    ...samples('api', [10, 90, 20]),
    ...samples('idle', [0, 0, 0]),
    ...[1440, 1000, 703, 702, 701, 700, 699, 0].map(
      (age) => `load ${age >= 700 && age <= 703 ? 100 : 1} ${NOW / 1000 - age * 60}`,
    ),
    ...awkward.flatMap((job, i) => samples(job, [i + 1])),
  ];
  server = await startPrometheus({ history: history.join('\n') });
});
afterAll(() => server?.stop());

const connectors = () => ({ prometheus: { url: server.url } });
const instant = (args) => openTool('prometheus_query', connectors()).call(args);
const range = (args) => openTool('prometheus_query_range', connectors()).call(args);

test.each([
  [{ query: 'errors{job="api"}' }, { value: 20, fact: '1 series' }],
  [{ query: 'errors{job="api"}', time: 'now-1m' }, { value: 90 }],
  [{ query: 'errors{job="idle"}' }, { value: 0, total: 1 }],
  [{ query: 'no_such_metric' }, { value: null, total: 0, fact: 'no series' }],
  [{ query: '0 / 0' }, { value: null, total: 1 }],
  [{ query: '1 / 3' }, { value: 0.333333 }],
  [
    { query: 'errors', limit: 1 },
    { series: [{ value: 20 }], fact: '1 of 7 series (truncated)' },
  ],
])('%j gives %j', async (args, output) => {
  expect(await instant(args)).toMatchObject(output);
});

test('doctor passes its address, and fails one that has /api/v1 in it', async () => {
  const environments = { right: { url: server.url }, wrong: { url: `${server.url}/api/v1` } };
  const project = makeProject({ config: { connectors: { prometheus: { environments } } } });
  expect((await doctor(project)).of('connectors')).toEqual(
    lines(/^ok .*right/, /^failed .*wrong: .*404.*Check the address/),
  );
});

test('summarises a range', async () => {
  const { series } = await range({ query: 'errors{job=~"api|idle"}', start: 'now-2m', step: '1m' });
  expect(series).toMatchObject([
    {
      labels: { job: 'api' },
      points: 3,
      min: 10,
      max: 90,
      avg: 40,
      first: 10,
      last: 20,
      max_at: '2026-01-05T08:59:00Z',
    },
    { labels: { job: 'idle' }, points: 3, max: 0 },
  ]);
  expect((await range({ query: 'no_such_metric', start: 'now-7d' })).fact).toBe('no series');
});

test("keeps a day's four-minute peak, and says when the points are too far apart to", async () => {
  expect(await range({ query: 'load', start: 'now-24h' })).toMatchObject({
    series: [{ max: 100, max_at: '2026-01-04T21:17:00Z' }],
    step: '15s',
    warnings: [],
  });
  expect((await range({ query: 'load > 50', start: 'now-7d' })).series).toMatchObject([
    { points: 4 },
  ]);
  expect(await range({ query: 'load', start: 'now-70d' })).toMatchObject({
    warnings: [expect.stringContaining('Points are 10m apart')],
    fact: expect.stringContaining('with warnings'),
  });
});

test('says why a query cannot be answered', async () => {
  expect((await failureOf(instant({ query: 'sum(' }))).message).toMatch(/400: .*parse error/);
  expect((await failureOf(instant({ query: 'errors[5m]' }))).fix).toContain('query_range');
  expect(
    (await failureOf(range({ query: 'errors', start: 'now-1d', step: '1s' }))).message,
  ).toContain('11,000 points');
});

test.each([
  'job="{{ inputs.job }}"',
  "job='{{ inputs.job }}'",
  'job=~"{{ inputs.job }}"',
  'job=~`{{ inputs.job }}`',
])('in a skill, %s matches the value and nothing else', async (matcher) => {
  const inputs = { query: `errors{ ${matcher} }`, time: new Date(NOW).toISOString() };
  const steps = [{ id: 'ask', action: 'prometheus_query', inputs, outputs: ['found'] }];
  const app = await makeProject({
    config: { connectors: connectors() },
    skills: { ask: { inputs: [{ name: 'job', type: 'text' }], steps } },
  }).open();
  for (const [i, job] of awkward.entries()) {
    const { outputs, error } = await app.run('ask', { inputs: { job } });
    expect(error ?? outputs.found).toEqual([{ labels: { __name__: 'errors', job }, value: i + 1 }]);
  }
});
