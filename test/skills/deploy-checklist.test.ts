import { shippedProject } from '../support/shipped.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';

const created_at = new Date(Date.now() - 40 * 86_400_000).toISOString();
const replies = {
  '/commits/main': { sha: 'new' },
  '/commits/new/check-runs': {
    check_runs: [{ name: 'test', status: 'completed', conclusion: 'success' }],
  },
  '/commits/new/status': { statuses: [] },
  '/deployments': [{ id: 1, sha: 'old', ref: 'v1', environment: 'production', created_at }],
  '/deployments/1/statuses': [{ state: 'success', created_at }],
  '/compare/old...new': {
    status: 'ahead',
    ahead_by: 1,
    behind_by: 0,
    html_url: 'https://github.example.com/compare',
    commits: [{ sha: 'new', commit: { message: 'Add coupons', author: null } }],
  },
  '/incidents': { incidents: [] },
};

async function checklist({ hasPagerDuty }) {
  const { url } = await fakeService(({ path }) => ({
    json: replies[path.replace('/repos/acme/shop', '')],
  }));
  const connectors = {
    github: { url, token: SECRET, repository: 'acme/shop' },
    ...(hasPagerDuty && { pagerduty: { url, api_key: SECRET } }),
  };
  const app = await shippedProject({ roles: { engineer: ['UONE'] }, connectors }).open({ env: {} });
  return (await app.run('deploy-checklist', { as: 'UONE', inputs: { ref: 'main' } })).outputs;
}

test("a ref alone gives a go, from the connector's repository", async () => {
  const { verdict, report } = await checklist({ hasPagerDuty: true });
  expect(verdict).toBe('go');
  expect(report).toMatch(/Changes since v1.*Add coupons/s);
});

test('with no settings for PagerDuty it is a no-go that says what to set', async () => {
  expect(await checklist({ hasPagerDuty: false })).toMatchObject({
    verdict: 'no-go',
    blockers: [expect.stringMatching(/Incidents could not be read.*connectors\.pagerduty/s)],
  });
});
