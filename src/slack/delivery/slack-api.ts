import { WebAPIRateLimitedError, type WebClient } from '@slack/web-api';
import type { Fetch } from '../../core/ports.js';
import type { File } from '../views/preview.js';
import { clip, escape, type Message } from '../views/text.js';
import type { Pacer } from './pacer.js';

interface Destination {
  channel: string;
  thread?: string | undefined;
}

interface Dependencies {
  client: WebClient;
  pacer: Pacer;
  fetch: Fetch;
  signal: AbortSignal;
}

/** Hooks around each attempt at a call that must not be repeated. */
interface Attempts<T> {
  /** Runs just before the call is sent. */
  prepare: () => Promise<T>;
  /** Runs after a 429, which means that nothing was done. */
  requeue: () => Promise<void>;
}

const EVENT_TYPE = 'skillrail_message';
const UPLOAD_TIMEOUT_MS = 120_000;
const CLOCK_SKEW_MS = 600_000;

/** The calls that write to Slack, and the search that tells whether one arrived. */
export class SlackApi {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Returns the message's `ts`. */
  async post(
    destination: Destination,
    marker: string,
    attempts: Attempts<Message>,
    canWait: () => boolean,
  ): Promise<string> {
    const { client, pacer } = this.#dependencies;
    const send = (content: Message): ReturnType<WebClient['chat']['postMessage']> =>
      client.chat.postMessage({
        channel: destination.channel,
        thread_ts: destination.thread,
        ...content,
        parse: 'none',
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
        metadata: { event_type: EVENT_TYPE, event_payload: { id: marker } },
      });
    const { ts } = await pacer.call('chat.postMessage', () => attempt(attempts, send), {
      channel: destination.channel,
      canWait,
    });
    if (!ts) throw new Error('Slack took a message without giving its ts.');
    return ts;
  }

  /** `prepare` runs after the rate-limit wait, so intermediate versions are skipped. */
  update(
    target: { channel: string; ts: string },
    prepare: () => Promise<Message>,
    canWait: () => boolean,
  ): Promise<Message> {
    const { client, pacer } = this.#dependencies;
    const send = async (): Promise<Message> => {
      const content = await prepare();
      await client.chat.update({ ...target, ...content, parse: 'none' });
      return content;
    };
    return pacer.call('chat.update', send, { canWait });
  }

  /** Returns the file's id. Safe to repeat, since nobody sees the file until it is shared. */
  async upload(name: string, bytes: Uint8Array): Promise<string> {
    const { client, pacer, fetch, signal } = this.#dependencies;
    const { upload_url, file_id } = await pacer.call('files.getUploadURLExternal', () =>
      client.files.getUploadURLExternal({ filename: name, length: bytes.length }),
    );
    if (!upload_url || !file_id) throw new Error('Slack gave no address to upload to.');
    const response = await fetch(upload_url, {
      method: 'POST',
      headers: { 'content-type': 'application/octet-stream' },
      body: bytes,
      signal: AbortSignal.any([signal, AbortSignal.timeout(UPLOAD_TIMEOUT_MS)]),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`Slack answered an upload with HTTP ${response.status}.`);
    return file_id;
  }

  async share(
    destination: Destination,
    id: string,
    file: File,
    attempts: Attempts<void>,
  ): Promise<void> {
    const { client, pacer } = this.#dependencies;
    const target = destination.thread
      ? { channel_id: destination.channel, thread_ts: destination.thread }
      : { channel_id: destination.channel };
    await pacer.call('files.completeUploadExternal', () =>
      attempt(attempts, () =>
        client.files.completeUploadExternal({
          ...target,
          files: [{ id, title: clip(file.title ?? file.name, 250) }],
          initial_comment: file.comment && escape(file.comment),
        }),
      ),
    );
  }

  /** The `ts` of the message that carries this marker, or the file with this id. */
  async find(
    destination: Destination,
    markerOrFileId: string,
    since: number,
  ): Promise<string | undefined> {
    const { client, pacer } = this.#dependencies;
    const { channel, thread } = destination;
    const oldest = String(Math.max(0, Math.floor((since - CLOCK_SKEW_MS) / 1000)));
    let cursor: string | undefined;
    do {
      const query = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
      const page = thread
        ? await pacer.call('conversations.replies', () =>
            client.conversations.replies({ ...query, ts: thread }),
          )
        : await pacer.call('conversations.history', () => client.conversations.history(query));
      for (const { ts, metadata, files } of page.messages ?? []) {
        const payload: { id?: unknown } | undefined = metadata?.event_payload;
        if (payload?.id === markerOrFileId) return ts;
        if (files?.some(({ id }) => id === markerOrFileId)) return ts;
      }
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return undefined;
  }
}

async function attempt<T, Answer>(
  { prepare, requeue }: Attempts<T>,
  send: (prepared: T) => Promise<Answer>,
): Promise<Answer> {
  const prepared = await prepare();
  try {
    return await send(prepared);
  } catch (error) {
    if (error instanceof WebAPIRateLimitedError) await requeue();
    throw error;
  }
}
