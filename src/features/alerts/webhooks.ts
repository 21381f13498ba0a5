import { messageOf, SkillrailError } from '../../core/errors.js';
import { readJson } from '../../http/body.js';
import { tokenAuthenticator } from '../../http/credentials.js';
import { endpoint } from '../../http/endpoint.js';
import type { Route } from '../../http/server.js';
import type { ServiceParts } from '../../service/parts.js';
import type { Alerts } from './alerts.js';

/** The webhook routes exist only when the config has a webhook token. */
export function webhookRoutes(alerts: Alerts, { config, clock, log }: ServiceParts): Route[] {
  const { http, limits } = config;
  if (!http?.webhookToken) return [];
  const authenticate = tokenAuthenticator(http.webhookToken, 'http.webhook_token', clock);
  const receive = endpoint('POST', log, async (request) => {
    await authenticate(request);
    await alerts.receiveWebhook(await readJson(request, limits)).catch((error: unknown) => {
      if (error instanceof SkillrailError && error.code === 'invalid_input') throw error;
      log.error({ error: messageOf(error) }, 'A webhook was not stored');
      throw error instanceof SkillrailError && error.code === 'limit_exceeded' ? error : unstored();
    });
    return { status: 200, body: { stored: true } };
  });
  // The paths are aliases: the sender is recognised from the body.
  const paths = ['/webhooks/alert', '/webhooks/alertmanager', '/webhooks/grafana'];
  return paths.map((path) => [path, receive]);
}

function unstored(): SkillrailError {
  return new SkillrailError('unavailable', 'The alert could not be stored.', {
    fix: "Send it again. Skillrail's log says what went wrong.",
  });
}
