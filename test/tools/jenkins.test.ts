import { failureOf, fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';
import { crashAfterSending, isPost, runStep } from './jobs/through-engine.js';

const name = 'jenkins_run_job';
const connectors = (url) => ({ jenkins: { url, username: 'bot', token: SECRET } });
const input = { job: 'ops/restart', parameters: { APP: 'a&b=c' } };
const queued = { status: 201, headers: { location: 'https://ci.example/queue/item/31/' } };

/** Jenkins with one job, whose build is at each of `stages` in turn, one a look. */
function jenkins({
  declared = ['APP', 'SKILLRAIL_ID'],
  enqueue = queued,
  item = { json: { executable: { number: 5 } } },
  stages = [{}],
  isInQueue = false,
} = {}) {
  const sent = [];
  let looks = 0;
  const build = (actions?) => ({
    number: 5,
    url: 'the-build',
    queueId: 31,
    building: false,
    result: 'SUCCESS',
    actions,
    ...stages[Math.min(looks++, stages.length - 1)],
  });
  return ({ method, path, query, form }) => {
    if (method === 'POST') {
      const parameters = declared.map((name) => ({ name, value: form[name] }));
      return (sent.push([{}, null, { parameters }]), enqueue);
    }
    if (path === '/queue/item/31/api/json') return item;
    if (path === '/queue/api/json')
      return { json: { items: isInQueue ? sent.map((actions) => ({ actions })) : [] } };
    if (path === '/job/ops/job/restart/5/api/json') return { json: build() };
    if (path !== '/job/ops/job/restart/api/json') return { status: 404 };
    if (query.tree.startsWith('builds'))
      return { json: { builds: isInQueue ? [] : sent.map(build) } };
    return {
      json: { property: [{}, { parameterDefinitions: declared.map((name) => ({ name })) }] },
    };
  };
}

async function open(options?) {
  const service = await fakeService(jenkins(options));
  const posts = () => service.requests.filter(isPost);
  return { ...service, ...openTool(name, connectors(service.url)), posts };
}

httpContract(name, {
  connectors,
  input,
  when: isPost,
  readsBody: false,
  success: { answer: jenkins(), output: { status: 'queued', fact: 'started, still queued' } },
});

test('it follows the queue to the build, whose result counts only once it has ended', async () => {
  const { call, posts } = await open({ stages: [{ building: true }, { result: 'UNSTABLE' }] });
  expect(await call({ ...input, wait: true })).toMatchObject({
    status: 'unstable',
    succeeded: false,
    id: 5,
    url: 'the-build',
  });
  expect(posts()).toMatchObject([
    { path: '/job/ops/job/restart/buildWithParameters', form: { APP: 'a&b=c' } },
  ]);
});

test.each([
  ['joined an equal item', { enqueue: { ...queued, status: 303 } }, { status: 'success' }],
  ['was forgotten by the queue', { item: { status: 404 } }, { status: 'success', id: 5 }],
  ['was cancelled in the queue', { item: { json: { cancelled: true } } }, { status: 'cancelled' }],
  [
    'cannot be read',
    { item: 'reset' },
    { status: 'queued', note: expect.stringMatching(/started/) },
  ],
])('a job that %s', async (_, options, job) => {
  expect(await (await open(options)).call({ ...input, wait: true })).toMatchObject(job);
});

test('a job with no parameters is built without any', async () => {
  const { call, posts } = await open({ declared: [] });
  await call({ job: input.job });
  expect(posts()).toMatchObject([{ path: '/job/ops/job/restart/build', body: '' }]);
});

test('an answer that names no queue item leaves the job in doubt', async () => {
  const { call } = await open({ enqueue: { text: '<html>Sign in</html>' } });
  expect(await failureOf(call(input))).toMatchObject({ uncertain: true });
});

test.each([{ parameters: { AP: 'x' } }, { job: 'ops/../admin' }, { job: '/restart' }])(
  '%j starts nothing',
  async (changes) => {
    const { call, posts } = await open();
    const error = await failureOf(call({ ...input, ...changes }));
    expect([error.code, error.uncertain, posts()]).toEqual(['invalid_input', false, []]);
  },
);

test('a value cannot add a folder to the name of the job', async () => {
  const { url, requests } = await open();
  const run = await runStep(name, { job: 'ops/{{inputs.value}}' }, connectors(url), {
    value: 'a/b',
  });
  expect([run.status, requests]).toEqual(['denied', []]);
});

test("another call's build is not taken for this one, which is never called absent", async () => {
  const { call, recover } = await open();
  await call(input, { idempotencyKey: 'run2/step/call' });
  expect(await recover(input)).toBe('unknown');
});

test.each([
  ['in the queue', true, 'queued'],
  ['among the builds', false, 'success'],
])('after a crash, a job is found %s and is not started again', async (_, isInQueue, result) => {
  const { url, posts } = await open({ enqueue: 'hang', isInQueue });
  const run = await crashAfterSending(name, input, connectors(url), () => posts().length);
  expect(run).toMatchObject({ status: 'completed', outputs: { result } });
  expect(posts()).toHaveLength(1);
});
