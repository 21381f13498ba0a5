import type { App } from '@slack/bolt';
import type { WebClient } from '@slack/web-api';
import { explain, messageOf, SkillrailError, StateUnavailable } from '../../core/errors.js';
import type { Actor } from '../../core/people.js';
import type { Clock, Log } from '../../core/ports.js';
import type { Service } from '../../service/service.js';
import { withoutCards } from '../card-numbers.js';
import type { ChannelWatcher, WatchContext } from '../channel-watcher.js';
import type { InFlightRequests } from '../held/in-flight.js';
import type { HomeSection } from '../views/home/parts.js';
import type { Message } from '../views/text.js';

export interface ListenerContext {
  /** The service, wrapped so that its calls wait for Slack's role lookups. */
  service: Service;
  features: SlackFeature[];
  pending: InFlightRequests;
  client: WebClient;
  /** Aborts when the bot is stopping, and will work on no more runs. */
  closing: AbortSignal;
  clock: Clock;
  log: Log;
}

/** What a feature adds to the Slack app. */
export interface SlackFeature {
  /** `/skillrail <name>`, by name. */
  subcommands?: Record<string, Subcommand>;
  /** By action id. */
  buttons?: Record<string, ButtonHandler>;
  home?: HomeSection;
  /** Registers any other Bolt listeners: forms, shortcuts and mentions. */
  listen?(app: App, context: ListenerContext): void;
  watchChannels?(context: WatchContext): ChannelWatcher;
}

interface Subcommand {
  /** Lines for `/skillrail help`. `usage` follows `/skillrail`. */
  help: [usage: string, meaning: string][];
  /** Returns a reply that only the sender sees. */
  run(interaction: Interaction, text: string): Promise<Message>;
}

/** One command or click. */
export interface Interaction {
  actor: Actor;
  /** Where a run started from here reports: a channel id, or a user id for their DM. */
  channel: string;
  /** Opens one modal, within three seconds. Stable across Slack's retries. */
  triggerId: string;
  /** The open modal, if any, which the next modal replaces. */
  modalId?: string;
}

export interface Click extends Interaction {
  /** The thread that the button's message is in, or would start. */
  thread: string | undefined;
  /** The button is on a message that only this person sees. */
  isOnEphemeral: boolean;
  isAtHome: boolean;
  /** Acknowledges early, for a handler with nothing to commit. The default is on return. */
  acknowledge: () => Promise<void>;
}

/** Acts as the person who clicked, since anyone who sees a button can. Returns their reply. */
export type ButtonHandler = (
  context: ListenerContext,
  click: Click,
  value: string,
) => Promise<string | undefined>;

/** Slack allows three seconds, network included. */
export const ACK_WITHIN_MS = 2200;

export function actorOf(userId: string): Actor {
  return { id: userId, via: 'slack' };
}

/** An error's text for a user. Unexpected errors may hold private data, so they are only logged. */
export function wordsFor(error: unknown, log: Log): string {
  if (error instanceof SkillrailError) return withoutCards(explain(error));
  log.error({ error: messageOf(error) }, 'A request from Slack failed');
  if (error instanceof StateUnavailable)
    return "Skillrail cannot use its database just now. Try again later; the cause is in the bot's log.";
  return "Something went wrong in Skillrail. Try again; the cause is in the bot's log.";
}
