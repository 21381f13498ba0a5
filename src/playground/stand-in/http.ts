import type { IncomingMessage, ServerResponse } from 'node:http';

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' });
  response.end(JSON.stringify(body));
}

/**
 * Another site that is open in the same browser must not reach the stand-in,
 * whether directly or by pointing its own name at loopback.
 */
export function isLocal({ headers, socket }: IncomingMessage): boolean {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${socket.localPort}`);
  const { host = '', origin = `http://${host}` } = headers;
  return hosts.includes(host) && origin === `http://${host}`;
}
