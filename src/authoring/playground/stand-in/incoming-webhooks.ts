import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { Args } from './args.js';
import { acceptContent } from './content.js';
import type { Messages } from './messages.js';
import type { Attachment, Conversation } from './protocol.js';
import { Refusal, refuse } from './refusal.js';
import type { Workspace } from './workspace.js';

const NAMED_COLOURS = new Map([
  ['good', '2eb886'],
  ['warning', 'daa038'],
  ['danger', 'a30200'],
]);

/** Addresses at which other integrations, such as an alerting service, post to one channel each. */
export class IncomingWebhooks {
  readonly #workspace: Workspace;
  readonly #messages: Messages;
  readonly #issued = new Map<string, { conversation: Conversation; botId: string }>();

  constructor(workspace: Workspace, messages: Messages) {
    this.#workspace = workspace;
    this.#messages = messages;
  }

  issue(conversation: Conversation, botId: string): string {
    const ticket = randomUUID();
    this.#issued.set(ticket, { conversation, botId });
    return `${this.#workspace.url}/services/${ticket}`;
  }

  /** Replies in plain text, unlike the Web API. */
  async receive(ticket: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    response.setHeader('content-type', 'text/plain');
    try {
      this.#post(ticket, Args.parse(body, 'application/json'));
      response.end('ok');
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      response.writeHead(refusal.error === 'no_service' ? 404 : 400).end(refusal.error);
    }
  }

  #post(ticket: string, args: Args): void {
    const { conversation, botId } = this.#issued.get(ticket) ?? refuse('no_service');
    const { attachments, ...content } = acceptContent(args);
    this.#messages.post(conversation, {
      subtype: 'bot_message',
      bot_id: botId,
      username: args.optional('username'),
      thread_ts: args.optional('thread_ts'),
      ...content,
      ...(attachments && { attachments: attachments.map(asStored) }),
    });
  }
}

/** Slack numbers attachments, drops their empty fields, and keeps colours as bare hex. */
function asStored({ color, ...fields }: Attachment, index: number): Attachment & { id: number } {
  return {
    id: index + 1,
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== '')),
    ...(color && { color: NAMED_COLOURS.get(color) ?? color.replace(/^#/, '') }),
  };
}
