import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SkillrailError } from '../core/errors.js';
import { HttpError, send } from './endpoint.js';

const REQUEST_TIMEOUT_MS = 30_000;
const SWEEP_MS = 50;

/** The path's last segment may be `*`. */
export type Route = [path: string, listener: RequestListener];

export interface Address {
  host: string;
  port: number;
}

export interface HttpServer {
  url: string;
  /** Open requests get `graceMs` to finish. */
  close(graceMs?: number): Promise<void>;
}

/** A client that takes longer than `timeoutMs` to send its request is cut off. */
export async function startHttpServer(
  { host, port }: Address,
  routes: Pick<Map<string, RequestListener>, 'get'>,
  timeoutMs = REQUEST_TIMEOUT_MS,
): Promise<HttpServer> {
  const timeouts = {
    requestTimeout: timeoutMs,
    headersTimeout: Math.ceil(timeoutMs / 3),
    connectionsCheckingInterval: Math.ceil(timeoutMs / 30),
  };
  const server = createServer(timeouts, (request, response) => {
    const path = pathOf(request);
    const anySibling = `${path.slice(0, path.lastIndexOf('/'))}/*`;
    (routes.get(path) ?? routes.get(anySibling) ?? notFound)(request, response);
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
    async close(graceMs = 0) {
      const closed = once(server.close(), 'close');
      // A keep-alive connection becomes idle only after its response, so this is repeated.
      const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
      const cutOff = setTimeout(() => server.closeAllConnections(), graceMs);
      await closed;
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}

export function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?')[0] ?? '';
}

const notFound: RequestListener = (_request, response) => {
  const refusal = new HttpError(404, {
    code: 'not_found',
    cause: 'Nothing is served at this address.',
    fix: 'Check the path. Webhooks and the API are off until "http" in the config has their secrets.',
  });
  send(response, refusal.reply);
};
