import Sqlite from 'better-sqlite3';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { onCleanup } from '../support/project.js';
import { startShop } from './shop.js';

test.each([1, 20])(
  'after a kill -9, %i clicks at once on the old cards make one write, and repeat no step',
  async (clicks) => {
    const { member, admin, second, cardOf, sees, notes, ended, stop, spawnBot } = await startShop();
    await stop();
    const kill = await spawnBot();
    await member.command('/logged order 7');
    const cards = [await cardOf(admin), await cardOf(second)];
    await sees(member, 'Waiting for approval');
    await kill();
    expect([notes('log'), notes()]).toEqual([['asked'], []]);

    await spawnBot();
    await Promise.all(
      Array.from({ length: clicks }, (_, n) =>
        [admin, second][n % 2].click(cards[n % 2], 'Approve'),
      ),
    );
    expect(textOf((await ended(member)).status)).toContain('Completed');
    for (const approver of [admin, second]) await sees(approver, '✅ Done: 1 row inserted');
    expect([notes('log'), notes()]).toEqual([['asked'], ['order 7']]);
    expect([admin.dm().length, second.dm().length]).toEqual([1, 1]);
    expect([...admin.ephemerals(), ...second.ephemerals()].map(textOf)).toEqual(
      Array(clicks - 1).fill(expect.stringContaining('already approved')),
    );
  },
);

test('a write that a kill -9 cut short is put to its requester, who can cancel', async () => {
  const shop = await startShop();
  const { slack, project, member, admin, cardOf, sees, notes, stop, spawnBot } = shop;
  await stop();
  const kill = await spawnBot();
  await member.command('/refund order 7');
  const approval = await cardOf(admin);
  // With the write lock taken, the insert starts and cannot finish.
  const lock = new Sqlite(project.path('shop.db')).exec('BEGIN IMMEDIATE');
  const state = new Sqlite(shop.config.state, { readonly: true });
  onCleanup(() => [lock.close(), state.close()]);
  await admin.click(approval, 'Approve');
  await slack.until(() => state.prepare("SELECT 1 FROM events WHERE type = 'call.started'").get());
  await kill();
  await shop.restart();
  shop.clock.jump(600_000);

  const card = await cardOf(member);
  expect(textOf(card)).toMatch(/order 7[^]*would do it twice[^]*Retry\nMark done\nCancel\nDetails/);
  await sees(admin, 'It may or may not have happened: see request #2');
  await member.click(card, 'Cancel');
  await sees(member, 'The run was stopped. The write may or may not have happened\nPay back');
  expect(notes()).toEqual([]);
});
