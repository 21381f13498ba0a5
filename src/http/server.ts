import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SkillrailError } from '../core/errors.js';

export interface Address {
  host: string;
  port: number;
}

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

/** `routes` is keyed by path. */
export async function startHttpServer(
  { host, port }: Address,
  routes: Map<string, RequestListener>,
): Promise<HttpServer> {
  const server = createServer((request, response) => {
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (route) route(request, response);
    else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    throw new SkillrailError(
      'invalid_input',
      `Cannot listen on ${host}:${port}: ${messageOf(cause)}.`,
      { fix: 'Set HOST or PORT.', cause },
    );
  }
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export function healthCheck(isReady: () => boolean): RequestListener {
  return (_request, response) => {
    const ready = isReady();
    response
      .writeHead(ready ? 200 : 503, { 'content-type': 'text/plain' })
      .end(ready ? 'ok\n' : 'not ready\n');
  };
}
