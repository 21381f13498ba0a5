import { isDirect } from '../../core/conversations.js';
import { explain } from '../../core/errors.js';
import type { Post } from '../../core/ports.js';
import { droppedNote } from '../../core/retention.js';
import { hasEnded } from '../../core/run.js';
import type { RunView } from '../../service/run-view.js';
import type { Delivery } from '../../store/delivery/outbox.js';
import { withoutCards } from '../card-numbers.js';
import { resolvedMessage } from '../views/alert.js';
import { checklistMessage } from '../views/checklist.js';
import { outcomeParts } from '../views/outcome.js';
import { postedFile, postMessage } from '../views/post.js';
import { hasRequester, hasPrivateErrors, isPrivate } from '../views/privacy.js';
import { commandOf, statusMessage, statusOf } from '../views/status.js';
import { message, notice, smallPrint } from '../views/text.js';
import { withPlainFallback, attachment } from './attachment.js';
import { cardStatusIn, requestMessages } from './cards.js';
import { failureReports } from './on-failure.js';
import {
  isDue,
  isSettled,
  type Address,
  type Body,
  type Deliveries,
  type Outgoing,
} from './outgoing.js';

const PROGRESS = ['status', 'checklist'];
const PRIVATE_POINTER = 'The details are private, so they went to the requester by direct message.';
const LOST_POINTER = 'The details are private, and not all of them could be sent to the requester.';
const UNSENT_POINTER =
  'The details are private, and no person started this run, so they were not posted.';

/** The messages that Slack should have for a run. Card numbers are masked except in DMs. */
export function planMessages(run: RunView, known: Delivery[]): Outgoing[] {
  const masked = plan(withoutCards(run), withoutCards(known));
  const shared = masked.filter(({ address }) => !isDirect(address.to));
  if (shared.length === masked.length) return masked;
  return [...plan(run, known).filter(({ address }) => isDirect(address.to)), ...shared];
}

function plan(run: RunView, known: Delivery[]): Outgoing[] {
  const deliveries = new Map(known.map((delivery) => [delivery.key, delivery]));
  if (run.droppedAt) return lateResolve(run, run.droppedAt, deliveries);
  const planned = [
    ...requestMessages(run, deliveries),
    ...runMessages(run, deliveries),
    ...failureReports(run),
    ...[...deliveries.values()].flatMap((delivery) => skillPosts(run, delivery, deliveries)),
  ]
    .flatMap((outgoing) => withPlainFallback(outgoing, deliveries))
    .map((outgoing) => withDmFallback(outgoing, run, deliveries.get(outgoing.key)));
  const waitsForStatus = planned.some(
    (outgoing) => PROGRESS.includes(outgoing.key) && isDue(outgoing, deliveries.get(outgoing.key)),
  );
  return planned.map((outgoing) =>
    outgoing.key === 'result/0' ? { ...outgoing, waitsForStatus } : outgoing,
  );
}

/** After retention a run cannot be rendered, so only its alert's resolve is still posted. */
function lateResolve(run: RunView, droppedAt: number, deliveries: Deliveries): Outgoing[] {
  const resolved = resolvedMessage(run);
  if (!resolved || deliveries.get('status')?.status !== 'sent') return [];
  if (isSettled(deliveries.get('resolved'))) return [];
  const note = smallPrint(`The run above is no longer updated. ${droppedNote(droppedAt)}`);
  const body = { message: { ...resolved, blocks: [...resolved.blocks, note] } };
  return [{ key: 'resolved', address: threadOf(run, deliveries).address, body }];
}

/** The status, then its thread. Each message waits until the one before it has settled. */
function runMessages(run: RunView, deliveries: Deliveries): Outgoing[] {
  if (!run.conversation) return [];
  const { channel, thread } = run.conversation;
  const isLive = !hasEnded(run.status);
  const inThread = threadOf(run, deliveries);
  const [status, checklist] = [statusMessage(run), checklistMessage(run, cardStatusIn(deliveries))];
  const resolved = resolvedMessage(run);
  const sequence: Outgoing[] = [
    {
      key: 'status',
      address: { to: channel, ...(thread && { thread }) },
      body: {
        message: isCompact(run)
          ? { ...status, blocks: [...status.blocks, ...checklist.blocks] }
          : status,
      },
      fallsBackToDm: true,
      // In an alert storm the count keeps changing, and must not crowd out other messages.
      provisional: isLive || (run.alert?.count ?? 0) > 1,
    },
    ...(isCompact(run)
      ? []
      : [{ key: 'checklist', ...inThread, body: { message: checklist }, provisional: isLive }]),
    ...(isLive ? [] : outcome(run, deliveries)),
    ...(resolved ? [{ key: 'resolved', ...inThread, body: { message: resolved } }] : []),
  ];
  const next = sequence.findIndex(({ key }) => !isSettled(deliveries.get(key)));
  return next === -1 ? sequence : sequence.slice(0, next + 1);
}

/** In a shared thread, a run's status and checklist are one message. */
function isCompact({ conversation, trigger, parent }: RunView): boolean {
  return !!conversation?.thread && !!(trigger ?? parent);
}

