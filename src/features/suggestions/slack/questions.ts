import type { App, MessageShortcut } from '@slack/bolt';
import { eventKey } from '../../../slack/held/body.js';
import { unwrap } from '../../../slack/listeners/arguments.js';
import {
  ACK_WITHIN_MS,
  actorOf,
  wordsFor,
  type ListenerContext,
} from '../../../slack/listeners/interaction.js';
import { mentionOf } from '../../../slack/listeners/mentions.js';
import { SHORTCUT } from '../../../slack/manifest.js';
import { toCard } from '../../../slack/read/card.js';
import { settlesWithin } from '../../../slack/settles-within.js';
import { notice, type Message } from '../../../slack/views/text.js';
import type { Suggester } from '../suggest.js';
import { suggestionsMessage, type Asker } from './message.js';

type Context = ListenerContext & { suggester: Suggester };

interface MessageEvent {
  type: string;
  channel: string;
  ts: string;
  thread_ts?: string;
  user?: string;
  bot_id?: string;
  text?: string;
}

interface SlackQuestion {
  words: string;
  asker: Asker;
  /** A mention and its `message` event share this id, so only one is answered. */
  id: string;
  /** The key under which the request is held if its role lookup is slow. */
  key: string;
  say: (reply: Message) => Promise<unknown>;
}

/** Plain words, by mention, DM or message shortcut, get suggestions that only the asker sees. */
export function listenForQuestions(
  app: App,
  listening: ListenerContext,
  suggester: Suggester,
): void {
  const context = { ...listening, suggester };
  app.event('app_mention', ({ event, context: { botUserId } }) =>
    answerMessage(context, event, botUserId),
  );
  // Only messages that pass `isQuestionByDm` reach Bolt.
  app.event('message', ({ event, context: { botUserId } }) =>
    answerMessage(context, event, botUserId),
  );

  app.shortcut<MessageShortcut>(SHORTCUT.callback_id, async ({ shortcut, ack, respond }) => {
    await ack();
    const { message } = shortcut;
    const { thread_ts, ts } = message as Pick<MessageEvent, 'ts' | 'thread_ts'>;
    // A message that starts a thread is read in the channel, so its answer goes there.
    const place = thread_ts && thread_ts !== ts && { thread_ts };
    await answer(context, {
      words: toCard(message).lines.join('\n'),
      asker: { user: shortcut.user.id, thread: thread_ts ?? ts },
      id: shortcut.trigger_id,
      key: shortcut.trigger_id,
      say: (reply) => respond({ ...reply, ...place, response_type: 'ephemeral' }),
    });
  });
}

async function answerMessage(
  context: Context,
  { type, channel, ts, thread_ts, user, bot_id, text = '' }: MessageEvent,
  botUserId: string | undefined,
): Promise<void> {
  if (!user || bot_id) return;
  const { chat } = context.client;
  await answer(context, {
    words: unwrap(text.replace(mentionOf(botUserId), '')).trim(),
    asker: { user, thread: thread_ts },
    id: `${channel}:${ts}`,
    key: eventKey(type, `${channel}/${ts}`),
    say(reply) {
      const post = { ...reply, channel, ...(thread_ts && { thread_ts }) };
      return channel.startsWith('D')
        ? chat.postMessage(post)
        : chat.postEphemeral({ ...post, user });
    },
  });
}

async function answer(
  context: Context,
  { words, asker, id, key, say }: SlackQuestion,
): Promise<void> {
  const { service, pending, clock } = context;
  pending.saveIfSlow(key);
  const reply = answerTo(context, words, asker, id);
  // Only a slow role lookup gets a notice, not a slow model, so the lookup is timed by itself.
  if (!(await settlesWithin(clock, ACK_WITHIN_MS, service.home.isAdmin(actorOf(asker.user))))) {
    const waiting = await pending.standing(key);
    await Promise.allSettled([say(notice(waiting.words))]);
  }
  const message = await reply;
  if (message) await say(message);
}

function answerTo(
  { suggester, closing, log }: Context,
  words: string,
  asker: Asker,
  id: string,
): Promise<Message | undefined> {
  return suggester
    .suggest({ words, actor: actorOf(asker.user), dedupeKey: `slack:question:${id}`, closing })
    .then(
      (suggestions) => suggestions && suggestionsMessage(suggestions, asker),
      (error: unknown) => notice(wordsFor(error, log)),
    );
}
