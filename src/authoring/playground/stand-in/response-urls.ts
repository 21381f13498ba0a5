import { randomUUID } from 'node:crypto';
import type { Args } from './args.js';
import { acceptContent } from './content.js';
import { FROM_BOT, type Messages } from './messages.js';
import type { Conversation, Message } from './protocol.js';
import { refuse } from './refusal.js';
import type { Workspace } from './workspace.js';

const MAX_USES = 5;
const LIFETIME_MS = 30 * 60_000;

/** Where a person acted. For a click, `source` is the message that held the button. */
export interface Origin {
  userId: string;
  conversation: Conversation;
  source?: Message;
}

/** Lets the app answer a command or a click, even where it could not otherwise post. */
export class ResponseUrls {
  readonly #workspace: Workspace;
  readonly #messages: Messages;
  readonly #issued = new Map<string, { origin: Origin; issuedAt: number; uses: number }>();

  constructor(workspace: Workspace, messages: Messages) {
    this.#workspace = workspace;
    this.#messages = messages;
  }

  issue(origin: Origin): string {
    const ticket = randomUUID();
    this.#issued.set(ticket, { origin, issuedAt: this.#workspace.clock.monotonic(), uses: 0 });
    return `${this.#workspace.url}/respond/${ticket}`;
  }

  use(ticket: string, args: Args): void {
    const url = this.#issued.get(ticket) ?? refuse('invalid_url');
    if (this.#workspace.clock.monotonic() - url.issuedAt > LIFETIME_MS) refuse('expired_url');
    if (++url.uses > MAX_USES) refuse('used_url');
    this.respond(url.origin, args);
  }

  respond({ userId, conversation, source }: Origin, args: Args): void {
    const original = source && this.#messages.find(source.channel, source.ts);
    if (args.flag('delete_original')) {
      if (original) this.#messages.delete(original);
    } else if (original && args.flag('replace_original')) {
      this.#messages.edit(original, acceptContent(args));
    } else {
      this.#messages.post(conversation, {
        ...FROM_BOT,
        ...acceptContent(args),
        thread_ts: args.optional('thread_ts'),
        ...(args.optional('response_type') !== 'in_channel' && { visibleTo: userId }),
      });
    }
  }
}
