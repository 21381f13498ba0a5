import type { Alert } from '../../../core/alert.js';
import type { Json, JsonObject } from '../../../core/json.js';
import { isPreview, toCard } from '../../../slack/read/card.js';
import { objectOf, objectsOf, textOf } from '../../../slack/read/loose.js';
import { readPerson } from './person.js';
import { toAlert } from './to-alert.js';
import { readBotCard } from './vendors/index.js';

type ParsedSlackEvent =
  | {
      kind: 'alert';
      alert: Alert;
      channel: string;
      /** For an edit, the `ts` of the original message. */
      ts: string;
      sender: { botId?: string; userId?: string };
      edited: boolean;
    }
  | { kind: 'ignored'; reason: string; text: string };

/** The subtypes of real posts. All others are Slack's own notices. */
const postSubtypes = new Set(['', 'bot_message', 'file_share', 'me_message']);

/** Reads a `message` event or its envelope, and never throws. `saysResolved` applies to edits only. */
export function readSlackEvent(
  body: Json,
  saysResolved: (text: string) => boolean = () => false,
): ParsedSlackEvent {
  const outer = objectOf(body);
  const event = outer.type === 'message' ? outer : objectOf(outer.event);
  if (event.type !== 'message')
    return { kind: 'ignored', reason: 'It is not a Slack message event.', text: '' };

  const edited = event.subtype === 'message_changed';
  const message = edited ? objectOf(event.message) : event;
  const alert = alertIn(message);
  const ignored = (reason: string): ParsedSlackEvent => ({
    kind: 'ignored',
    reason,
    text: alert.text,
  });

  const reason = whyNotAnAlert(message);
  if (reason) return ignored(reason);
  if (!alert.text) return ignored('It has no text.');

  if (edited) {
    const before = alertIn(objectOf(event.previous_message));
    const isResolved = ({ state, text }: Alert): boolean =>
      state === 'resolved' || saysResolved(text);
    if (!isResolved(alert) || isResolved(before))
      return ignored('It is an edit, and an edit counts only when it resolves an alert.');
    alert.state = 'resolved';
    // The edit may change the fingerprint, and must still resolve the original alert.
    if (before.text) alert.fingerprint = before.fingerprint;
  }

  const [channel, ts] = [textOf(event.channel), textOf(message.ts)];
  if (!channel || !ts) return ignored('It lacks a "channel" or a "ts", so it has no thread.');
  return { kind: 'alert', alert, channel, ts, sender: senderOf(message), edited };
}

function whyNotAnAlert(message: JsonObject): string | undefined {
  const subtype = textOf(message.subtype);
  if (subtype === 'message_deleted') return 'It is the deletion of a message.';
  if (subtype === 'thread_broadcast') return 'It is a thread reply, also sent to the channel.';
  if (!postSubtypes.has(subtype)) return `It is a notice from Slack (${subtype}), not a post.`;
  if (message.thread_ts && message.thread_ts !== message.ts) return 'It is a reply in a thread.';
  if (isSharedCopy(message)) return 'It is a shared copy of another message.';
  return undefined;
}

/** People cannot write attachments, so one on their post is a link preview or a shared message. */
function isSharedCopy(message: JsonObject): boolean {
  return objectsOf(message.attachments).some(
    (attachment) =>
      attachment.is_share ||
      (!isBot(message) && (attachment.is_msg_unfurl || !isPreview(attachment))),
  );
}

function alertIn(message: JsonObject): Alert {
  const card = toCard(message);
  return toAlert(isBot(message) ? readBotCard(card) : readPerson(card), {
    lines: card.lines,
    links: card.pieces.flatMap(({ links }) => links),
  });
}

function isBot(message: JsonObject): boolean {
  return message.subtype === 'bot_message' || senderOf(message).botId !== undefined;
}

function senderOf(message: JsonObject): { botId?: string; userId?: string } {
  const botId = textOf(message.bot_id) || textOf(objectOf(message.bot_profile).id);
  const userId = textOf(message.user);
  return { ...(botId && { botId }), ...(userId && { userId }) };
}
