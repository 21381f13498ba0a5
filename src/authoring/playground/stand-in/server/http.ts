import type { IncomingMessage, ServerResponse } from 'node:http';

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' });
  response.end(JSON.stringify(body));
}

/**
 * Checks Host and Origin, so that another site in the same browser cannot reach the stand-in,
 * either directly or by DNS rebinding.
 */
export function isLocal({ headers, socket }: IncomingMessage): boolean {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${socket.localPort}`);
  const { host = '', origin = `http://${host}` } = headers;
  return hosts.includes(host) && origin === `http://${host}`;
}
