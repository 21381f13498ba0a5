import { isObject, type JsonObject } from '../../../core/json.js';
import type { ChannelWatcher, WatchContext } from '../../../slack/channel-watcher.js';
import { Channels } from '../../../slack/channels.js';
import { Pacer } from '../../../slack/delivery/pacer.js';
import { settlesWithin } from '../../../slack/settles-within.js';
import type { Cursors } from '../../../store/delivery/cursors.js';
import type { Alerts } from '../alerts.js';
import { readSlackEvent } from '../read/slack-event.js';
import { WatchedChannel, type EventChannel } from './watched-channel.js';

interface Dependencies extends WatchContext {
  alerts: Alerts;
  cursors: Cursors;
}

/** How long a new alert waits for older ones to be read from history. */
const KEEP_ORDER_MS = 5000;

/** Passes channel messages to the inbox, live or from history. The store puts them in order. */
export class AlertListener implements ChannelWatcher {
  readonly #dependencies: Dependencies;
  readonly #channels = new Map<string, WatchedChannel>();
  readonly #stopping = new AbortController();
  readonly #pacer: Pacer;
  readonly #finder: Channels;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#pacer = new Pacer(dependencies.clock, this.#stopping.signal);
    this.#finder = new Channels(dependencies.client, dependencies.clock, (method, send) =>
      this.#pacer.call(method, send),
    );
    this.#addChannels();
  }

  /** Starts each new channel's cursor now, though Slack may connect later. */
  async begin(): Promise<void> {
    for (const channel of this.#channels.values()) await channel.begin();
  }

  catchUp(): void {
    for (const channel of this.#channels.values()) channel.noteGap();
  }

  async onReload(): Promise<void> {
    for (const channel of this.#addChannels()) channel.noteGap();
    const wanted = this.#dependencies.alerts.channels();
    for (const [reference, channel] of this.#channels) {
      if (wanted.includes(reference)) continue;
      this.#channels.delete(reference);
      await channel.stop();
    }
  }

  /** An event that is not acknowledged comes again, by Slack's retry or from history. */
  async receive(event: JsonObject): Promise<boolean> {
    const { channel: id, channel_type: type } = event;
    if (typeof id !== 'string' || type === 'im' || type === 'mpim' || (await this.#isOwn(event)))
      return true;
    const parsed = readSlackEvent(event);
    const alert = parsed.kind === 'alert' ? parsed.alert : undefined;
    // An edited resolve replaces its alert, so history has nothing to add.
    const isResolve = parsed.kind === 'alert' && alert?.state === 'resolved' && !parsed.edited;
    const posted = isResolve ? await this.#lookUpChannel(id) : { id };
    const watched = [...this.#channels.values()].filter((channel) => channel.mayBe(posted));
    if (isResolve) {
      // The resolve's alert may have been missed, in a crash or before the bot was invited.
      for (const channel of watched) {
        channel.recognise(posted);
        if (!channel.hasGap) channel.noteGap();
      }
    } else if (alert?.severity !== 'critical') {
      const pending = watched.filter(({ hasGap }) => hasGap).map(({ reads }) => reads);
      await settlesWithin(this.#dependencies.clock, KEEP_ORDER_MS, Promise.all(pending));
    }
    try {
      await this.#store(event);
      for (const channel of watched) channel.noteStored(id, Number(event.ts));
      return true;
    } catch (error) {
      for (const channel of watched) if (!channel.hasGap) channel.noteGap();
      throw error;
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([...this.#channels.values()].map((channel) => channel.stop()));
  }

  /** Looks up the channel's name only while some watched channel's id is unknown. */
  async #lookUpChannel(id: string): Promise<EventChannel> {
    if ([...this.#channels.values()].every(({ isFound }) => isFound)) return { id };
    const name = await this.#dependencies.directory.channelName?.(id).catch(() => undefined);
    return { id, name: name || undefined };
  }

  #addChannels(): WatchedChannel[] {
    const shared = {
      ...this.#dependencies,
      catchUpMs: () => this.#dependencies.alerts.catchUpMs(),
      pacer: this.#pacer,
      channels: this.#finder,
      store: (message: JsonObject) => this.#store(message),
    };
    return this.#dependencies.alerts
      .channels()
      .filter((reference) => !this.#channels.has(reference))
      .map((reference) => {
        const channel = new WatchedChannel(reference, shared);
        this.#channels.set(reference, channel);
        return channel;
      });
  }

  async #store(event: JsonObject): Promise<void> {
    if (!(await this.#isOwn(event))) await this.#dependencies.alerts.receiveMessage(event);
  }

  async #isOwn(event: JsonObject): Promise<boolean> {
    const self = await this.#dependencies.identified;
    if (!self) throw new Error('Slack has not said who the bot is.');
    const { bot_id: botId, user_id: userId } = self;
    return [event, event.message, event.previous_message].some(
      (message) =>
        isObject(message) &&
        ((!!botId && message.bot_id === botId) || (!!userId && message.user === userId)),
    );
  }
}
