import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { eventually, root, skillrail } from '../support/cli.js';
import { cli, makeProject, onCleanup, roles } from '../support/project.js';
import { fakeService } from '../tools/http/fake-service.js';

const say = { id: 'say', action: 'render', template: 'For {{context.user.id}}', outputs: ['text'] };
const skills = {
  greet: { steps: [say] },
  held: { steps: [{ ...say, approval: {} }] },
  unlisted: { 'disable-model-invocation': true, steps: [say] },
};
const config = {
  roles: { ...roles, member: ['agent', 'UMEMBER'] },
  mcp_server: { run_as: 'agent' },
};

test('an agent runs skills as whoever the config names now, who cannot approve them', async () => {
  const project = makeProject({ skills, config });
  const app = await project.open();
  const someoneElses = await app.runs.start({
    skill: 'greet',
    inputs: {},
    actor: { id: 'UMEMBER', via: 'slack' },
    dedupeKey: 'other',
  });

  const client = new Client({ name: 'test', version: '1' });
  const heard = { errors: [], changes: 0 };
  Object.assign(client, { onerror: (error) => heard.errors.push(error) });
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    heard.changes++;
  });
  const args = [`${root}dist/cli/main.js`, 'mcp', '--config', project.configFile];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }),
  );
  onCleanup(() => client.close());
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  const use = async (name, input?) =>
    (await client.callTool({ name, arguments: input })).structuredContent;

  expect(await names()).toEqual(['greet', 'held', 'get_run']);
  expect(await use('greet')).toMatchObject({ requester: 'agent', reply: { text: 'For agent' } });
  const { run_id, approval_id } = await use('held');
  await app.runs.decide(approval_id, cli('UADMIN1'), { choice: 'approve' });
  expect(await use('get_run', { run_id })).toMatchObject({ status: 'completed' });
  expect((await app.runs.view(someoneElses.id)).status).toBe('queued');

  project.writeConfig({
    roles: { ...roles, member: ['UADMIN1'] },
    mcp_server: { run_as: 'UADMIN1' },
  });
  await eventually(() => heard.changes === 1);
  const own = await use('held');
  await expect(
    app.runs.decide(own.approval_id, cli('UADMIN1'), { choice: 'approve' }),
  ).rejects.toMatchObject({ code: 'denied' });

  project.writeConfig({ roles: { ...roles, manager: ['agent'] } });
  await eventually(() => heard.changes === 2);
  expect(await names()).toEqual(['get_run']);
  expect((await client.callTool({ name: 'greet' })).isError).toBe(true);
  expect(heard.errors).toEqual([]);
});

test('a call stays through a wait for passing trouble, and gives the result', async () => {
  const { url } = await fakeService((_, number) =>
    number === 1 ? { status: 503 } : { json: 'up' },
  );
  const project = makeProject({
    skills: { look: { steps: [{ id: 'a', action: 'shop', outputs: ['body'] }] } },
    config: {
      ...config,
      tools: { shop: { description: 'The shop', effect: 'read', url, method: 'GET', path: '/' } },
    },
  });
  const client = new Client({ name: 'test', version: '1' });
  const args = [`${root}dist/cli/main.js`, 'mcp', '--config', project.configFile];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }),
  );
  onCleanup(() => client.close());
  expect((await client.callTool({ name: 'look' })).structuredContent).toMatchObject({
    status: 'completed',
    reply: { body: 'up' },
  });
});

test.each([
  [undefined, 'Set mcp_server.run_as'],
  [{ run_as: 'agnet' }, '"agnet", which holds no role'],
])('with mcp_server %j it does not start', async (mcp_server, words) => {
  const project = makeProject({ skills, config: { ...config, mcp_server } });
  expect(await skillrail(project, 'mcp')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});
