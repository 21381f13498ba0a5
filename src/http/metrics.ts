import type { IncomingMessage } from 'node:http';
import type { Registry } from 'prom-client';
import type { Clock, Log } from '../core/ports.js';
import { tokenAuthenticator } from './credentials.js';
import { endpoint, HttpError } from './endpoint.js';
import { isLoopback, isRelayed } from './peer.js';
import type { Route } from './server.js';

export type Sample = [labels: Record<string, string>, value: number];

/** A value that is read at each scrape, and served as `skillrail_<name>`. */
export interface Gauge {
  name: string;
  help: string;
  labelNames?: string[];
  read(): number | Sample[] | Promise<number | Sample[]>;
}

interface MetricsParts {
  metrics: Registry;
  /** The address that the server listens on. */
  host: string;
  clock: Clock;
  log: Log;
}

export function metricsRoute(
  token: string | undefined,
  { metrics, host, clock, log }: MetricsParts,
): Route {
  const authenticate = token && tokenAuthenticator(token, 'http.metrics_token', clock);
  const scrape = endpoint('GET', log, async (request) => {
    if (authenticate) await authenticate(request);
    else assertLocal(request, host);
    const headers = { 'content-type': metrics.contentType };
    return { status: 200, body: await metrics.metrics(), headers };
  });
  return ['/metrics', scrape];
}

/** On a public address, even a loopback peer may be a sidecar or a port forward. */
function assertLocal(request: IncomingMessage, host: string): void {
  if (isLoopback(host) && !isRelayed(request)) return;
  throw new HttpError(403, {
    code: 'denied',
    cause:
      'With no token, metrics are served only while HOST is loopback, and not through a proxy.',
    fix: 'Set http.metrics_token, and send it as a bearer token.',
  });
}
