import type { JsonObject } from '../../core/json.js';
import type { Secrets } from '../../core/secrets/index.js';
import { objectOf, textOf } from '../read/loose.js';

/** A request as Slack sent it: a command, a click, a form, a shortcut or an event. */
export type Body = JsonObject;

/** A key that is stable across Slack's retries. Undefined for an event that no person wrote. */
export function keyOf(body: Body): string | undefined {
  if (body.event === undefined) return textOf(body.trigger_id);
  const { type, channel, ts, user, bot_id: bot } = objectOf(body.event);
  if (bot || !user || (type !== 'message' && type !== 'app_mention')) return undefined;
  return eventKey(type, `${textOf(channel)}/${textOf(ts)}`);
}

export function eventKey(type: string, message: string): string {
  return `${type}:${message}`;
}

export function senderOf(body: Body): string {
  return textOf(body.user_id ?? objectOf(body.user).id ?? objectOf(body.event).user);
}

/** Names the request for its sender, without quoting what they typed. */
export function describe(body: Body): string {
  if (body.command) return `your ${textOf(body.command)} command`;
  if (body.type === 'view_submission') return 'the form that you sent';
  const [action] = Array.isArray(body.actions) ? body.actions : [];
  const label = textOf(objectOf(objectOf(action).text).text);
  return label ? `your click on "${label}"` : 'your message';
}

/** Strips secrets, and the contents of the clicked card or the form. */
export function storable(whole: Body, secrets: Secrets): Body {
  const { token: _verification, response_url: responseUrl, ...body } = whole;
  if (body.type === 'block_actions' && body.message) {
    const { ts = null, thread_ts: thread = null } = objectOf(body.message);
    body.message = { ts, thread_ts: thread };
  }
  if (body.view) body.view = { ...objectOf(body.view), blocks: [] };
  return { ...secrets.redact(body), ...(responseUrl && { response_url: responseUrl }) };
}
