import {
  failureOf,
  fakeService,
  httpContract,
  NOW,
  openTool,
  SECRET,
} from './http/fake-service.js';
import { crashAfterSending, isPost, runStep } from './jobs/through-engine.js';

const connectors = (url) => ({ github: { url, token: SECRET } });

async function open(name, answer) {
  const service = await fakeService(answer);
  return { ...service, ...openTool(name, connectors(service.url)) };
}

describe('deployments', () => {
  const name = 'github_list_deployments';
  const input = { repository: 'company/pay-api', environment: 'production', since: 'now-24h' };
  const hoursAgo = (hours) => ({
    id: hours,
    sha: 'abc',
    ref: 'main',
    environment: 'production',
    creator: null,
    created_at: new Date(NOW - hours * 3_600_000).toISOString(),
  });
  const pagesOf =
    (...pages) =>
    ({ path, query }) => {
      if (path.endsWith('/1/statuses')) return { json: [{ state: 'failure', created_at: 'then' }] };
      if (path.endsWith('/statuses')) return { json: [] };
      const page = Number(query.page ?? 0);
      const headers = pages[page + 1] && { link: `<${path}?page=${page + 1}>; rel="next"` };
      return { json: pages[page].map(hoursAgo), headers };
    };

  httpContract(name, {
    connectors,
    input,
    success: {
      answer: pagesOf([1, 2, 30]),
      output: {
        deployments: [
          { id: 1, status: 'failure' },
          { id: 2, status: null },
        ],
        truncated: false,
      },
    },
    empty: { answer: pagesOf([30]), output: { deployments: [], fact: '0 deployments' } },
  });

  test('pages are read as far back as "since", and a repeated item counts once', async () => {
    const { call, requests } = await open(name, pagesOf([1, 2], [2, 3, 25], [26]));
    expect((await call(input)).deployments.map(({ id }) => id)).toEqual([1, 2, 3]);
    expect(requests.map(({ url }) => url).filter((url) => !url.includes('statuses'))).toEqual([
      '/repos/company/pay-api/deployments?environment=production&per_page=100',
      '/repos/company/pay-api/deployments?page=1',
    ]);
  });

  test('a list cut by its limit says so', async () => {
    const { call } = await open(name, pagesOf([1, 2], [3]));
    expect(await call({ ...input, limit: 2 })).toMatchObject({
      truncated: true,
      fact: '2 deployments (truncated)',
    });
  });

  test('a spent rate limit says how long it lasts', async () => {
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${NOW / 1000 + 600}` };
    const { call } = await open(name, { status: 403, headers });
    expect(await failureOf(call(input))).toMatchObject({ retryAfterMs: 600_000 });
  });

  test.each(['../rival/app', '..', 'a/issues', 'a?b', 'a#', '%2e%2e', 'a\n', ''])(
    'the service %j reaches no other path',
    async (service) => {
      const { call, requests } = await open(name, { json: [] });
      const error = await failureOf(call({ repository: `company/${service}` }));
      expect([error.code, requests]).toEqual(['invalid_input', []]);
    },
  );
});

describe('workflows', () => {
  const name = 'github_dispatch_workflow';
  const input = {
    repository: 'acme/ops',
    workflow: 'restart.yml',
    inputs: { replicas: 2 },
    correlation_input: 'skillrail_id',
  };
  const dispatched = { json: { workflow_run_id: 7, html_url: 'the-run' } };

  /** Actions, where a dispatched run is at each of `stages` in turn, one a look. */
  function actions({ dispatch = dispatched, stages = ['success'], isListed = true } = {}) {
    const titles = [];
    const other = { id: 6, display_title: 'Restart', status: null, conclusion: null, html_url: '' };
    let looks = 0;
    return ({ method, path, json }) => {
      if (method === 'POST') return (titles.push(`Restart ${json.inputs.skillrail_id}`), dispatch);
      const stage = stages[Math.min(looks++, stages.length - 1)];
      if (typeof stage !== 'string') return stage;
      const isOver = stage !== 'in_progress';
      const runs = titles.map((display_title) => ({
        id: 7,
        display_title,
        status: isOver ? 'completed' : stage,
        conclusion: isOver ? stage : null,
        html_url: 'the-run',
      }));
      if (path === '/repos/acme/ops/actions/runs/7') return { json: runs[0] };
      return { json: { workflow_runs: [other, ...(isListed ? runs : [])] } };
    };
  }

  httpContract(name, {
    connectors,
    input,
    success: {
      answer: dispatched,
      output: { status: 'queued', id: 7, url: 'the-run', note: null },
    },
  });

  test('it sends its inputs as text, and waits out a hiccup for the conclusion', async () => {
    const stages = ['in_progress', { status: 502 }, 'failure'];
    const { call, requests } = await open(name, actions({ stages }));
    expect(await call({ ...input, wait: true })).toMatchObject({
      status: 'failure',
      finished: true,
      succeeded: false,
      note: null,
    });
    expect(requests[0]).toMatchObject({
      path: '/repos/acme/ops/actions/workflows/restart.yml/dispatches',
      json: { ref: 'main', inputs: { replicas: '2' } },
    });
  });

  /** Enterprise Server up to 3.20, which refuses a key that it does not know. */
  function enterpriseServer() {
    const answer = actions({ dispatch: { status: 204 } });
    const message = 'Invalid request.\n\n"return_run_details" is not a permitted key.';
    return (request) =>
      'return_run_details' in (request.json ?? {})
        ? { status: 422, json: { message, status: '422' } }
        : answer(request);
  }

  test('Enterprise Server starts one run, which is followed to its end', async () => {
    const { url, requests } = await fakeService(enterpriseServer());
    const run = await runStep(name, { ...input, wait: true }, connectors(url));
    expect(run).toMatchObject({ status: 'completed', outputs: { result: 'success' } });
    const [refused, taken, ...more] = requests.filter(isPost).map(({ json }) => json);
    expect([{ ...taken, return_run_details: true }, more]).toEqual([refused, []]);
  });

  test.each([
    [422, 'Unexpected inputs provided: ["replicas"]'],
    [500, 'Could not handle return_run_details'],
  ])('another refusal, %d, is not sent again', async (status, message) => {
    const { call, requests } = await open(name, { status, json: { message } });
    expect((await failureOf(call(input))).message).toContain(message);
    expect(requests).toHaveLength(1);
  });

  test('a run that GitHub does not name is found by its title, or not waited for', async () => {
    const { call } = await open(name, enterpriseServer());
    expect(await call({ ...input, wait: true })).toMatchObject({ succeeded: true, id: 7 });
    expect((await call({ ...input, correlation_input: null, wait: true })).note).toMatch(
      /correlation_input/,
    );
  });

  test.each([
    ['outlasts the wait', 'in_progress', /had not ended after 2m/],
    ['cannot be read', { status: 403 }, /started, but its status could not be read.*403/],
  ])('a run that %s is still a run that started', async (_, stage, note) => {
    const { call } = await open(name, actions({ stages: [stage] }));
    expect(await call({ ...input, wait: '2m' })).toMatchObject({
      id: 7,
      finished: false,
      note: expect.stringMatching(note),
    });
  });

  test.each([{ wait: 'soon' }, { workflow: '..' }])('%j sends nothing', async (changes) => {
    const { call, requests } = await open(name, dispatched);
    const error = await failureOf(call({ ...input, ...changes }));
    expect([error.code, requests]).toEqual(['invalid_input', []]);
  });

  test('a run that is not found is never called absent', async () => {
    const { call, recover } = await open(name, actions({ isListed: false }));
    await call(input);
    expect(await recover(input)).toBe('unknown');
  });

  test.each([
    ['is found', input, { status: 'completed', outputs: { result: 'success' } }],
    [
      'with no id goes to a person',
      { ...input, correlation_input: null },
      { status: 'needs_attention' },
    ],
  ])('after a crash, a run %s and is not started again', async (_, args, ending) => {
    const { url, requests } = await fakeService(actions({ dispatch: 'hang' }));
    const run = await crashAfterSending(name, args, connectors(url), () => requests.some(isPost));
    expect(run).toMatchObject(ending);
    expect(requests.filter(isPost)).toHaveLength(1);
  });

  test("at the step's time limit, it gives the run as it stands", async () => {
    const { url, requests } = await fakeService(actions({ stages: ['in_progress'] }));
    const step = { timeout: 2, retry: { attempts: 3, delay: 0 } };
    const run = await runStep(name, { ...input, wait: true }, connectors(url), step);
    expect(run).toMatchObject({ status: 'completed', outputs: { result: 'running' } });
    expect(requests.filter(isPost)).toHaveLength(1);
  });
});
