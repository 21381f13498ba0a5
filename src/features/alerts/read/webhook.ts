import type { Alert } from '../../../core/alert.js';
import { isObject, type Json } from '../../../core/json.js';
import { readGroupWebhook } from './group-webhook.js';
import { invalidWebhook } from './invalid-webhook.js';
import { readJsonWebhook } from './json-webhook.js';

/** The alerts in a webhook's body: at least one. */
export function readWebhook(body: Json): Alert[] {
  if (isObject(body) && !('alerts' in body)) return [readJsonWebhook(body)];
  if (!isObject(body) || !Array.isArray(body.alerts) || body.alerts.length === 0)
    throw invalidWebhook('The body has no list of "alerts".');
  return readGroupWebhook(body, body.alerts);
}
