import { setTimeout as delay } from 'node:timers/promises';
import {
  textOf,
  type SlackStandIn,
  type UserDriver,
} from '../../src/authoring/playground/stand-in/index.js';
import { onCleanup } from '../support/project.js';

const GLANCE_MS = 100;
const GLANCES_A_LIST = 5;

/** A member who places orders and settles writes in doubt, and an admin who approves, all in Slack. */
export function startPeople(slack: SlackStandIn, service, channels: string[]) {
  const member = slack.as('UMEMBER');
  const admin = slack.as('UADMIN');
  const placed: string[] = [];
  const acknowledged: string[] = [];
  // Nobody answers twice, so an acknowledged answer that is lost leaves its run waiting for good.
  const answers = new Map<string, { choice: string; by: UserDriver }>();
  const retriesAsked = new Map<UserDriver, number>();
  const clicking = new Set<string>();

  /** Whether the bot took it. If not, the member is told so, by Slack or by the bot. */
  async function order() {
    const id = `order-${placed.length + 1}`;
    const channel = slack.channel(channels[placed.length % channels.length]).id;
    const complaints = () => member.ephemerals().filter((it) => it.channel === channel).length;
    const before = complaints();
    placed.push(id);
    await member.command(`/order ${id}`, channel);
    const isTaken = complaints() === before;
    if (isTaken) acknowledged.push(id);
    return isTaken;
  }

  /** For a write in doubt, the member asks the service, as the card says to. */
  function choiceFor(card, labels: string[]) {
    if (labels.includes('Approve')) return 'Approve';
    if (!labels.includes('Retry')) return undefined;
    // A post that was cut off three times. The outbox knows it by its key, so it must not double.
    if (textOf(card).includes('slack_send_message')) return 'Retry';
    // The card is drawn again once Slack has said that the run's channel is public.
    if (textOf(card).includes('may be private')) return undefined;
    const [ref] = /order-\d+(\/\w+)+/.exec(textOf(card)) ?? [];
    if (!ref) throw new Error(`This card names no write: ${textOf(card)}`);
    return service.accepted('write').some((it) => it.ref === ref) ? 'Mark done' : 'Retry';
  }

  async function answerAll(person, message) {
    for (const { card, block } of requestsIn(message)) {
      const labels = block.elements.map((button) => button.text.text);
      const choice = choiceFor(card, labels);
      if (!choice) continue;
      const { value: request, action_id: actionId } = block.elements[labels.indexOf(choice)];
      if (answers.has(request) || clicking.has(request)) continue;
      clicking.add(request);
      try {
        await person.click(message, { blockId: block.block_id, actionId });
        answers.set(request, { choice, by: person });
      } catch (error) {
        // Slack said that the click did not get through, so it is tried again.
        if (error.code !== 'unavailable') throw error;
      }
      clicking.delete(request);
    }
  }

  /** The bot acknowledges a click that it could not store, and says so beside the card. */
  function forgetIfToldToRetry(person) {
    const told = person.ephemerals().filter(({ text }) => /cannot use its database/.test(text));
    if (told.length === (retriesAsked.get(person) ?? 0)) return;
    retriesAsked.set(person, told.length);
    for (const [request, { by }] of answers) if (by === person) answers.delete(request);
  }

  /** Cards come late while bots keep dying, so people also ask what is waiting. */
  async function glance(person, alsoAsk: boolean) {
    if (!slack.connected) return;
    forgetIfToldToRetry(person);
    for (const card of person.dm()) await answerAll(person, card);
    if (!alsoAsk) return;
    const before = person.ephemerals().length;
    await person.command('/skillrail approvals', 'dm');
    for (const list of person.ephemerals().slice(before)) await answerAll(person, list);
  }

  let attending: { leaving: AbortController; glances: Promise<void>[] } | undefined;
  function attend() {
    if (attending) return;
    const leaving = new AbortController();
    const glances = [];
    const watch = async () => {
      for (let turn = 0; !leaving.signal.aborted; turn++) {
        // Not awaited: Slack takes three seconds to give up on a bot that has died.
        glances.push(...[member, admin].map((it) => glance(it, turn % GLANCES_A_LIST === 0)));
        await delay(GLANCE_MS);
      }
    };
    glances.push(watch());
    attending = { leaving, glances };
  }

  async function leave() {
    attending?.leaving.abort();
    await Promise.all(attending?.glances ?? []);
    attending = undefined;
  }
  onCleanup(leave);

  return { member, admin, channels, placed, acknowledged, answers, order, attend, leave };
}

/** Each row of buttons, with the words above it. */
function* requestsIn(message) {
  let above = [];
  for (const block of message.blocks ?? []) {
    if (block.type === 'actions') {
      yield { card: { ...message, blocks: above }, block };
      above = [];
    } else above.push(block);
  }
}
