import type { RequestListener } from 'node:http';
import { messageOf } from '../core/errors.js';
import type { Clock, Log } from '../core/ports.js';
import { endpoint } from './answer.js';
import type { Route } from './server.js';

/** Anyone may ask, and each answer would otherwise cost a flush to disk. */
const WRITE_AT_MOST_EVERY_MS = 1000;

export type Phase = 'starting' | 'serving' | 'draining';

export interface Vitals {
  phase(): Phase;
  /** Undefined when Slack calls over HTTP. */
  isSlackConnected(): boolean | undefined;
  /** Throws if the store takes no writes. */
  tryWriting(): Promise<void>;
}

export function healthRoutes(vitals: Vitals, ports: { clock: Clock; log: Log }): Route[] {
  return [
    ['/healthz', liveness(vitals)],
    ['/readyz', readiness(vitals, ports)],
  ];
}

/** Stays 200 through a drain, which a restart would only cut short. */
function liveness(vitals: Vitals): RequestListener {
  return (_request, response) => {
    const isUp = vitals.phase() !== 'starting';
    response
      .writeHead(isUp ? 200 : 503, { 'content-type': 'text/plain' })
      .end(isUp ? 'ok\n' : 'not ready\n');
  };
}

/** Slack is reported but not required: alerts must still get in, and page someone, while it is down. */
function readiness(vitals: Vitals, { clock, log }: { clock: Clock; log: Log }): RequestListener {
  let last: { at: number; isWritable: Promise<boolean> } | undefined;
  const tryStore = (): Promise<boolean> =>
    vitals.tryWriting().then(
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
    const [phase, isConnected] = [vitals.phase(), vitals.isSlackConnected()];
    const ready = phase === 'serving' && isWritable;
    const slack = isConnected === undefined ? 'http' : isConnected ? 'connected' : 'disconnected';
    return {
      status: ready ? 200 : 503,
      body: { ready, phase, state: isWritable ? 'ok' : 'failing', slack },
    };
  });
}
