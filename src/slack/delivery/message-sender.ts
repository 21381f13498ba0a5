import { isUtf8 } from 'node:buffer';
import type { Artifact } from '../../core/artifact.js';
import { isDirect, type Conversations } from '../../core/conversations.js';
import { explain, SkillrailError, type RunError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Clock, Log } from '../../core/ports.js';
import type { RunId } from '../../core/run.js';
import type { Secrets } from '../../core/secrets/index.js';
import type { Runs } from '../../service/service.js';
import type { Notices } from '../../store/delivery/notices.js';
import type { Delivery, Outbox } from '../../store/delivery/outbox.js';
import { fileWithoutCards } from '../card-numbers.js';
import { slackErrorCode } from '../client.js';
import type { File } from '../views/preview.js';
import type { Message } from '../views/text.js';
import type { AddressResolver } from './addresses.js';
import { fingerprint, isDue, type Outgoing } from './outgoing.js';
import { isBadLayout, refusalOf } from './refusal.js';
import type { SlackApi } from './slack-api.js';

interface Dependencies {
  api: SlackApi;
  addresses: AddressResolver;
  conversations: Conversations;
  outbox: Outbox;
  notices: Notices;
  runs: Runs;
  secrets: Secrets;
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}

// A request that got no answer may still be on its way into the channel's history.
const SETTLE_MS = 2000;
// Steps that finish within this of each other cost one update.
const COALESCE_MS = 400;
// Updates share one rate limit, so a result waits only this long for the status above it.
const CATCH_UP_MS = 3000;
const POLL_MS = 25;
const NOTICES_AN_HOUR = 3;

/** The message became obsolete while it waited for the rate limit. */
class Obsolete extends Error {}

/** Delivers one message exactly once. Each `deliver` advances it by one state. */
export class MessageSender {
  readonly #dependencies: Dependencies;
  readonly #runId: RunId;
  readonly #latest: () => Outgoing;

  constructor(dependencies: Dependencies, runId: RunId, latest: () => Outgoing) {
    this.#dependencies = dependencies;
    this.#runId = runId;
    this.#latest = latest;
  }

