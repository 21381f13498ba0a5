import { cpSync } from 'node:fs';
import { eventually, launch, root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';

const refund = (dollars) =>
  `run refund --as agent@example.com -i order=A-1 -i dollars=${dollars} -i reason=Broken --json`;

/** The example, and a payment service that drops repeats. `answer` may replace a refund's reply. */
async function setUp(answer = () => undefined) {
  const project = makeProject();
  cpSync(`${root}examples/refund`, project.folder, { recursive: true });
  const refunds = new Map();
  const { url, requests } = await fakeService(({ method, headers, json }, number) => {
    if (method === 'GET') return { json: { refundable_cents: 90_000 } };
    refunds.set(headers['idempotency-key'], json);
    return answer(number) ?? { status: 201, json: { id: `re_${refunds.size}` } };
  });
  const env = { PAYMENTS_URL: url, PAYMENTS_TOKEN: SECRET };
  return { project, env, refunds, requests, cli: (args) => skillrail(project, args, env) };
}

test('it is valid, and its own tests pass without reaching the service', async () => {
  const { cli, requests } = await setUp();
  expect((await cli('validate --json')).json.diagnostics).toEqual([]);
  expect((await cli('test --json')).json).toMatchObject({ passed: 13, failed: 0, diagnostics: [] });
  expect(requests).toEqual([]);
});

test('a refund over $50 is sent only once a lead approves', async () => {
  const { cli, refunds } = await setUp();
  const { json: waiting } = await cli(refund(120));
  expect([waiting.status, refunds.size]).toEqual(['waiting_approval', 0]);

  const { json } = await cli(
    `approvals approve ${waiting.approval_id} --as lead@example.com --json`,
  );
  expect(json.outputs.receipt).toBe('Refunded $120.00 of A-1 as re_1.');
  expect([...refunds.values()]).toEqual([{ amount_cents: 12_000, reason: 'Broken' }]);
});

test('killed after sending, it sends again under the same key', async () => {
  const { project, env, cli, refunds, requests } = await setUp((n) =>
    n === 2 ? 'hang' : undefined,
  );
  const first = launch(project, refund(20).split(' '), env);
  await eventually(() => refunds.size);
  await first.kill();

  const [{ run_id }] = (await cli('runs list --json')).json;
  expect((await cli(`runs resume ${run_id} --json`)).json.status).toBe('completed');
  expect(requests.map(({ method }) => method)).toEqual(['GET', 'POST', 'POST']);
  expect(refunds.size).toBe(1);
});

test('a dry run answers from the example', async () => {
  const { cli, refunds } = await setUp();
  const { json } = await cli(`${refund(20)} --dry-run`);
  expect([json.outputs.refund, refunds.size]).toEqual([{ id: 're_sample' }, 0]);
});
