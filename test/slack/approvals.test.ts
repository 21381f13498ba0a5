import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { HOUR } from '../support/fakes.js';
import { cli } from '../support/project.js';
import { startShop } from './shop.js';

test('each approver gets a card, one approves, and every copy shows who and how it ended', async () => {
  const { slack, member, admin, second, cardOf, sees, notes, ended } = await startShop();
  await member.command('/refund order 7');
  const card = await cardOf(admin);
  for (const words of [
    'Approval #1 · /refund for <@U01MEMBER>\nPay back',
    'database_insert',
    'table: refunds',
    '- note: order 7',
    'Policy step:pay',
    'Approvals: 0 of 1 from admin',
    'Result: ',
    'Expires: ',
    'Approve\nReject\nDetails',
  ])
    expect(textOf(card)).toContain(words);
  await sees(member, 'Waiting for admin or second to approve');
  expect(notes()).toEqual([]);

  await admin.click(card, 'Approve');
  for (const approver of [admin, second]) {
    const copy = await sees(approver, 'Approved by admin\n✅ Done: 1 row inserted');
    expect(textOf(copy)).not.toContain('Reject');
  }
  expect((await ended(member)).text).toContain('✅ Approved by admin · request #1');
  expect(notes()).toEqual(['order 7']);
  expect(new Set(slack.pings.map(({ target }) => target))).toEqual(new Set(['U01MEMBER']));
  expect(slack.refusals).toEqual([]);
});

test('a rejection needs a reason, which reaches the requester and the other approver only', async () => {
  const { member, other, admin, second, cardOf, modalOf, sees, notes } = await startShop();
  await member.command('/refund order 7');
  const [card, copy] = [await cardOf(admin), await cardOf(second)];
  await admin.click(card, 'Reject');
  await modalOf(admin);
  expect(await admin.submit()).toHaveProperty('Reason');
  await admin.submit({ Reason: 'Paid already' });

  await sees(second, '🚫 Rejected by admin: Paid already');
  await sees(member, 'rejected by admin: Paid already');
  await sees(other, '🚫 Rejected by admin · request #1');
  await sees(other, 'by direct message');
  expect(JSON.stringify(other.everything())).not.toMatch(/Paid already|order 7|Pay back/);

  await second.click(copy, 'Approve');
  await second.click(copy, 'Reject');
  await sees(second, 'already rejected by admin. Your answer changed nothing.');
  expect(second.modal()).toBeUndefined();
  expect(notes()).toEqual([]);
});

test('a quorum counts people, and each card shows how far it has come', async () => {
  const { member, admin, second, cardOf, sees, notes, ended } = await startShop();
  await member.command('/big all');
  const card = await cardOf(admin);
  await admin.click(card, 'Approve');
  await admin.click(card, 'Approve');
  await sees(admin, 'already counted');
  expect(textOf(await sees(admin, 'Approvals: 1 of 2 from admin (admin)'))).not.toContain('Reject');
  await sees(member, 'Waiting for second to approve · 1 of 2');
  expect(notes()).toEqual([]);

  await second.click(await sees(second, 'Approvals: 1 of 2'), 'Approve');
  expect((await ended(member)).text).toContain('Approved by admin and second');
  expect(notes()).toEqual(['all']);
});

test('guests, outsiders and the requester are not asked, and their clicks are refused', async () => {
  const { slack, admin, second, cardOf, sees, notes } = await startShop({
    admins: ['U01ADMIN', 'U01SECOND', 'U01GUEST', 'U01OUTSIDER'],
  });
  await admin.command('/refund mine');
  const card = await cardOf(second);
  const [guest, outsider] = [slack.as('U01GUEST'), slack.as('U01OUTSIDER')];
  expect([admin, guest, outsider].flatMap((user) => user.dm())).toEqual([]);

  // Slack lets anyone press a button that they can see, as when a card is shared.
  const shared = { ...card, channel: slack.channel('partners').id };
  for (const [user, words] of [
    [guest, 'Only full members'],
    [outsider, 'Only full members'],
    [slack.as('U01OTHER'), 'needs the role admin'],
  ] as const) {
    for (const label of ['Approve', 'Reject', 'Details']) await user.click(shared, label);
    await slack.until(() => user.ephemerals().length === 3);
    expect(user.ephemerals().map(textOf)).toEqual(Array(3).fill(expect.stringContaining(words)));
    expect(user.modal()).toBeUndefined();
  }
  await admin.click(shared, 'Approve');
  await sees(admin, 'is your own');
  expect(notes()).toEqual([]);
});

test('one reminder goes to those who have not voted, and then it expires', async () => {
  const { member, admin, second, cardOf, sees, notes, clock, restart } = await startShop();
  await member.command('/big all');
  const card = await cardOf(second);
  await admin.click(await cardOf(admin), 'Approve');
  clock.jump(37 * HOUR);
  await sees(second, '⏰ Reminder: Approval #1');
  await restart();
  clock.jump(36 * HOUR);
  for (const approver of [admin, second]) await sees(approver, 'Expired with no decision\n');
  await sees(member, 'Request #1 expired with no decision');
  expect([admin.dm().length, second.dm().length]).toEqual([1, 2]);

  await second.click(card, 'Approve');
  await sees(second, 'expired before it was decided');
  expect(notes()).toEqual([]);
});

