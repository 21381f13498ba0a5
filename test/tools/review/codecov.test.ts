import { fakeService, httpContract, openTool, SECRET } from '../http/fake-service.js';

const name = 'coverage_check';
const input = { pr_number: 42 };
const connectors = (url) => ({ codecov: { url, token: SECRET, repository: 'acme/shop' } });
const report = {
  base_totals: { coverage: 81.6 },
  head_totals: { coverage: 81.2 },
  patch: { hits: 9, misses: 2, partials: 1, coverage: 75 },
};
const pull =
  (json) =>
  ({ path, headers }) =>
    path === '/api/v2/github/acme/repos/shop/pulls/42/' &&
    headers.authorization === `Bearer ${SECRET}`
      ? { json }
      : { status: 400 };

httpContract(name, {
  connectors,
  input,
  success: {
    answer: pull(report),
    output: { coverage_delta: -0.4, coverage: 81.2, patch_coverage: 75, uncovered_lines: 3 },
  },
  empty: {
    answer: { status: 404, json: { detail: 'Not found.' } },
    output: { coverage_delta: null, coverage: null, uncovered_lines: null, fact: 'no report' },
  },
});

test.each([
  ['no base report', { base_totals: null }, { coverage_delta: null, coverage: 81.2 }],
  ['no head report', { head_totals: null }, { coverage_delta: null, uncovered_lines: null }],
  ['a patch not yet processed', { patch: null }, { patch_coverage: null, uncovered_lines: null }],
  [
    'no measurable line',
    { patch: { hits: 0, misses: 0, partials: 0, coverage: 0 } },
    { patch_coverage: null, uncovered_lines: 0 },
  ],
])('with %s, what is unknown is null and not zero', async (_, changes, output) => {
  const { url } = await fakeService(pull({ ...report, ...changes }));
  expect(await openTool(name, connectors(url)).call(input)).toMatchObject(output);
});
