import { asks, told } from '../steps/agent/support.js';
import { spyModel } from '../support/fakes.js';
import { shippedProject } from '../support/shipped.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';

const NOTHING = { text: JSON.stringify({ causes: [], rejected: [], risks: [], actions: [] }) };

async function analyse(inputs, config = {}, answer = () => NOTHING) {
  const { models, requests, model } = spyModel(answer);
  model.price = async () => 0;
  const app = await shippedProject({ roles: { sre: ['USRE'] }, ...config }).open({ models });
  const run = await app.run('incident-deep-analysis', {
    as: 'USRE',
    inputs: { service: 'checkout', ...inputs },
  });
  expect(run.status).toBe('completed');
  return { report: run.outputs.report.replaceAll('\\', ''), requests };
}

test('agents get what was pasted, without its secrets, when no lookup finds anything', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const problem = `We raised the batch size at nine.\r\nThe wheels came off with ${token}\r\n`;
  const { report, requests } = await analyse({ problem });
  expect(requests).toHaveLength(2);
  for (const { prompt } of requests) expect(prompt).toContain('We raised the batch size at nine.');
  expect(JSON.stringify(requests)).not.toContain(token);
  expect(report).toContain('**[reported]** E1: We raised the batch size at nine.\n');
});

test('the one telling line of a long log reaches the report and the agents', async () => {
  const lines = Array.from({ length: 3000 }, (_, n) => `INFO served /orders/${n} in 12 ms`);
  lines.splice(2000, 0, `${'x'.repeat(900)} java.lang.OutOfMemoryError: Java heap space`);
  const { report, requests } = await analyse({ problem: lines.join('\n') });
  expect(report).toMatch(/E1: …x+ java.lang.OutOfMemoryError: Java heap space\n/);
  expect(report).not.toContain('E2');
  expect(requests.at(-1).prompt).toContain('Java heap space');
});

test("an agent has the stack that is set up, and only the service's part of it", async () => {
  const { url, requests: sent } = await fakeService(({ path }) =>
    path.startsWith('/repos/') ? { json: [] } : { status: 403 },
  );
  const connectors = { loki: { url }, prometheus: { url }, github: { url, token: SECRET } };
  const services = { checkout: { repository: 'acme/shop' } };
  const names = ({ tools = [] }) => tools.map(({ name }) => name);
  const look = asks(
    ['github_list_deployments', { repository: 'acme/billing' }],
    ['github_list_deployments', { since: 'now-48h' }],
  );
  const { requests } = await analyse(
    { environment: 'production', problem: 'Orders hang' },
    { connectors, services },
    (request) =>
      names(request).includes('github_list_deployments') && !request.rounds?.length
        ? look
        : NOTHING,
  );

  const second = requests.find(({ rounds }) => rounds?.length);
  expect(new Set(names(second))).toEqual(
    new Set(['github_list_deployments', 'logs_find_errors', 'metrics_check_service']),
  );
  expect(told(second).map(({ isError }) => isError)).toEqual([true, false]);
  const toGitHub = sent.filter(({ path }) => path.startsWith('/repos/'));
  expect(new Set(toGitHub.map(({ path }) => path.split('/')[3]))).toEqual(new Set(['shop']));
  expect(toGitHub[0].query.environment).toBe('production');
});
