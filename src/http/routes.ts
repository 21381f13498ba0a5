import type { Config } from '../catalog/index.js';
import { apiRoutes, type ApiParts } from './api.js';
import { metricsRoute, type MetricsParts } from './metrics.js';
import type { Route } from './server.js';

/** An endpoint that needs a secret, and lacks it, does not exist. */
export function configuredRoutes(
  { http, limits }: Config,
  parts: Omit<ApiParts, 'limits'> & MetricsParts,
): Route[] {
  return [
    ...(http?.metricsToken === null ? [] : [metricsRoute(http?.metricsToken, parts)]),
    ...(http?.jwt ? apiRoutes(http.jwt, { ...parts, limits }) : []),
  ];
}
