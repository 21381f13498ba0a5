import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { makeProject, onCleanup } from '../../support/project.js';
import { failureOf, fakeService } from './fake-service.js';

const answer = { json: { status: 'success', data: { resultType: 'scalar', result: [1, '7'] } } };

/** Tunnels to the one service, whatever it is asked for, and refuses TLS. */
async function proxyTo(service) {
  const { url, server } = await fakeService({ status: 405 });
  const tunnels = [];
  server.on('connect', (request, client) => {
    tunnels.push(request.url);
    onCleanup(() => client.destroy());
    if (request.url.endsWith(':443')) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const { hostname, port } = new URL(service.url);
    pipeline(client, connect(Number(port), hostname), client, () => {});
  });
  return { url, tunnels };
}

async function query(url, env) {
  const steps = [{ id: 'ask', action: 'prometheus_query', query: '7', outputs: ['value'] }];
  const project = makeProject({
    config: { connectors: { prometheus: { url } } },
    skills: { ask: { steps } },
  });
  return (await project.open({ env })).run('ask');
}

test('HTTP_PROXY carries http, and HTTPS_PROXY https', async () => {
  const service = await fakeService(answer);
  const [plain, secure] = [await proxyTo(service), await proxyTo(service)];
  const env = { HTTP_PROXY: plain.url, https_proxy: secure.url };
  expect((await query('http://metrics.test:9090', env)).outputs).toEqual({ value: 7 });
  expect((await query('https://metrics.test', env)).error.message).toMatch(
    /could not be reached: .*403/,
  );
  expect([plain.tunnels, secure.tunnels]).toEqual([['metrics.test:9090'], ['metrics.test:443']]);
});

test.each([
  ['127.0.0.1', undefined, 0],
  ['127.0.0.2', undefined, 1],
  ['127.0.0.2', 'example.com, 127.0.0.2', 0],
])('%s with NO_PROXY=%s opens %d tunnels', async (host, NO_PROXY, tunnels) => {
  const service = await fakeService(answer, host);
  const proxy = await proxyTo(service);
  expect((await query(service.url, { HTTP_PROXY: proxy.url, NO_PROXY })).outputs).toEqual({
    value: 7,
  });
  expect(proxy.tunnels).toHaveLength(tunnels);
});

test('a proxy that is not a URL stops startup, and is not shown', async () => {
  const error = await failureOf(
    makeProject().open({ env: { HTTPS_PROXY: 'me:hunter2@proxy:3128' } }),
  );
  expect(error.message).toBe('HTTPS_PROXY is not a URL.');
});
