import { explain, SkillrailError, expectedError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { RequestView } from '../../service/run-view.js';
import type { Outbox } from '../../store/delivery/outbox.js';
import { cardKey } from '../delivery/cards.js';
import { eventKey } from '../held/body.js';
import { fromPlainText } from '../read/mrkdwn.js';
import { notice } from '../views/text.js';
import { actorOf, type ListenerContext } from './interaction.js';
import { mentionOf } from './mentions.js';

export type Threads = Pick<Outbox, 'liveIn'>;
type Sent = Awaited<ReturnType<Threads['liveIn']>>[number];

// Long enough for delivery to pass from a killed process to this one.
const WAIT_FOR_CARD_MS = 15_000;
const POLL_MS = 200;

interface Reply {
  channel: string;
  thread: string;
  user: string;
  text: string;
  /** Identifies the message across Slack's retries. */
  source: string;
}

/** Takes a reviewer's thread reply as feedback. False means no acknowledgement, so Slack retries. */
export async function takeFeedback(
  context: ListenerContext,
  threads: Threads,
  event: JsonObject,
  botUserId: string,
): Promise<boolean> {
  const reply = replyIn(event);
  if (!reply) return true;
  const messages = await messagesInThread(context, threads, reply);
  if (!messages) return false;
  const { channel, thread, user, text, source } = reply;
  const rounds = (): Promise<RequestView[]> => reviewRounds(context, user, messages);
  try {
    const before = await rounds();
    const draft = !isRecorded(before, reply) && openDraft(before);
    const reason = fromPlainText(text.replace(mentionOf(botUserId), '')).lines.join('\n');
    const answer = { choice: 'revise', reason, source } as const;
    if (!draft) return true;
    context.pending.saveIfSlow(eventKey('message', source));
    await context.service.runs.decide(draft.id, actorOf(user), answer);
  } catch (caught) {
    const words = notice(`Your reply was not taken as feedback. ${explain(expectedError(caught))}`);
    // Two deliveries of one message can race, and the loser has nothing to report.
    if (!isRecorded(await rounds(), reply))
      await context.client.chat.postEphemeral({ ...words, channel, user, thread_ts: thread });
  }
  return true;
}

/** Whether `takeFeedback` handles this message, whichever of its two events comes first. */
export async function isFeedback(
  context: ListenerContext,
  threads: Threads,
  event: JsonObject,
): Promise<boolean> {
  const reply = replyIn(event);
  if (!reply) return false;
  const messages = (await messagesInThread(context, threads, reply)) ?? [];
  const rounds = await reviewRounds(context, reply.user, messages);
  return (
    isRecorded(rounds, reply) ||
    rounds.some(({ status }) => status === 'open') ||
    rounds.at(-1)?.status === 'revised'
  );
}

/** Waits for the card's id, as a reply can arrive first after a kill. Undefined on timeout. */
async function messagesInThread(
  { clock }: ListenerContext,
  threads: Threads,
  { channel, thread }: Reply,
): Promise<Sent[] | undefined> {
  for (let waited = 0; waited < WAIT_FOR_CARD_MS; waited += POLL_MS) {
    // Read first, so that a card saved between the two reads is not missed by both.
    const mayBeUnknown = channel.startsWith('D') && (await threads.liveIn(channel)).length > 0;
    const found = await threads.liveIn(channel, thread);
    if (found.length > 0 || !mayBeUnknown) return found;
    await clock.sleep(POLL_MS);
  }
  return undefined;
}

/** Parses a person's new thread reply. Ignores edits and bots. */
function replyIn(event: JsonObject): Reply | undefined {
  const { channel, thread_ts: thread, ts, user, text, subtype, bot_id: bot } = event;
  const isSaid =
    subtype === undefined || subtype === 'thread_broadcast' || subtype === 'file_share';
  if (bot || !isSaid || thread === ts) return undefined;
  if (typeof channel !== 'string' || typeof thread !== 'string' || typeof ts !== 'string')
    return undefined;
  if (typeof user !== 'string' || typeof text !== 'string') return undefined;
  return { channel, thread, user, text, source: `${channel}/${ts}` };
}

/** Every round of the reviews that these messages are about. */
async function reviewRounds(
  { service }: ListenerContext,
  user: string,
  messages: Sent[],
): Promise<RequestView[]> {
  const rounds: RequestView[] = [];
  for (const id of new Set(messages.map(({ runId }) => runId))) {
    const keys = messages.filter(({ runId }) => runId === id).map(({ key }) => key);
    const { requests } = await service.runs.view(id);
    const asked = requests.filter((request) => request.review && request.asked.includes(user));
    // People keep replying under the first card, so it also covers later rounds.
    const carded = asked.find((request) => keys.includes(cardKey(request, user)));
    rounds.push(...asked.filter(({ key }) => keys.includes('status') || key === carded?.key));
  }
  return rounds;
}

function isRecorded(rounds: RequestView[], { source }: Reply): boolean {
  return rounds.some(({ votes }) => votes.some((vote) => vote.source === source));
}

/** The draft that the reply is about. Undefined if no review is under way. */
function openDraft(rounds: RequestView[]): RequestView | undefined {
  const [open, another] = rounds.filter(({ status }) => status === 'open');
  if (another) {
    throw new SkillrailError('invalid_input', 'Several drafts are waiting for you here.', {
      fix: 'Reply under the one that you mean, in your DM.',
    });
  }
  if (!open && rounds.at(-1)?.status === 'revised') {
    throw new SkillrailError('conflict', 'The draft is being revised.', {
      fix: 'Say it again when the new one has come, if it still applies.',
    });
  }
  return open;
}