test('cancelling the run withdraws its cards', async () => {
  const { member, admin, cardOf, sees, notes } = await startShop();
  await member.command('/refund oops');
  const card = await cardOf(admin);
  await member.click(await sees(member, '\nCancel'), 'Cancel');
  await sees(admin, 'Withdrawn: the run was stopped\nPay back');
  await admin.click(card, 'Approve');
  await sees(admin, 'was withdrawn');
  expect(notes()).toEqual([]);
});

test('a card that was held up is never posted once its request has closed', async () => {
  const { member, admin, second, sees, hold, stop } = await startShop();
  const release = hold('conversations.open');
  await member.command('/refund oops');
  await member.click(await sees(member, 'Waiting for someone'), 'Cancel');
  await sees(member, 'Withdrawn');
  release();
  await sees(member, 'by direct message');
  await stop();
  expect([...admin.dm(), ...second.dm()]).toEqual([]);
});

test('a card that cannot be delivered holds up no other', async () => {
  const { member, second, cardOf, sees, ended } = await startShop({
    answer: (method, args) =>
      method === 'conversations.open' && args.get('users') === 'U01ADMIN'
        ? { ok: false, error: 'user_disabled' }
        : undefined,
  });
  await member.command('/refund one');
  await sees(member, 'Waiting for second to approve · 0 of 1 from admin · not everyone');
  await second.click(await cardOf(second), 'Approve');
  expect(textOf((await ended(member)).status)).toContain('Completed');
});

test('a write that no policy allows is confirmed by its requester', async () => {
  const { member, admin, cardOf, sees, notes } = await startShop();
  await member.command('/own by hand');
  const card = await cardOf(member);
  expect(textOf(card)).toMatch(/^Confirmation #1[^]*by hand[^]*Confirm\nReject\nDetails$/);
  await sees(member, 'Waiting for confirmation');
  await member.click(card, 'Confirm');
  await sees(member, 'Confirmed by member\n✅ Done');
  expect(notes()).toEqual(['by hand']);
  expect(admin.dm()).toEqual([]);
});

test('the finally steps are on the card, and Details adds the steps so far', async () => {
  const { member, admin, cardOf, modalOf } = await startShop();
  await member.command('/lend keys');
  const card = await cardOf(admin);
  expect(textOf(card)).toMatch(/however the run ends:\n# finally: .*step undo[^]*taken back/);
  await admin.click(card, 'Details');
  expect(textOf(await modalOf(admin))).toMatch(/keys[^]*taken back[^]*Steps\n⏸️ .*\n⚪ /);
});

test('a call too long for the card says so, and is whole in Details and in a file', async () => {
  const { slack, member, admin, cardOf, modalOf } = await startShop();
  const note = `${'x'.repeat(2900)}END`;
  await member.command(`/refund ${note}`);
  const card = await cardOf(admin);
  expect(textOf(card)).toMatch(/Only 2,400 of [\d,]+ characters are shown[^]*table: refunds/);
  expect(String((await slack.until(() => admin.files()[0])).content)).toContain(note);
  await admin.click(card, 'Details');
  expect(textOf(await modalOf(admin)).replaceAll('\n', '')).toContain(note);
});

test('a run from a command line with no Slack token gets cards, for full members only', async () => {
  const { slack, project, admin, cardOf, modalOf, sees, member, stop, restart } = await startShop({
    admins: ['admin@example.com', 'U01GUEST', 'general'],
    extraScopes: ['users:read.email'],
  });
  await stop();
  const offline = await project.open();
  const run = await offline.run('refund', { as: 'U01MEMBER', inputs: { note: 'typed' } });
  expect(run.requests[0].asked).toEqual(['admin@example.com', 'U01GUEST', 'general']);
  const closed = await offline.run('refund', { as: 'U01MEMBER', inputs: { note: 'dropped' } });
  await offline.settle(await offline.runs.cancel(closed.id, cli('U01MEMBER')));
  await offline.close();
  await restart();

  const card = await cardOf(admin);
  expect(textOf(card)).toMatch(/typed[^]*command line/);
  await admin.click(card, 'Reject');
  await modalOf(admin);
  await admin.submit({ Reason: 'Not today' });
  await sees(member, 'rejected by admin: Not today');
  expect(admin.everything()).toHaveLength(1);
  expect(slack.as('U01GUEST').everything()).toEqual([]);
});

test('a click that is slow to be checked is saved, and counts only once it is', async () => {
  const { member, admin, cardOf, sees, hold, clock, runs } = await startShop();
  await member.command('/refund slow');
  const card = await cardOf(admin);
  await sees(member, 'Waiting for admin or second');
  const release = hold('users.info');
  clock.jump(60_000);
  await admin.click(card, 'Approve');
  await sees(admin, 'Your request is saved');
  expect((await runs())[0]?.requests[0]?.votes).toEqual([]);
  release();
  await sees(admin, 'Accepted.');
  expect((await runs())[0]?.requests[0]?.status).toBe('approved');
});

test('/skillrail approvals lists what this person may decide, with buttons that work', async () => {
  const { member, other, admin, second, cardOf, sees, notes, ended } = await startShop();
  await admin.command('/refund mine', 'reports');
  await cardOf(second);
  await member.command('/refund theirs');
  await cardOf(admin);
  for (const user of [other, admin]) await user.command('/skillrail approvals');
  expect(other.ephemerals().map(textOf)).toEqual(['Nothing is waiting for your decision.']);
  const [list] = admin.ephemerals();
  expect(textOf(list)).toMatch(/: 1 request\.\nApproval #2[^]*theirs/);

  await admin.click(list, 'Approve');
  await sees(admin, 'Request #2: ✅ Approved by admin.');
  await ended(member);
  expect(notes()).toEqual(['theirs']);
});
