import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startShop } from './shop.js';

/** Every version of every message that was sent to #general. */
function everSaidInChannel({ slack }) {
  const { id } = slack.channel('general');
  return JSON.stringify(slack.calls.filter(({ args }) => args.channel === id));
}

/** Not within a view's random UUID. */
const CARD = /(?<![\da-f-])4242-/;
const CARD_OR_COUNT = new RegExp(`${CARD.source}|1 row`);

test('an approved read reaches only its requester, and the channel never sees what was asked', async () => {
  const shop = await startShop();
  const { member, admin, cardOf, modalOf, sees } = shop;
  await member.command('/card Hana');
  const card = await cardOf(admin);
  expect(textOf(card)).toContain("SELECT number FROM cards WHERE name = 'Hana'");
  await admin.click(card, 'Approve');

  expect(textOf(await cardOf(member))).toContain('4242-4242');
  await admin.click(await sees(admin, '✅ Done. Only the requester sees the details'), 'Details');
  await sees(admin, 'by direct message');
  await sees(admin, 'Approved by admin · request #1');
  expect(JSON.stringify([await modalOf(admin), admin.everything()])).not.toMatch(CARD_OR_COUNT);
  expect(everSaidInChannel(shop)).toContain('Approved by admin');
  expect(everSaidInChannel(shop)).not.toMatch(/Hana|SELECT|4242-/);
});

test('the error of an approved read is for its requester too', async () => {
  const { member, admin, cardOf, modalOf, sees } = await startShop();
  await member.command('/bad-card Hana');
  await admin.click(await cardOf(admin), 'Approve');
  expect(textOf(await cardOf(member))).toContain('4242-4242');
  await admin.click(await sees(admin, '❌ It failed. Only the requester'), 'Details');
  expect(JSON.stringify([await modalOf(admin), admin.everything()])).not.toMatch(CARD);
});

test('after a confidential read, approvers still see exactly what they are approving', async () => {
  const shop = await startShop();
  const { member, admin, cardOf, modalOf, sees } = shop;
  await member.command('/copy-card Hana');
  await admin.click(await cardOf(admin), 'Approve');
  const card = await sees(admin, 'Approval #2');
  const summaryAndArguments = /\n4242-4242\n[^]*note: 4242-4242/;
  expect(textOf(card)).toMatch(summaryAndArguments);
  await admin.click(card, 'Details');
  expect(textOf(await modalOf(admin))).toMatch(summaryAndArguments);
  expect(everSaidInChannel(shop)).not.toContain('4242-');
});

test.each([
  ['/card Hana', 'Result: To the requester, by DM.'],
  ['/refund order 7', 'Result: To the thread in '],
])('the card for %s says where the result will go', async (command, words) => {
  const { member, admin, cardOf } = await startShop();
  await member.command(command);
  expect(textOf(await cardOf(admin))).toContain(words);
});

test("Run again does not hand an approved call's inputs to a bystander", async () => {
  const { member, other, admin, cardOf, sees, ended, runs } = await startShop();
  await member.command('/refund order 7');
  await admin.click(await cardOf(admin), 'Approve');
  await other.click((await ended(member)).result, 'Run again');
  await sees(other, 'inputs are private');
  expect(await runs()).toHaveLength(1);
});
