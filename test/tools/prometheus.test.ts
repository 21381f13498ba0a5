import { httpContract, SECRET } from './http/fake-service.js';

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
