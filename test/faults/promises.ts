import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { defaultLimits } from '../../src/core/limits.js';
import { MINUTE } from './form.js';
import { CENTS_A_CALL, CENTS_A_RUN, writesOf } from './orders.js';
import type { Rig } from './rig.js';

const IS_LIVE = /Queued|Running|Waiting|Needs attention|Clean-up owed/;
/** The checklist and the result. */
const REPLIES = 2;
const LIVE_STATUSES = /^(queued|running|waiting|needs_attention)/;

const orderOf = ({ ref }) => ref.split('/')[0];
const repeatsIn = (items) => items.filter((item, index) => items.indexOf(item) !== index);

/**
 * Lets people answer until every run is over and Slack shows it. Then the service's own count,
 * and Slack's, must bear out the promises. Gives the audit records.
 */
export async function expectPromisesKept(rig: Rig, { endings = ['completed'] } = {}) {
  const records = await settle(rig);
  const { service, people, limits } = rig;
  const orders = records.map(({ inputs }) => inputs.order);

  expect({
    lost: people.acknowledged.filter((order) => !orders.includes(order)),
    runTwice: repeatsIn(orders),
    endedOtherwise: records.filter(({ status }) => !endings.includes(status)).map(outcomeOf),
  }).toEqual({ lost: [], runTwice: [], endedOtherwise: [] });

  // A write that has a key may be sent again, under that key alone.
  const writes = service
    .accepted('write')
    .filter(
      ({ ref, idempotencyKey: key }, index, all) =>
        !key || index === all.findIndex((it) => it.ref === ref && it.idempotencyKey === key),
    )
    .map(({ ref }) => ref);
  const posts = people.member.messages('ledger').map((post) => /order-\d+/.exec(textOf(post))[0]);
  const completed = records.filter((it) => it.status === 'completed').map((it) => it.inputs.order);
  const approved = records.filter((it) => it.approved_by.length > 0).map((it) => it.inputs.order);
  expect({
    writtenTwice: repeatsIn([...writes, ...posts]),
    neverWritten: completed.flatMap(writesOf).filter((ref) => !writes.includes(ref)),
    neverPosted: completed.filter((order) => !posts.includes(order)),
    unapproved: writes.filter((ref) => /charge/.test(ref) && !approved.includes(orderOf({ ref }))),
  }).toEqual({ writtenTwice: [], neverWritten: [], neverPosted: [], unapproved: [] });

  // The provider bills for every call that reached it, whether or not its answer was heard.
  const billed = service.accepted('model').map(orderOf);
  const centsOf = (order) => billed.filter((it) => it === order).length * CENTS_A_CALL;
  expect(orders.filter((order) => centsOf(order) > CENTS_A_RUN)).toEqual([]);
  const { daily_cost_usd: dailyUsd = defaultLimits.daily_cost_usd } = limits;
  const days = new Set(records.flatMap(({ steps }) => steps.map(dayOf))).size;
  expect(billed.length * CENTS_A_CALL).toBeLessThanOrEqual(Math.round(dailyUsd * 100) * days);

  const inSlack = records.filter(({ origin }) => origin === 'slack').length;
  expect(statusesIn(rig).map((status) => people.member.thread(status).length)).toEqual(
    Array(inSlack).fill(REPLIES),
  );
  const cards = [people.admin, people.member].flatMap((person) => person.dm().map(textOf));
  expect(repeatsIn(cards.flatMap((card) => /#\d+/.exec(card) ?? []))).toEqual([]);

  const { code, stdout, stderr } = await rig.cli('audit verify');
  expect({ code, findings: code === 0 ? '' : stdout + stderr }).toEqual({ code: 0, findings: '' });
  return records;
}

const dayOf = ({ timestamp }) => timestamp.slice(0, 10);
const outcomeOf = ({ inputs, status, error }) =>
  `${inputs.order} ${status}: ${JSON.stringify(error)}`;
const statusesIn = ({ people }: Rig) => people.channels.flatMap((it) => people.member.messages(it));

async function settle(rig: Rig) {
  const { slack, people } = rig;
  const isOver = (status) =>
    !IS_LIVE.test(textOf(status)) && people.member.thread(status).length >= REPLIES;
  const readLog = async () => {
    const { json, stderr } = await rig.cli('audit export --skill order --json');
    if (!Array.isArray(json)) throw new Error(stderr);
    return json;
  };

  people.attend();
  const giveUpAt = Date.now() + 4 * MINUTE;
  let records = await readLog();
  const isShown = () => {
    const statuses = statusesIn(rig);
    const wanted = records.filter(({ origin }) => origin === 'slack').length;
    return statuses.length >= wanted && statuses.every(isOver);
  };
  for (;;) {
    await slack.until(() => isShown() || Date.now() > giveUpAt, Infinity);
    records = await readLog();
    const live = records.filter(({ status }) => LIVE_STATUSES.test(status)).map(outcomeOf);
    if (live.length === 0 && isShown()) break;
    if (Date.now() < giveUpAt) continue;
    const unshown = statusesIn(rig).filter((it) => !isOver(it));
    const problems = rig.log().match(/.*"level":[45]0.*/g) ?? [];
    throw new Error(
      ['It never settled.', ...live, ...unshown.map(textOf), ...problems.slice(-10)].join('\n'),
    );
  }
  await people.leave();
  return records;
}
