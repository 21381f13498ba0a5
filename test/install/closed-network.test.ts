import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { load } from 'js-yaml';
import { startBot } from '../../src/app/bot.js';
import { startSlackStandIn, textOf } from '../../src/authoring/playground/stand-in/index.js';
import { launch, root, skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';

// These names resolve nowhere, so only the proxy can reach them.
const HOSTS = ['api.slack.test', 'socket.slack.test', 'llm.test', 'metrics.test'];

const config = {
  connectors: { prometheus: { url: 'https://metrics.test' } },
  models: {
    default: {
      provider: 'openai',
      model: 'local',
      base_url: 'https://llm.test/v1',
      price: { input: 0, output: 0 },
    },
  },
};
const steps = [
  { id: 'ask', action: 'prometheus_query', query: '7', outputs: ['value'] },
  { id: 'say', action: 'ai_generate', prompt: 'It is {{value}}', outputs: ['answer'] },
];

async function listening(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

function join(client, port) {
  const server = connect(port, '127.0.0.1');
  pipeline(client, server, client, () => {});
  return server;
}

async function answerFor(request, slack) {
  const body = await text(request);
  const { host, authorization = '', 'content-type': type = '' } = request.headers;
  if (host === 'metrics.test')
    return { status: 'success', data: { resultType: 'scalar', result: [1, '7'] } };
  if (host === 'llm.test') {
    const content = `Heard: ${JSON.parse(body).messages.at(-1).content}`;
    const usage = { prompt_tokens: 1, completion_tokens: 1 };
    return { choices: [{ message: { content }, finish_reason: 'stop' }], usage };
  }
  const headers = { authorization, 'content-type': type };
  const answer = await fetch(slack.url + request.url, { method: 'POST', headers, body });
  return JSON.parse((await answer.text()).replace(/ws:\/\/[\d.:]+/, 'wss://socket.slack.test'));
}

/** Slack, a model and Prometheus, all behind one proxy and signed by a private authority. */
async function closedNetwork() {
  const project = makeProject({ config, skills: { ask: { steps } } });
  const names = HOSTS.map((host) => `DNS:${host}`).join();
  const newCertificate = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=${names} -keyout key.pem -out ca.pem`;
  execFileSync('openssl', newCertificate.split(' '), { cwd: project.folder, stdio: 'ignore' });
  const [key, cert] = ['key.pem', 'ca.pem'].map((name) => readFileSync(project.path(name)));

  const slack = await startSlackStandIn({
    manifest: load(readFileSync(`${root}manifest.yml`, 'utf8')),
    users: [{ id: 'UMEMBER', name: 'member' }],
    channels: [{ name: 'general' }],
  });
  onCleanup(() => slack.close());
  const secure = await listening(
    createSecureServer({ key, cert }, (request, response) => {
      response.setHeader('content-type', 'application/json');
      void answerFor(request, slack).then((answer) => response.end(JSON.stringify(answer)));
    }).on('upgrade', ({ url, headers }, client) => {
      // The stand-in answers only to its own name.
      const { host, port } = new URL(slack.url);
      const lines = Object.entries({ ...headers, host }).map((header) => header.join(': '));
      join(client, port).write([`GET ${url} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    }),
  );
  const tunnels = new Set();
  const blocked = new Set();
  const proxy = await listening(
    createServer().on('connect', ({ url, headers }, client) => {
      tunnels.add(url);
      const isKnown = headers['proxy-authorization'] === `Basic ${btoa('bot:hunter2')}`;
      if (!isKnown || blocked.has(url)) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      join(client, secure);
    }),
  );

  const proxyUrl = `http://bot:hunter2@127.0.0.1:${proxy}`;
  const variables = [
    `SLACK_BOT_TOKEN=${slack.botToken}`,
    `SLACK_APP_TOKEN=${slack.appToken}`,
    'SLACK_API_URL=https://api.slack.test/api/',
    `HTTPS_PROXY=${proxyUrl}`,
    // Too late to count: Node reads it as it starts.
    `NODE_EXTRA_CA_CERTS=${project.path('ca.pem')}`,
    'PORT=0',
  ];
  project.write('.env', variables.join('\n'));
  const trust = { NODE_EXTRA_CA_CERTS: project.path('ca.pem') };
  return { project, slack, tunnels, blocked, proxyUrl, trust };
}

test('the socket, the Web API, a connector and a local model go through the proxy, under a private CA', async () => {
  const { project, slack, tunnels, blocked, trust } = await closedNetwork();
  blocked.add('socket.slack.test:443');
  const bot = launch(project, ['start'], trust);
  await bot.printed(/must allow WebSockets/);
  blocked.clear();
  await bot.printed(/Connected to Slack/);
  const member = slack.as('UMEMBER');
  await member.command('/skillrail run ask');
  await slack.until(
    () => member.everything().map(textOf).join().includes('Heard: It is 7'),
    90_000,
  );

  expect(tunnels).toEqual(new Set(HOSTS.map((host) => `${host}:443`)));
  expect(await bot.kill('SIGTERM')).toBe(0);
  expect(bot.seen.stdout + bot.seen.stderr).not.toContain('hunter2');
});

test('an authority that Node was not started with is not trusted', async () => {
  const { project } = await closedNetwork();
  const { code, stderr } = await skillrail(project, 'start');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/self.signed certificate/)]);
});

test('a Slack on this machine is reached directly, socket and all', async () => {
  const { project, slack, tunnels, proxyUrl } = await closedNetwork();
  const { botToken, appToken, apiUrl } = slack;
  const bot = await startBot(
    project.loadConfig(),
    { botToken, appToken, apiUrl },
    { host: '127.0.0.1', port: 0 },
    { env: { HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl } },
  );
  await bot.stop();
  expect([...tunnels]).toEqual([]);
});
