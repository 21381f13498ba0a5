import { failureOf, fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';

const connectors = (url) => ({ prometheus: { url, username: 'bot', password: SECRET } });
const answer = (resultType, result, rest = {}) => ({
  json: { status: 'success', data: { resultType, result }, ...rest },
});

httpContract('prometheus_query', {
  connectors,
  input: { query: 'up' },
  success: {
    answer: answer('vector', [{ metric: { job: 'api' }, value: [1767603600, '0'] }]),
    output: { series: [{ labels: { job: 'api' }, value: 0 }], value: 0, fact: '1 series' },
  },
  empty: {
    answer: answer('vector', []),
    output: { series: [], value: null, total: 0, fact: 'no series' },
  },
});

httpContract('prometheus_query_range', {
  connectors,
  input: { query: 'up' },
  success: {
    answer: answer('matrix', [
      {
        metric: {},
        values: ['1', '4', 'NaN', '+Inf', '2'].map((value, i) => [1767603000 + i, value]),
      },
    ]),
    output: {
      series: [
        {
          points: 3,
          min: 1,
          max: 4,
          avg: 2.33333,
          first: 1,
          last: 2,
          max_at: '2026-01-05T08:50:01Z',
        },
      ],
      start: '2026-01-05T08:00:00Z',
      end: '2026-01-05T09:00:00Z',
    },
  },
  empty: { answer: answer('matrix', []), output: { series: [], total: 0, fact: 'no series' } },
});

async function open(name, reply) {
  const { url, requests } = await fakeService(reply);
  return { ...openTool(name, connectors(url)), requests };
}

test('a limit keeps the highest series, and the fact says what is missing', async () => {
  const result = ['NaN', '-3', '9'].map((value) => ({ metric: { is: value }, value: [1, value] }));
  const { call } = await open(
    'prometheus_query',
    answer('vector', result, { warnings: ['A store is down'] }),
  );
  expect(await call({ query: 'x', limit: 2 })).toMatchObject({
    series: [{ value: 9 }, { value: -3 }],
    value: null,
    truncated: true,
    warnings: ['A store is down'],
    fact: '2 of 3 series (truncated), with warnings',
  });
});

test('reads times from the clock or with their zone, and chooses a step', async () => {
  const { call, requests } = await open('prometheus_query_range', answer('matrix', []));
  await call({ query: 'up', start: '2026-01-05T16:30:00+09:00', end: 'now-30m' });
  expect(requests[0].form).toEqual({
    query: 'up',
    start: '2026-01-05T07:30:00Z',
    end: '2026-01-05T08:30:00Z',
    step: '30',
  });
});

test.each([
  [{ start: 'yesterday' }, '"start" is not a time.'],
  [{ start: '2026-01-05T08:00:00' }, '"start" is not a time.'],
  [{ start: 'now', end: 'now-1h' }, '"start" is not before "end".'],
  [{ step: 'often' }, '"step" is not a length of time.'],
])('refuses %j', async (fault, message) => {
  const { call } = await open('prometheus_query_range', answer('matrix', []));
  expect(await failureOf(call({ query: 'up', ...fault }))).toMatchObject({
    code: 'invalid_input',
    message,
  });
});
