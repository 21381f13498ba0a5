import type { ReceiverEvent, ViewResponseAction } from '@slack/bolt';
import type { WebClient } from '@slack/web-api';
import { formatDuration } from '../../core/duration.js';
import { messageOf } from '../../core/errors.js';
import type { Clock, Fetch, Log } from '../../core/ports.js';
import { LookupUnavailable } from '../../gateway/lookups.js';
import type { Service } from '../../service/service.js';
import type { HeldRequest, HeldRequests } from '../../store/delivery/held-requests.js';
import { refusalOf } from '../delivery/refusal.js';
import { objectOf } from '../read/loose.js';
import { noticeView } from '../views/form.js';
import { message, notice, type Message } from '../views/text.js';
import { describe, senderOf, type Body } from './body.js';
import { HOLD_MS, type InFlightRequests } from './in-flight.js';

const EVERY_MS = 1000;

interface Dependencies {
  held: HeldRequests<Body>;
  pending: InFlightRequests;
  /** The plain service, whose calls do not wait for Slack's role lookups. */
  service: Service;
  route: (request: ReceiverEvent) => Promise<void>;
  limitMs: () => number;
  client: WebClient;
  fetch: Fetch;
  clock: Clock;
  log: Log;
}

/** Resumes saved requests that no process is handling, until the signal aborts. */
export async function resumeHeldRequests(
  dependencies: Dependencies,
  signal: AbortSignal,
): Promise<void> {
  const { held, pending, service, clock, log } = dependencies;
  const working = new Set<Promise<void>>();
  const complain = (error: unknown): void =>
    log.warn({ error: messageOf(error) }, 'A saved request is delayed');
  // Slow work must not hold up the renewals.
  const aside = (work: Promise<void>): void => {
    const done = work.catch(complain).finally(() => working.delete(done));
    working.add(done);
  };
  while (!signal.aborted) {
    aside(service.held.resume());
    try {
      await pending.renew();
      for (const request of await held.take(HOLD_MS)) aside(resume(dependencies, request));
    } catch (error) {
      complain(error);
    }
    await clock.sleep(EVERY_MS, signal).catch(() => {});
  }
  await Promise.all(working);
}

/** The request comes due again if this throws, or if Slack still does not answer. */
async function resume(
  dependencies: Dependencies,
  { id, receivedAt, data: body }: HeldRequest<Body>,
): Promise<void> {
  const { pending, service, route, limitMs, clock, log } = dependencies;
  const giveUp = (cause: string): Promise<void> => {
    const at = new Date(receivedAt).toISOString().slice(0, 16).replace('T', ' ');
    const words = `Skillrail could not finish with ${describe(body)} at ${at} UTC: ${cause}. If nothing came of it, send it again.`;
    return tell(dependencies, body, notice(words));
  };
  if (clock.now() - receivedAt >= limitMs()) {
    const cause = `Slack did not answer, or the bot was down, for ${formatDuration(limitMs())}`;
    return pending.resume(id, body, receivedAt, () => giveUp(cause));
  }
  const outcome = await service.home
    .isAdmin({ id: senderOf(body), via: 'slack' })
    .catch((error: unknown) => error);
  if (outcome instanceof LookupUnavailable) return;
  const ack = (answer?: unknown): Promise<void> => acknowledgeLate(dependencies, body, answer);
  await pending.resume(id, body, receivedAt, () =>
    route({ body, ack }).catch((error: unknown) => {
      log.warn(
        { error: messageOf(error) },
        'A saved request could not be answered where it was made',
      );
      return giveUp('Slack did not take the answer');
    }),
  );
}

/** Sends a late acknowledgement's content by `response_url`, view update or DM. */
async function acknowledgeLate(
  dependencies: Dependencies,
  body: Body,
  answer: unknown,
): Promise<void> {
  const { client, fetch } = dependencies;
  if (body.type !== 'view_submission') {
    if (!answer || typeof body.response_url !== 'string') return;
    const { ok } = await fetch(body.response_url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...answer, response_type: 'ephemeral' }),
    });
    return ok ? undefined : tell(dependencies, body, answer as Message);
  }
  const response = answer as ViewResponseAction | undefined;
  const problems = response?.response_action === 'errors' && Object.values(response.errors);
  const view =
    response && 'view' in response
      ? response.view
      : noticeView(
          'Skillrail',
          problems ? problems.join('\n') : 'Done. You can close this window.',
        );
  await client.views.update({ view_id: objectOf(body.view).id as string, view }).catch(async () => {
    // The window was closed. A refusal's first block has its cause.
    if (response)
      await tell(
        dependencies,
        body,
        message('About the form that you sent', view.blocks.slice(0, 1) as Message['blocks']),
      );
  });
}

/** Tells the sender by DM, since a `response_url` expires. Throws if a retry may help. */
async function tell({ client, log }: Dependencies, body: Body, words: Message): Promise<void> {
  try {
    const { channel } = await client.conversations.open({ users: senderOf(body) });
    await client.chat.postMessage({ ...words, channel: channel?.id ?? '' });
  } catch (error) {
    const refusal = refusalOf(error, 'a DM');
    if (!refusal) throw error;
    log.warn({ cause: refusal.message }, 'The sender of a saved request cannot be sent a DM');
  }
}
