import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';

const page = readFileSync(`${root}docs/guides/connect-your-api.md`, 'utf8');

/** The files of one section, each named by the comment that starts its block. */
function projectFrom(heading) {
  const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  const blocks = [...section.matchAll(/```\w+\n(?:#|\/\/) (\S+)\n(.*?)```/gs)];
  const project = makeProject({ files: Object.fromEntries(blocks.map((block) => block.slice(1))) });
  mkdirSync(project.path('node_modules'));
  symlinkSync(root, project.path('node_modules/skillrail'));
  return project;
}

async function answerOf(project, args, env) {
  const { json } = await skillrail(project, `run ${args} --as agent@example.com --json`, env);
  expect(json).toMatchObject({ status: 'completed', error: null });
  return json.outputs.answer;
}

test('the HTTP tool of the docs', async () => {
  const shop = await fakeService({ json: { state: 'on its way' } });
  const env = { SHOP_URL: shop.url, SHOP_TOKEN: SECRET };
  const project = projectFrom('An HTTP tool');
  expect(await answerOf(project, 'order-status -i id=A-1', env)).toBe('It is on its way.');
  expect(shop.requests).toMatchObject([
    { url: '/orders/A-1', headers: { authorization: `Bearer ${SECRET}` } },
  ]);
});

describe('the approval bands of the docs', () => {
  const refund = (cents) => `run refund --as agent@example.com -i cents=${cents}`;

  test.each([
    [5000, 'completed', 1],
    [5001, 'waiting_approval', 0],
    [500_001, 'denied', 0],
  ])('%i cents are %s', async (cents, status, sent) => {
    const { url, requests } = await fakeService({ json: { id: 're_1' } });
    const project = projectFrom('Approval bands');
    const env = { SHOP_URL: url, SHOP_TOKEN: SECRET };
    const { json } = await skillrail(project, `${refund(cents)} --json`, env);
    expect([json.status, requests.length]).toEqual([status, sent]);
  });

  test('a dry run with no example says why the output is null', async () => {
    const project = projectFrom('Approval bands');
    const config = readFileSync(project.path('skillrail.yml'), 'utf8');
    project.write('skillrail.yml', config.replace(/.*example: .*/, ''));
    const { stderr } = await skillrail(project, `${refund(100)} --dry-run`, {});
    expect(stderr).toContain('it has no example, so its outputs are null');
  });

  test("a test's answer without its body gets one error, with the fix", async () => {
    const project = projectFrom('Approval bands');
    const answers = { pay: { result: { id: 're_1', status: 'paid' } } };
    project.write('skills/refund.tests.yaml', {
      tests: [{ name: 'small', answers, expect: { status: 'completed' } }],
    });
    expect((await skillrail(project, 'test --json', {})).json.diagnostics).toMatchObject([
      { message: expect.stringContaining('Put this one under "body".') },
    ]);
  });
});

test('the MCP server of the docs', async () => {
  const env = { PATH: `${root}node_modules/.bin:${process.env.PATH}` };
  const project = projectFrom('An MCP server');
  expect((await skillrail(project, 'tools snapshot', env)).stdout).toContain(
    'saved in mcp/demo.json',
  );
  expect(await answerOf(project, 'add', env)).toBe('The sum of 2 and 3 is 5.');
});

test('the module of the docs', async () => {
  const shop = await fakeService({ json: [{ count: 3 }, { count: 4 }] });
  const env = { SHOP_URL: shop.url, SHOP_TOKEN: SECRET };
  expect(await answerOf(projectFrom('A module'), 'stock', env)).toBe(7);
  expect(shop.requests).toMatchObject([{ url: '/stock?sku=desk' }]);
});