  /** Throws when trying again later may help. */
  async deliver(): Promise<void> {
    const { key } = this.#latest();
    const known = await this.#dependencies.outbox.delivery(this.#runId, key);
    const delivery = known ?? { key, status: 'queued' };
    if (!isDue(this.#latest(), delivery)) return;
    if (delivery.status === 'sending') await this.#reconcile(delivery);
    else if (delivery.status === 'sent') await this.#update(delivery);
    else await this.#send(delivery);
  }

  async #send(queued: Delivery): Promise<void> {
    const { api, addresses, outbox, clock } = this.#dependencies;
    await this.#waitWhile(() => !!this.#latest().waitsForStatus, CATCH_UP_MS);
    const { address, body, fallsBackToDm, isPlain } = this.#latest();
    const place = fallsBackToDm ? 'that conversation' : address.to;
    let attempt = queued;
    try {
      const writer = queued.post?.writer;
      if (writer) await this.#dependencies.conversations.assertMayWrite(writer, address.to);
      const destination = { ...(await addresses.find(address, place)), thread: address.thread };
      const mark = async (details: Partial<Delivery>): Promise<void> => {
        attempt = {
          ...queued,
          ...destination,
          ...details,
          status: 'sending',
          attemptedAt: clock.now(),
        };
        if ((await outbox.save(this.#runId, attempt)).status !== 'sending') throw new Obsolete();
      };
      const requeue = (): Promise<void> => this.#save(queued);
      if ('file' in body) {
        const [{ name }, bytes] = [body.file, await this.#bytesOf(body.file)];
        const id = await api.upload(
          name,
          isDirect(address.to) ? bytes : fileWithoutCards(name, bytes),
        );
        await api.share(destination, id, body.file, { prepare: () => mark({ id }), requeue });
        await this.#save({ ...attempt, status: 'sent' });
      } else {
        const prepare = async (): Promise<Message> => {
          if (this.#latest().obsolete) throw new Obsolete();
          const content = this.#latestMessage();
          await mark({ fingerprint: fingerprint(content), overflows: body.overflows });
          return content;
        };
        const id = await api.post(destination, this.#marker(), { prepare, requeue }, () =>
          this.#canWait(),
        );
        await this.#save({ ...attempt, status: 'sent', id });
      }
    } catch (error) {
      if (error instanceof Obsolete) return;
      if (isBadLayout(error) && !isPlain) return this.#dropLayout(queued, error);
      const refusal = refusalOf(error, place);
      if (!refusal) throw error;
      if (fallsBackToDm) await this.#save({ ...queued, detour: refusal });
      else await this.#giveUp(queued, refusal, error);
    }
  }

  /** Looks in Slack for an unanswered attempt, and marks it as sent or queues it again. */
  async #reconcile(attempt: Delivery): Promise<void> {
    const { api, clock, signal } = this.#dependencies;
    const { key, post, detour, plain, channel = '', thread, attemptedAt = 0 } = attempt;
    await clock.sleep(SETTLE_MS, signal);
    let ts: string | undefined;
    try {
      ts = await api.find({ channel, thread }, attempt.id ?? this.#marker(), attemptedAt);
    } catch (error) {
      const refusal = refusalOf(error, channel);
      if (!refusal) throw error;
      // Without history access, a view is sent again. A skill's post is a write, and must not be.
      if (post) {
        const message = `Slack did not confirm this post, and it may have arrived. ${refusal.message}`;
        const fix = `Look in the channel before it is sent again. ${refusal.fix ?? ''}`.trim();
        return this.#giveUp(attempt, { code: 'timeout', message, fix }, error);
      }
    }
    if (ts) await this.#save({ ...attempt, status: 'sent', id: attempt.id ?? ts });
    else await this.#save({ key, post, detour, plain, status: 'queued' });
  }

  async #update(sent: Delivery): Promise<void> {
    const { api, addresses } = this.#dependencies;
    const { channel = '', id: ts = '' } = sent;
    const { isPlain } = this.#latest();
    const canWait = (): boolean => this.#canWait();
    await this.#waitWhile(canWait, COALESCE_MS);
    if (!isDue(this.#latest(), sent)) return;
    try {
      // The channel may have been shared since the message was posted.
      await addresses.find({ to: channel });
      const prepare = async (): Promise<Message> => {
        // The save fails if this process lost the lease, which stops an outdated update.
        await this.#save({ ...sent, fingerprint: undefined });
        return this.#latestMessage();
      };
      const shown = await api.update({ channel, ts }, prepare, canWait);
      await this.#save({ ...sent, fingerprint: fingerprint(shown) });
    } catch (error) {
      if (isBadLayout(error) && !isPlain) return this.#dropLayout(sent, error);
      // After a refusal, as for a deleted message, this version is skipped. After any other error,
      // what Slack shows is unknown.
      const refusal = refusalOf(error, channel);
      await this.#save({ ...sent, fingerprint: refusal && fingerprint(this.#latestMessage()) });
      if (!refusal) throw error;
      this.#warn(refusal);
    }
  }

  /** Marks the message to be planned again as plain text. */
  #dropLayout(delivery: Delivery, error: unknown): Promise<void> {
    const fields = { code: slackErrorCode(error) };
    this.#dependencies.log.error(fields, 'Slack refused a layout, so only its text is sent');
    return this.#save({ ...delivery, plain: true, fingerprint: undefined });
  }

  async #waitWhile(condition: () => boolean, longestMs: number): Promise<void> {
    const { clock, signal } = this.#dependencies;
    const until = clock.monotonic() + longestMs;
    while (condition() && clock.monotonic() < until) await clock.sleep(POLL_MS, signal);
  }

  async #giveUp(delivery: Delivery, refusal: RunError, cause: unknown): Promise<void> {
    // A view has no run to fail, so it is retried until the app's scopes are fixed.
    if (!delivery.post && refusal.code === 'not_configured') throw cause;
    this.#warn(refusal);
    if (delivery.key === 'status' && !isDirect(this.#latest().address.to))
      await this.#tellAdmins(refusal);
    await this.#save({ ...delivery, status: 'failed', error: refusal });
  }

  /** A triggered run has no requester's DM to fall back to, so the admins are told. */
  #tellAdmins(refusal: RunError): Promise<void> {
    const id = this.#runId;
    const text = `🔕 Run ${id} could not report in its channel. ${explain(refusal)} "skillrail runs show ${id}" has its result.`;
    return this.#dependencies.notices.add('unreported', { key: id, text }, NOTICES_AN_HOUR);
  }

  #warn(refusal: RunError): void {
    const fields = { run: this.#runId, key: this.#latest().key, cause: refusal.message };
    this.#dependencies.log.warn(fields, 'A Slack message cannot be delivered');
  }

  async #bytesOf({ name, content }: File): Promise<Uint8Array> {
    const bytes =
      typeof content === 'function' ? Buffer.from(content()) : await this.#download(content);
    if (bytes.length > 0) return bytes;
    throw new SkillrailError('failed', `${name} is empty, and Slack takes no empty file.`, {
      fix: 'Skip the upload when there is nothing to send.',
    });
  }

  /** Redacts untyped files, which came from disk as is. Others were built from redacted values. */
  async #download(file: Artifact): Promise<Uint8Array> {
    const { runs, secrets } = this.#dependencies;
    const bytes = await runs.download(file);
    if (file.media_type !== 'application/octet-stream' || !isUtf8(bytes)) return bytes;
    return Buffer.from(secrets.redactText(Buffer.from(bytes).toString()));
  }

  #canWait(): boolean {
    return this.#latest().provisional === true;
  }

  #latestMessage(): Message {
    const { key, body } = this.#latest();
    if ('file' in body) throw new Error(`${key} is a file, not a message.`);
    return body.message;
  }

  /** Hashed, because anyone in the workspace can read a message's metadata. */
  #marker(): string {
    return sha256(`${this.#runId}/${this.#latest().key}`).slice(0, 24);
  }

  async #save(delivery: Delivery): Promise<void> {
    await this.#dependencies.outbox.save(this.#runId, delivery);
  }
}
