import { cpSync, readdirSync } from 'node:fs';
import { root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { failuresOf, member } from './support.js';

function shippedProject() {
  const project = makeProject();
  for (const name of ['skillrail.yml', 'skills', 'policies'])
    cpSync(root + name, project.path(name), { recursive: true });
  return project;
}

test('every shipped skill and policy has tests, and passes them', async () => {
  const { code, json } = await skillrail(shippedProject(), 'test --json');
  expect(json.tests.filter(({ passed }) => !passed)).toEqual([]);
  expect([code, json.diagnostics, json.untested]).toEqual([0, [], []]);
  const policies = readdirSync(`${root}policies`).map((file) => file.split('.')[0]);
  const tested = json.tests.filter(({ kind }) => kind === 'policy').map(({ subject }) => subject);
  expect(new Set(tested)).toEqual(new Set(policies));
}, 240_000);

test("customer-data-export's SQL runs on the sample data, once approved", async () => {
  const project = shippedProject();
  await skillrail(project, 'sample-data');
  const app = await project.open();
  const inputs = { region: 'asia', plan: 'team', since: '2000-01-01', personal_data: 'email' };
  const waiting = await app.run('customer-data-export', { as: 'sales@example.com', inputs });
  expect(waiting).toMatchObject({ status: 'waiting_approval', artifacts: [] });

  const run = await app.answer(waiting, 'admin@example.com');
  const csv = new TextDecoder().decode(await app.runs.download(run.outputs.file));
  const [header, ...lines] = csv.trimEnd().split('\r\n');
  const matching = "SELECT id FROM customers WHERE region = 'asia' AND plan = 'team'";
  expect(header).toBe('id,name,region,plan,signed_up_on,email');
  expect(lines).toHaveLength(project.query(matching, 'data/sample.db').length);
  expect(lines[0]).toMatch(/^\d+,[가-힣]{3},asia,team,[\d-]{10},customer\d+@example\.com$/);
});

describe('the shipped rate limit, in a real run', () => {
  const post = { id: 'post', action: 'slack_send_message', text: 'Hi' };
  const posts = (length) => ({ ...post, for_each: Array.from({ length }, (_, n) => n) });
  const run = async (skill, one) => {
    const project = makeProject({ skills: { demo: skill } });
    cpSync(`${root}policies/rate-limit.yaml`, project.path('policies/a.yaml'));
    project.write('skills/demo/tests.yaml', { tests: [{ name: 'a', user: member, ...one }] });
    return failuresOf(project);
  };
  const sixty = { post: { times: 60 } };

  test('delays the 61st call, which costs a test no time', async () => {
    const one = { answers: { post: { times: 61 } }, expect: { status: 'completed' } };
    expect(await run({ steps: [posts(61)] }, one)).toEqual(['']);
  });

  test('lets clean-up through', async () => {
    const skill = { steps: [posts(60)], finally: [{ ...post, id: 'last' }] };
    const one = { answers: { ...sixty, last: {} }, expect: { status: 'completed' } };
    expect(await run(skill, one)).toEqual(['']);
  });
});
