import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { startShop } from '../../slack/shop.js';

test('/skillrail audit tells an admin, privately, who read a table and who approved it', async () => {
  const { slack, member, admin, second, cardOf, runs } = await startShop();
  await member.command('/card Hana');
  await second.click(await cardOf(second), 'Approve');
  await cardOf(member);
  const [run] = await runs();
  const ask = async (user, words) => {
    await user.command(`/skillrail audit ${words}`);
    return textOf(user.ephemerals().at(-1));
  };

  const found = await ask(admin, 'table=cards user=@member since=“30d”');
  expect(found).toContain('/card by member · completed · approved by second');
  expect(found).toContain(run.id);
  expect(await ask(admin, 'table=refunds')).toBe('No audit record matches.');
  expect(await ask(admin, 'tabel=cards')).toContain('Did you mean "table"?');
  const record = await ask(admin, run.id);
  expect(record).toMatch(/read: database_query · done[^]*second chose approve[^]*FROM cards/);
  expect(record).not.toContain('4242-');

  expect(await ask(member, run.id)).toContain('Only admins');
  expect(await ask(admin, '')).toMatch(/^2 audit records[^]*denied/);
  expect(slack.refusals).toEqual([]);
});
