import { once } from 'node:events';
import { connect } from 'node:net';
import { SignJWT } from 'jose';
import { onCleanup } from '../support/project.js';

export const webhookToken = 'a-token-for-the-webhooks';
export const jwt = { secret: 'a-secret-that-is-at-least-32-bytes', audience: 'skillrail' };

export function sign(claims, { alg = 'HS256', key = Buffer.from(jwt.secret) } = {}) {
  const usual = { aud: jwt.audience, exp: Math.floor(Date.now() / 1000) + 600 };
  return new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg }).sign(key);
}

/** With a body it is a POST. One that is not yet text or bytes is sent as JSON. */
export async function call(url, { token, body, headers = {}, ...init } = {}) {
  const isRaw = typeof body === 'string' || body instanceof Uint8Array;
  const response = await fetch(url, {
    ...(body !== undefined && { method: 'POST', body: isRaw ? body : JSON.stringify(body) }),
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    ...init,
  });
  const { status } = response;
  return { status, headers: Object.fromEntries(response.headers), body: await response.json() };
}

/** Sends the start of a request and never its end. Gives the first status line, or the close. */
export function sendUnfinished(url, text) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).setEncoding('utf8');
  onCleanup(() => socket.destroy());
  socket.write(text);
  const answer = once(socket, 'data').then(([data]) => data.split('\r\n')[0]);
  return { socket, answer };
}

export const head = (path, ...headers) =>
  [`POST ${path} HTTP/1.1`, 'Host: localhost', ...headers, '', ''].join('\r\n');
