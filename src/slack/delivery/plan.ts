import { explain } from '../../core/errors.js';
import type { Post } from '../../core/ports.js';
import { hasEnded } from '../../core/run.js';
import type { RunView } from '../../service/run-view.js';
import { checklistMessage } from '../views/checklist.js';
import { outcomeParts } from '../views/outcome.js';
import { postedFile, postMessage } from '../views/post.js';
import { isGuarded, isPrivate } from '../views/privacy.js';
import { commandOf, statusMessage, statusOf } from '../views/status.js';
import { message, notice, smallPrint } from '../views/text.js';
import { reachOf, requestMessages } from './cards.js';
import { isSettled, type Body, type Deliveries, type Delivery, type Outgoing } from './outgoing.js';

const PRIVATE_POINTER = 'The details are private, so they went to the requester by direct message.';

/** What Slack should have of a run by now: a reply waits for the message before it. */
export function planMessages(run: RunView, deliveries: Deliveries): Outgoing[] {
  return [
    ...requestMessages(run, deliveries),
    ...runMessages(run, deliveries),
    ...[...deliveries.values()].flatMap((delivery) => skillPosts(run, delivery, deliveries)),
  ].map((outgoing) => withDetour(outgoing, run, deliveries.get(outgoing.key)));
}

/** The status in the channel, then its thread, each once the one before it has settled. */
function runMessages(run: RunView, deliveries: Deliveries): Outgoing[] {
  if (!run.conversation) return [];
  const { channel, thread } = run.conversation;
  const provisional = !hasEnded(run.status);
  const inThread = threadOf(run, deliveries);
  const sequence: Outgoing[] = [
    {
      key: 'status',
      address: { to: channel, ...(thread && { thread }) },
      body: { message: statusMessage(run) },
      mayDetour: true,
      provisional,
    },
    {
      key: 'checklist',
      ...inThread,
      body: { message: checklistMessage(run, reachOf(deliveries)) },
      provisional,
    },
    ...(provisional ? [] : outcome(run, deliveries)),
  ];
  const next = sequence.findIndex(({ key }) => !isSettled(deliveries.get(key)));
  return next === -1 ? sequence : sequence.slice(0, next + 1);
}

function outcome(run: RunView, deliveries: Deliveries): Outgoing[] {
  const inThread = threadOf(run, deliveries);
  const isForRequester = run.status === 'completed' ? isPrivate(run) : isGuarded(run);
  const forResults = placeFor(run, deliveries, isForRequester);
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
  if (lost) {
    const body = { message: notice(`Part of the result could not be sent. ${explain(lost)}`) };
    sequence.push({ key: 'result/lost', ...forResults, body });
  }
  const pointer = isApart ? PRIVATE_POINTER : detourPointer(deliveries);
  if (!pointer) return sequence;
  const body = { message: notice(pointer) };
  return [...sequence, { key: 'pointer', address: inThread.address, body }];
}

/** What the thread says when it is in place but something that belongs in it is not. */
function detourPointer(deliveries: Deliveries): string | undefined {
  const why = [...deliveries.values()].find(
    ({ key, status, detour }) => key !== 'status' && status === 'sent' && detour,
  )?.detour;
  return why && `Part of this went to the requester by direct message. ${explain(why)}`;
}

type Place = Pick<Outgoing, 'address' | 'mayDetour'>;

function threadOf(run: RunView, deliveries: Deliveries): Place {
  const root = deliveries.get('status');
  if (root?.status !== 'sent' || !root.channel) return { address: { to: run.requester.id } };
  return { address: { to: root.channel, thread: root.thread ?? root.id }, mayDetour: true };
}

function placeFor(run: RunView, deliveries: Deliveries, isForRequester: boolean): Place {
  const thread = threadOf(run, deliveries);
  // The only DM that the bot can be asked from and also post in is the requester's own.
  const isInDm = thread.address.to.startsWith('D');
  return isForRequester && !isInDm ? { address: { to: run.requester.id } } : thread;
}

function skillPosts(run: RunView, delivery: Delivery, deliveries: Deliveries): Outgoing[] {
  const { key, post, channel } = delivery;
  if (!post) return [];
  if (isSettled(delivery)) {
    const file = delivery.overflows && postMessage(post, run).overflow;
    if (!file || !channel || delivery.status === 'failed') return [];
    const address = { to: channel, thread: delivery.thread ?? delivery.id };
    return [{ key: `${key}/whole`, address, body: { file }, mayDetour: true }];
  }
  const body = postBody(post, run);
  const parent = post.thread
    ? [...deliveries.values()].find(({ id }) => id === post.thread)
    : undefined;
  const to = post.channel ?? parent?.channel;
  // Threads do not nest, so a reply to a reply joins the same thread.
  if (to) return [{ key, address: { to, thread: parent?.thread ?? post.thread }, body }];
  if (run.conversation && !isSettled(deliveries.get('checklist'))) return [];
  return [{ key, ...placeFor(run, deliveries, isPrivate(run)), body }];
}

function postBody(post: Post, run: RunView): Body {
  if (post.file) return { file: postedFile(post, post.file, run) };
  const rendered = postMessage(post, run);
  return { message: rendered.message, overflows: rendered.overflow !== undefined };
}

/** Readdresses what was refused to the requester's DM, where it says why it is there. */
function withDetour(outgoing: Outgoing, run: RunView, delivery: Delivery | undefined): Outgoing {
  if (!delivery?.detour) return outgoing;
  const note = `Sent here because it could not go to the conversation that it was meant for. ${explain(delivery.detour)}`;
  const { body } = outgoing;
  return {
    ...outgoing,
    address: { to: run.requester.id },
    mayDetour: false,
    body:
      'file' in body
        ? { file: { ...body.file, comment: `${note}\n${body.file.comment ?? ''}`.trim() } }
        : {
            ...body,
            message: { ...body.message, blocks: [...body.message.blocks, smallPrint(note)] },
          },
  };
}
