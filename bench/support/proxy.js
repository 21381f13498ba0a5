// A loopback proxy that holds back a server's answers, and counts round trips.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { startApart } from './apart.js';
import { statementReader } from './postgres-wire.js';

export const LATENCY_MS = 1;
/** The extra hop and oversleeping add the rest. The measure `postgres` checks the sum. */
const HELD_MS = LATENCY_MS - 0.2;
/** The longest that the proxy sleeps without a look at its sockets. */
const NAP_MS = 0.2;

/**
 * Starts it in a process of its own. `through` turns a URL of the server into one of the proxy.
 * `takeTrips` gives the round trips since it was last called, each as its statements if `reads`.
 */
export async function startProxy(serverUrl, { reads = false } = {}) {
  const { call, stop } = startApart(import.meta.url);
  const { hostname, port } = new URL(serverUrl);
  const ownPort = await call('listen', hostname, Number(port), reads);
  return {
    through: (url) => Object.assign(new URL(url), { port: ownPort }).href,
    takeTrips: () => call('takeTrips'),
    stop,
  };
}

const trips = [];
const held = [];
const neverChanged = new Int32Array(new SharedArrayBuffer(4));

export const takeTrips = () => trips.splice(0);

export async function listen(host, port, reads) {
  const proxy = createServer({ noDelay: true }, (client) =>
    relay(client, connect({ host, port, noDelay: true }), reads ? statementReader() : () => []),
  );
  await once(proxy.listen(0, host), 'listening');
  return proxy.address().port;
}

/** A round trip begins whenever the client sends after it has been answered. */
function relay(client, server, statementsIn) {
  let trip;
  client.on('data', (bytes) => {
    server.write(bytes);
    if (!trip) trips.push((trip = []));
    trip.push(...statementsIn(bytes));
  });
  server.on('data', (bytes) =>
    later(() => {
      trip = undefined;
      client.write(bytes);
    }),
  );
  client.on('close', () => server.end());
  server.on('close', () => later(() => client.end()));
  // An error closes its socket, which ends the other.
  for (const socket of [client, server]) socket.on('error', () => {});
}

function later(send) {
  if (held.push({ send, at: performance.now() + HELD_MS }) === 1) setImmediate(sendDue);
}

/** A timer counts whole milliseconds, and spinning would take a core from the contestants. */
function sendDue() {
  Atomics.wait(neverChanged, 0, 0, Math.min(NAP_MS, held[0].at - performance.now()));
  while (held[0]?.at <= performance.now()) held.shift().send();
  if (held.length > 0) setImmediate(sendDue);
}
