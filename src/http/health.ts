import type { RequestListener } from 'node:http';
import { messageOf } from '../core/errors.js';
import type { Clock, Log } from '../core/ports.js';
import { endpoint } from './endpoint.js';
import type { Route } from './server.js';

/** The endpoint is unauthenticated, and each check costs a flush to disk. */
const WRITE_AT_MOST_EVERY_MS = 1000;

export type Phase = 'starting' | 'serving' | 'draining';

export interface Health {
  phase(): Phase;
  /** Undefined in HTTP mode. */
  isSlackConnected(): boolean | undefined;
  /** Throws if the store is not writable. */
  tryWriting(): Promise<void>;
}

export function healthRoutes(health: Health, ports: { clock: Clock; log: Log }): Route[] {
  return [
    ['/healthz', liveness(health)],
    ['/readyz', readiness(health, ports)],
  ];
}

/** Stays 200 while draining, since a restart would cut the drain short. */
function liveness(health: Health): RequestListener {
  return (_request, response) => {
    const isUp = health.phase() !== 'starting';
    response
      .writeHead(isUp ? 200 : 503, { 'content-type': 'text/plain' })
      .end(isUp ? 'ok\n' : 'not ready\n');
  };
}

/** Slack is reported but not required: alerts must still arrive and page while it is down. */
function readiness(health: Health, { clock, log }: { clock: Clock; log: Log }): RequestListener {
  let last: { at: number; isWritable: Promise<boolean> } | undefined;
  const tryStore = (): Promise<boolean> =>
    health.tryWriting().then(
      () => true,
      (error: unknown) => {
        log.error({ error: messageOf(error) }, 'The state takes no writes');
        return false;
      },
    );

  return endpoint('GET', log, async () => {
    if (!last || clock.monotonic() - last.at >= WRITE_AT_MOST_EVERY_MS)
      last = { at: clock.monotonic(), isWritable: tryStore() };
    const isWritable = await last.isWritable;
    const [phase, isConnected] = [health.phase(), health.isSlackConnected()];
    const ready = phase === 'serving' && isWritable;
    const slack = isConnected === undefined ? 'http' : isConnected ? 'connected' : 'disconnected';
    return {
      status: ready ? 200 : 503,
      body: { ready, phase, state: isWritable ? 'ok' : 'failing', slack },
    };
  });
}
