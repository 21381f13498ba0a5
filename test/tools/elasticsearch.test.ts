import { makeProject } from '../support/project.js';
import { failureOf, fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';
import { runStep } from './jobs/through-engine.js';

const connectors = (url) => ({ elasticsearch: { url, api_key: SECRET } });
const answer = (documents, { total = documents.length, ...rest } = {}) => ({
  json: {
    timed_out: false,
    _shards: { total: 2, successful: 2, skipped: 0, failed: 0 },
    hits: {
      total: { value: total, relation: 'eq' },
      hits: documents.map((_source) => ({ _source })),
    },
    ...rest,
  },
});

async function search(reply, args = {}) {
  const { url, requests } = await fakeService(reply);
  const { call } = openTool('elasticsearch_query', connectors(url));
  return { ...(await call({ index: 'logs-*', ...args })), requests };
}

httpContract('elasticsearch_query', {
  connectors,
  input: { index: 'logs-*' },
  success: {
    answer: answer([{ message: '결제 실패' }], { total: 12_000 }),
    output: {
      hits: [{ message: '결제 실패' }],
      total: 12_000,
      truncated: true,
      fact: '1 of 12,000 hits (truncated)',
    },
  },
  empty: {
    answer: answer([]),
    output: { hits: [], truncated: false, incomplete: null, fact: '0 hits' },
  },
});

test('sends the query, the size and every form of sort', async () => {
  const query = { match: { level: 'ERROR' } };
  const sort = ['timestamp:desc, host', { took: { order: 'asc' } }];
  const { requests } = await search(answer([]), { query, size: 5, sort });
  expect(requests[0]).toMatchObject({
    method: 'POST',
    url: '/logs-*/_search?allow_no_indices=false',
    headers: { authorization: `ApiKey ${SECRET}` },
  });
  expect(requests[0].json).toEqual({
    query,
    size: 5,
    sort: [{ timestamp: 'desc' }, 'host', { took: { order: 'asc' } }],
    track_total_hits: true,
  });
});

const gaps = [
  [{ timed_out: true }, 'it timed out'],
  [{ _shards: { total: 2, successful: 1, failed: 1 } }, '1 of 2 shards failed'],
  [{ _shards: { total: 2, successful: 1, failed: 0 } }, '1 of 2 shards failed'],
  [{ _clusters: { total: 2, successful: 1, skipped: 1 } }, 'a cluster did not answer'],
];

test.each(gaps)('with %j, no hits is a failure and some hits are flagged', async (gap, why) => {
  const error = await failureOf(search(answer([], gap)));
  expect(error).toMatchObject({ code: 'unavailable', message: expect.stringContaining(why) });
  expect(await search(answer([{ a: 1 }], gap))).toMatchObject({
    incomplete: why,
    fact: `1 hit, incomplete: ${why}`,
  });
});

test.each([
  answer([], { _shards: { total: 0, successful: 0 } }),
  { status: 404, json: { error: { root_cause: [{ reason: 'no such index [logs-*]' }] } } },
])('a missing index is a failure (%#)', async (reply) => {
  expect(await failureOf(search(reply))).toMatchObject({
    code: 'not_found',
    message: 'An index is missing for logs-*, so nothing was searched.',
  });
});

describe('a value in the index of a skill', () => {
  async function run(index, value) {
    const { url, requests } = await fakeService(answer([{ a: 1 }]));
    const steps = [
      { id: 'logs', action: 'elasticsearch_query', inputs: { index }, outputs: ['error_logs'] },
    ];
    const app = await makeProject({
      config: { connectors: connectors(url) },
      skills: { look: { inputs: [{ name: 'v', type: 'string', default: '' }], steps } },
    }).open();
    return {
      ...(await app.run('look', { inputs: { v: value } })),
      paths: requests.map(({ path }) => path),
    };
  }

  test.each([
    ['logs-{{ inputs.v }}-*', 'payment-api', '/logs-payment-api-*/_search'],
    ['{{ inputs.v }}', 'app_2026.01', '/app_2026.01/_search'],
    ['eu:logs-*,-logs-{{ inputs.v }}', 'debug', '/eu%3Alogs-*%2C-logs-debug/_search'],
  ])('%s takes %s', async (index, value, path) => {
    expect(await run(index, value)).toMatchObject({
      status: 'completed',
      outputs: { error_logs: [{ a: 1 }] },
      paths: [path],
    });
  });

  test.each([
    ...['*', 'a,hr', 'a?', 'a/b', ''].map((value) => ['logs-{{ inputs.v }}-*', value]),
    ...['logs-*', '-a', 'eu:hr', '<hr-{now}>', '_all', '.security'].map((value) => [
      '{{ inputs.v }}',
      value,
    ]),
    ['_{{ inputs.v }}', 'all'],
  ])('%s refuses %j', async (index, value) => {
    expect(await run(index, value)).toMatchObject({
      status: 'denied',
      error: { message: expect.stringContaining('could widen the index pattern') },
      paths: [],
    });
  });
});

describe('a value in a query with a syntax of its own', () => {
  async function send(clause, value) {
    const { url, requests } = await fakeService(answer([]));
    const inputs = { index: 'logs-*', query: { bool: { must: [clause] } } };
    const run = await runStep('elasticsearch_query', inputs, connectors(url), { value });
    return { run, sent: requests[0]?.json.query.bool.must[0] };
  }
  const queryString = (query) => ({ query_string: { query } });

  test.each([
    [queryString, 'team:{{inputs.value}} AND ok', 'a OR x:*', String.raw`team:a\ OR\ x\:\* AND ok`],
    [queryString, 'team:"{{inputs.value}}"', 'a" b', String.raw`team:"a\"\ b"`],
    [queryString, 'a {{inputs.value}} b', 'OR', String.raw`a \OR b`],
    [queryString, 'team:{{inputs.value}}', '결제', 'team:결제'],
    [queryString, '{{inputs.value}}', 'a OR b*', 'a OR b*'],
    [(it) => ({ wildcard: { 'pod.name': it } }), '{{inputs.value}}-*', '*', String.raw`\*-*`],
    [(value) => ({ regexp: { pod: { value } } }), '{{inputs.value}}-.*', '.*', String.raw`\.\*-.*`],
    [(it) => ({ match: { message: it } }), 'at {{inputs.value}}', 'a:*', 'at a:*'],
  ])('is only searched for, case %#', async (clause, written, value, expected) => {
    expect((await send(clause(written), value)).sent).toEqual(clause(expected));
  });

  test('cannot make a range', async () => {
    const { run, sent } = await send(queryString('customer:{{inputs.value}}'), '>0');
    expect([run.status, sent]).toEqual(['denied', undefined]);
  });
});