function outcome(run: RunView, deliveries: Deliveries): Outgoing[] {
  const inThread = threadOf(run, deliveries);
  const isForRequester = run.status === 'completed' ? isPrivate(run) : hasPrivateErrors(run);
  const forResults = targetFor(run, deliveries, isForRequester);
  const isApart = forResults.address.to !== inThread.address.to;
  const { icon, words } = statusOf(run);
  const title = isApart ? [smallPrint(`${icon} ${commandOf(run)} · ${words}`)] : [];
  const sequence = outcomeParts(run).flatMap((part, index): Outgoing[] => [
    {
      key: `result/${index}`,
      ...forResults,
      body: { message: message(part.summary, [...title, ...part.blocks]) },
    },
    ...part.files.map((file, position) => ({
      key: `result/${index}/file/${position}`,
      ...forResults,
      body: { file },
    })),
  ]);
  const lost = sequence.map(({ key }) => deliveries.get(key)?.error).find(Boolean);
  if (lost && !forResults.address.isService) {
    const body = { message: notice(`Part of the result could not be sent. ${explain(lost)}`) };
    sequence.push({ key: 'result/lost', ...forResults, body });
  }
  const sentPointer = lost ? LOST_POINTER : PRIVATE_POINTER;
  const privatePointer = hasRequester(run) ? sentPointer : UNSENT_POINTER;
  const pointer = isApart ? privatePointer : dmFallbackNote(deliveries);
  if (!pointer) return sequence;
  const body = { message: notice(pointer) };
  return [...sequence, { key: 'pointer', address: inThread.address, body }];
}

/** The thread's note that one of its messages went to the requester's DM instead. */
function dmFallbackNote(deliveries: Deliveries): string | undefined {
  const why = [...deliveries.values()].find(
    ({ key, status, detour }) => key !== 'status' && status === 'sent' && detour,
  )?.detour;
  return why && `Part of this went to the requester by direct message. ${explain(why)}`;
}

type Target = Pick<Outgoing, 'address' | 'fallsBackToDm'>;

function requesterOf(run: RunView): Address {
  return { to: run.requester.id, isService: !hasRequester(run) };
}

function threadOf(run: RunView, deliveries: Deliveries): Target {
  const root = deliveries.get('status');
  if (root?.status !== 'sent' || !root.channel) return { address: requesterOf(run) };
  return { address: { to: root.channel, thread: root.thread ?? root.id }, fallsBackToDm: true };
}

function targetFor(run: RunView, deliveries: Deliveries, isForRequester: boolean): Target {
  const thread = threadOf(run, deliveries);
  // The only DM that the bot can be asked from and also post in is the requester's own.
  const isInDm = thread.address.to.startsWith('D');
  return isForRequester && !isInDm ? { address: requesterOf(run) } : thread;
}

function skillPosts(run: RunView, delivery: Delivery, deliveries: Deliveries): Outgoing[] {
  const { key, post, channel } = delivery;
  if (!post) return [];
  if (isSettled(delivery)) {
    if (!channel || delivery.status === 'failed') return [];
    const address = { to: channel, thread: delivery.thread ?? delivery.id };
    const file = delivery.overflows && postMessage(post, run, key).overflow;
    const under = { address, fallsBackToDm: true };
    return [
      // A post is never resent. A plain-text post is planned only to produce its overflow file.
      ...(delivery.plain ? [{ key, ...under, body: postBody(post, run, key) }] : []),
      ...(file ? [attachment({ key: `${key}/whole`, ...under }, file, deliveries)] : []),
    ];
  }
  const body = postBody(post, run, key);
  const parent = post.thread
    ? [...deliveries.values()].find(({ id }) => id === post.thread)
    : undefined;
  const to = post.channel ?? parent?.channel;
  // Threads do not nest, so a reply to a reply joins the same thread.
  if (to) return [{ key, address: { to, thread: parent?.thread ?? post.thread }, body }];
  const opening = deliveries.get(isCompact(run) ? 'status' : 'checklist');
  if (run.conversation && !isSettled(opening)) return [];
  return [{ key, ...targetFor(run, deliveries, isPrivate(run)), body }];
}

function postBody(post: Post, run: RunView, key: string): Body {
  if (post.file) return { file: postedFile(post, post.file, run) };
  const rendered = postMessage(post, run, key);
  return { message: rendered.message, overflows: rendered.overflow !== undefined };
}

/** Redirects a refused message to the requester's DM, with the reason. */
function withDmFallback(
  outgoing: Outgoing,
  run: RunView,
  delivery: Delivery | undefined,
): Outgoing {
  if (!hasRequester(run)) return { ...outgoing, fallsBackToDm: false };
  if (!delivery?.detour) return outgoing;
  const note = `Sent here because it could not go to the conversation that it was meant for. ${explain(delivery.detour)}`;
  const { body } = outgoing;
  return {
    ...outgoing,
    address: { to: run.requester.id },
    fallsBackToDm: false,
    body:
      'file' in body
        ? { file: { ...body.file, comment: `${note}\n${body.file.comment ?? ''}`.trim() } }
        : {
            ...body,
            message: { ...body.message, blocks: [...body.message.blocks, smallPrint(note)] },
          },
  };
}
