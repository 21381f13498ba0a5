import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { dump } from 'js-yaml';
import { call, jwt, sign } from '../../http/client.js';
import { startWorkspace } from '../../slack/workspace.js';
import { eventually, skillrail } from '../../support/cli.js';
import { makeProject, onCleanup } from '../../support/project.js';
import { startWriter } from '../../support/writer.js';
import { CLAIM, LEGEND, MARKED, read, saying, TEAMS, write } from './desk.js';

const BESIDE = {
  labels: ['untraced figures'],
  untraced_figures: [{ step: 'write', figure: '9876', verdict: 'untraced' }],
  marked_reply: { answer: MARKED },
};

test('the command line prints marks, and its JSON, replays and skill tests have the value', async () => {
  const { models } = await startWriter({ Describe: CLAIM });
  const post = { id: 'post', action: 'slack_send_message', channel: '#a', text: '{{ answer }}' };
  const halt = { id: 'halt', action: 'stop', status: 'failed', message: '{{ answer }}' };
  const project = makeProject({
    sql: TEAMS,
    config: { models },
    skills: { it: { steps: [read, write] }, tell: { steps: [read, write, post, halt] } },
  });
  const { json } = await skillrail(project, 'run it --as UMEMBER --json');
  expect(json).toMatchObject({ outputs: { answer: CLAIM }, ...BESIDE });
  const { stdout } = await skillrail(project, `runs show ${json.run_id}`);
  expect(stdout).toContain(MARKED);
  expect(stdout).toContain(LEGEND);
  expect(await skillrail(project, `runs replay ${json.run_id}`)).toMatchObject({ code: 0 });
  expect((await skillrail(project, 'run tell --as UMEMBER --dry-run')).stdout).toContain(
    `"text":"${MARKED}\\n\\n${LEGEND}"`,
  );
  expect(await skillrail(project, 'audit verify')).toMatchObject({ code: 0 });

  const expected = { status: 'failed', error: CLAIM, outputs: { answer: CLAIM } };
  project.write('skills/tell/tests.yaml', {
    tests: [
      {
        name: 'plain',
        user: { roles: ['member'] },
        answers: { read: { result: [] }, write: { result: CLAIM }, post: { result: '1' } },
        expect: expected,
      },
    ],
  });
  expect(await skillrail(project, 'test tell')).toMatchObject({ code: 0 });
});

async function serve(answer) {
  const { bot } = await startWorkspace({
    sql: TEAMS,
    skills: { it: dump({ steps: [read, write] }) },
    config: { http: { jwt }, mcp_server: { run_as: 'U01MEMBER' } },
    models: saying(answer),
  });
  return { url: bot().url, token: await sign({ sub: 'U01MEMBER' }) };
}

test('the API gives the value, and the figures beside it', async () => {
  const { url, token } = await serve(CLAIM);
  const { body } = await call(`${url}/api/runs`, { token, body: { skill: 'it' } });
  const run = await eventually(async () => {
    const now = await call(`${url}/api/runs/${body.run_id}`, { token });
    return now.body.status === 'completed' && now.body;
  });
  expect(run).toMatchObject({ outputs: { answer: CLAIM }, ...BESIDE });
});

test('an MCP client is told to show the marked reply, which is masked like the other', async () => {
  const { url, token } = await serve('Refunds came to 9876 today, call 010-2345-6789.');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  );
  onCleanup(() => client.close());
  const result = await client.callTool({ name: 'it' });
  expect(result.structuredContent).toMatchObject({
    note: expect.stringContaining('In the reply: 9876 [untraced]. Show people marked_reply.'),
    reply: { answer: 'Refunds came to 9876 today, call <PHONE_1>.' },
    marked_reply: { answer: 'Refunds came to 9876 [untraced] today, call <PHONE_1>.' },
  });
  expect(JSON.stringify(result)).not.toMatch(/2345|6789|[\uFDD0-\uFDD3]/);
});
