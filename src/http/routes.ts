import type { Config } from '../catalog/index.js';
import { apiRoutes, type ApiParts } from './api.js';
import type { Route } from './server.js';
import { webhookRoutes, type WebhookParts } from './webhooks.js';

/** The endpoints that have a secret. The others do not exist. */
export function configuredRoutes(
  { http, limits }: Config,
  parts: Omit<ApiParts & WebhookParts, 'limits'>,
): Route[] {
  return [
    ...(http?.webhookToken ? webhookRoutes(http.webhookToken, { ...parts, limits }) : []),
    ...(http?.jwt ? apiRoutes(http.jwt, { ...parts, limits }) : []),
  ];
}
