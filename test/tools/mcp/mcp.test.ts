import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { eventually, root, skillrail } from '../../support/cli.js';
import { jumpingClock } from '../../support/fakes.js';
import { makeProject, onCleanup } from '../../support/project.js';
import { failureOf, fakeService, SECRET } from '../http/fake-service.js';

const EVERYTHING = `${root}node_modules/@modelcontextprotocol/server-everything/dist/index.js`;
const SLOW = { action: 'slow', duration: 600, steps: 1 };
const read = { effect: 'read' };
const tools = {
  echo: null,
  'get-sum': read,
  'get-structured-content': read,
  'get-tiny-image': read,
  'get-resource-reference': read,
  'trigger-long-running-operation': { as: 'slow' },
};

const overStdio = async () => ({ server: { command: process.execPath, args: [EVERYTHING] } });

async function overHttp(port = '0') {
  const preload = ['--require', `${root}test/tools/mcp/loopback.cjs`];
  const child = spawn(process.execPath, [...preload, EVERYTHING, 'streamableHttp'], {
    env: { PORT: port },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const closed = once(child, 'close');
  const kill = () => (child.kill('SIGKILL'), closed);
  onCleanup(kill);
  const bound = String((await once(child, 'message'))[0]);
  return { server: { url: `http://127.0.0.1:${bound}/mcp` }, port: bound, kill };
}

/** A project with a snapshot of the server, and a skill for each step. */
async function setUp(server, steps) {
  const skills = Object.entries(steps).map(([name, step]) => [
    name,
    { steps: [{ id: 'call', outputs: ['answer'], ...step }] },
  ]);
  const project = makeProject({
    config: { mcp: { demo: { tools, ...server } } },
    skills: Object.fromEntries(skills),
  });
  expect(await skillrail(project, 'tools snapshot')).toMatchObject({ code: 0 });
  return project;
}

describe.each([
  ['stdio', overStdio],
  ['Streamable HTTP', overHttp],
])('over %s', (_, start) => {
  test('it calls reads and writes, and tells a failure from a doubt', async () => {
    const project = await setUp((await start()).server, {
      sum: { action: 'demo_get_sum', a: 2, b: 3 },
      weather: { action: 'demo_get_structured_content', location: 'Chicago' },
      image: { action: 'demo_get_tiny_image', outputs: ['omitted'] },
      wrong: { action: 'demo_get_resource_reference', resourceId: -1 },
      echo: { action: 'demo_echo', message: '안녕 hello' },
      slow: { ...SLOW, timeout: 2 },
    });
    const app = await project.open();
    expect((await app.run('sum')).outputs).toEqual({ answer: 'The sum of 2 and 3 is 5.' });
    expect((await app.run('weather')).outputs.answer.humidity).toEqual(expect.any(Number));
    expect((await app.run('image')).outputs).toEqual({ omitted: 1 });
    expect(await app.run('wrong')).toMatchObject({
      status: 'failed',
      error: {
        message: expect.stringMatching(/^demo_get_resource_reference failed: .*resourceId/),
      },
    });

    // The server calls it read-only, and the config does not.
    const echo = await app.run('echo');
    expect(echo.requests).toMatchObject([{ kind: 'confirmation', status: 'open' }]);
    expect((await app.answer(echo, 'UMEMBER')).outputs).toEqual({ answer: 'Echo: 안녕 hello' });
    expect((await app.answer(await app.run('slow'), 'UMEMBER')).status).toBe('needs_attention');
  });
});

test('a lost connection leaves a write in doubt, and the next call connects again', async () => {
  const { server, port, kill } = await overHttp();
  const project = await setUp(server, {
    slow: { ...SLOW, timeout: 250 },
    sum: { action: 'demo_get_sum', a: 1, b: 1 },
  });
  let calls = 0;
  const app = await project.open({
    fetch: (url, init) => fetch(url, init).finally(() => (calls += +/tools\/call/.test(init.body))),
  });
  const sending = app.answer(await app.run('slow'), 'UMEMBER');
  await eventually(() => calls);
  await kill();
  expect((await sending).status).toBe('needs_attention');
  expect((await app.run('sum')).error.message).toContain('could not be reached');

  const second = await overHttp(port);
  expect((await app.run('sum')).status).toBe('completed');
  await second.kill();
  await overHttp(port);
  expect((await app.run('sum')).status).toBe('completed');
});

test('a stdio server gets only PATH and what is declared, whose secrets stay hidden', async () => {
  const { server } = await overStdio();
  const project = await setUp(
    { ...server, env: { REGION: 'eu', API_TOKEN: SECRET }, tools: { 'get-env': read } },
    { env: { action: 'demo_get_env' } },
  );
  const { answer } = (await (await project.open()).run('env')).outputs;
  expect(Object.keys(JSON.parse(answer)).sort()).toEqual(['API_TOKEN', 'PATH', 'REGION']);
  expect(answer).not.toContain(SECRET);
});

test('a changed schema is reported, and denied until the snapshot is renewed', async () => {
  const project = await setUp((await overStdio()).server, {
    sum: { action: 'demo_get_sum', a: 2, b: 3 },
  });
  const saved = JSON.parse(readFileSync(project.path('mcp/demo.json'), 'utf8'));
  saved.tools['get-sum'].input.properties.b.type = 'integer';
  project.write('mcp/demo.json', JSON.stringify(saved));

  expect(await skillrail(project, 'tools snapshot --check --json')).toMatchObject({
    code: 1,
    json: [{ saved: false, changes: ['get-sum has changed: input.properties.b.type.'] }],
  });
  expect(await (await project.open()).run('sum')).toMatchObject({
    status: 'denied',
    error: { message: expect.stringContaining('input.properties.b.type') },
  });
  await skillrail(project, 'tools snapshot');
  expect((await (await project.open()).run('sum')).status).toBe('completed');
});

test('validate checks skills against the snapshot, with no server', async () => {
  const project = await setUp((await overStdio()).server, {
    short: { action: 'demo_get_sum', a: 2 },
    unlisted: { action: 'call_tool', tool: 'demo_get_env' },
  });
  project.writeConfig({ mcp: { demo: { command: './gone', tools } } });
  expect((await skillrail(project, 'validate --json')).json.diagnostics).toMatchObject([
    { message: 'demo_get_sum needs the argument "b".' },
    { message: expect.stringContaining('There is no tool "demo_get_env"') },
  ]);
});

test('with no snapshot, validate says so and nothing runs', async () => {
  const project = makeProject({
    config: { mcp: { demo: { command: './gone', tools: ['echo'] } } },
    skills: { echo: { steps: [{ id: 'call', action: 'demo_echo', inputs: { message: 'hi' } }] } },
  });
  expect((await skillrail(project, 'validate')).stdout).toContain('Run "skillrail tools snapshot"');
  expect((await failureOf((await project.open()).run('echo'))).fix).toContain(
    'a snapshot of mcp.demo',
  );
  expect(await skillrail(project, 'tools snapshot')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('ENOENT'),
  });
});

test('credentials are sent, and neither follow a redirect nor show in an error', async () => {
  const elsewhere = await fakeService({ json: {} });
  const replies = [
    { status: 307, headers: { location: elsewhere.url } },
    { status: 401, text: `Refused ${SECRET}` },
  ];
  const { url, requests } = await fakeService((_, number) => replies[number - 1]);
  const project = makeProject({
    config: { mcp: { demo: { url, auth: { token: SECRET }, tools } } },
  });
  expect((await skillrail(project, 'tools snapshot')).code).toBe(1);
  const { stdout } = await skillrail(project, 'tools snapshot');
  expect(stdout).toContain('Refused');
  expect(stdout).not.toContain(SECRET);
  expect(requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  expect(elsewhere.requests).toEqual([]);
});

test("a read waits for as long as a server's 429 asks, and a 403 fails at once", async () => {
  const { server } = await overHttp();
  const project = await setUp(server, { sum: { action: 'demo_get_sum', a: 2, b: 3 } });
  let refusal;
  const gate = (target, init) =>
    refusal ? Promise.resolve(new Response('', refusal)) : fetch(target, init);
  const clock = jumpingClock();
  const app = await project.open({ clock, fetch: gate });

  refusal = { status: 429, headers: { 'retry-after': '300' } };
  const waiting = await app.run('sum');
  expect(waiting.delays).toMatchObject([{ reason: 'the MCP server "demo" answered 429' }]);
  expect(waiting.delays[0].until - clock.now()).toBeGreaterThan(200_000);
  refusal = undefined;
  expect((await app.waitOut(waiting)).status).toBe('completed');

  refusal = { status: 403 };
  expect((await app.run('sum')).status).toBe('failed');
});
