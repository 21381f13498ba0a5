import { OPERATOR } from '../../../src/core/people.js';
import { parseAuditQuery } from '../../../src/features/audit/query.js';
import { shop, slack, stillClock } from './shop.js';

const sorted = (texts: string[]) => texts.toSorted();
const idsOf = (runs) => sorted(runs.map(({ id }) => id));

const searcher = (app) => async (words) => {
  const { records } = await app.audit.search(parseAuditQuery(words.split(' ')), OPERATOR);
  return records.map(({ audit_id }) => audit_id).sort();
};

test('each filter finds its runs, in any letter case, and filters combine', async () => {
  const app = await shop().open();
  const orders = await app.run('orders');
  const approved = await app.answer(await app.run('cards'), 'UADMIN1');
  const rejected = await app.answer(await app.run('cards'), 'UADMIN2', 'reject');
  const waiting = await app.run('cards');
  const denied = await app.run('salaries');
  const purging = await app.run('purge');

  const expected = {
    'skill=/Orders': [orders],
    'table=Cards': [approved, rejected, waiting],
    'column=NUMBER status=completed': [approved],
    'table=salaries': [denied],
    'tool=database_delete': [purging],
    'policy=sensitive': [approved, rejected, waiting, denied],
    'approver=uadmin1': [approved],
    'approver=UADMIN2': [],
    'status=waiting_approval': [waiting, purging],
    'status=waiting_approval table=orders user=umember': [purging],
    'user=UMANAGER': [],
  };
  for (const [words, runs] of Object.entries(expected))
    expect([words, await searcher(app)(words)]).toEqual([words, idsOf(runs)]);
  expect(await app.audit.verify({}, OPERATOR)).toMatchObject({ findings: [], runs: 6 });
});

test('dates are days in the configured time zone, and both ends are included', async () => {
  const clock = stillClock('2026-11-30T14:59:59Z');
  const app = await shop({ config: { timezone: 'Asia/Seoul' } }).open({ clock });
  const november = await app.run('orders');
  clock.set('2026-11-30T15:00:00Z');
  const december = await app.run('orders');
  clock.set('2026-12-02T15:00:00Z');
  const search = searcher(app);

  expect(await search('since=2026-11-30 until=2026-11-30')).toEqual([november.id]);
  expect(await search('since=2026-12-01')).toEqual([december.id]);
  expect(await search('since=2026-12-01T00:00')).toEqual([december.id]);
  expect(await search('until=2026-11-30T09:59:59-05:00')).toEqual([november.id]);
  expect(await search('since=2d')).toEqual([december.id]);
});

test('a day on which the clocks go back has twenty-five hours', async () => {
  const clock = stillClock('2026-11-02T04:30:00Z');
  const app = await shop({ config: { timezone: 'America/New_York' } }).open({ clock });
  const { id } = await app.run('orders');
  expect(await searcher(app)('since=2026-11-01 until=2026-11-01')).toEqual([id]);
  expect(await searcher(app)('since=2026-11-02')).toEqual([]);
});

test.each([
  ['tabel=cards', '"tabel" is not an audit filter.'],
  ['user=', 'The filter "user" has no value.'],
  ['user=a user=b', 'The filter "user" is given twice.'],
  ['status=ok', '"ok" is not a status.'],
  ['limit=0', 'The limit is "0".'],
  ['limit=1001', 'A search lists at most 1,000 records.'],
  ['since=2026', '"2026" is not a time.'],
  ['since=2026-02-30', '"2026-02-30" is not a time.'],
  ['since=1d until=2d', '"since" (1d) is later than "until" (2d).'],
])('%s is refused', async (words, message) => {
  const app = await shop().open();
  await expect(searcher(app)(words)).rejects.toMatchObject({ code: 'invalid_input', message });
});

test('a list says when its limit cut it, and pages lose nothing within one instant', async () => {
  const app = await shop().open({ clock: stillClock('2026-12-01T00:00:00Z') });
  const runs = await Promise.all(Array.from({ length: 105 }, () => app.start('orders')));

  const usual = await app.audit.search({}, OPERATOR);
  expect([usual.records.length, usual.truncated]).toEqual([50, true]);
  expect((await app.audit.search({ limit: 105 }, OPERATOR)).truncated).toBe(false);
  expect(await searcher(app)('limit=200')).toEqual(idsOf(runs));
});

test('from Slack it is for admins, and a refusal can itself be found', async () => {
  const app = await shop().open();
  const { id } = await app.run('orders');
  const member = slack('UMEMBER');
  for (const attempt of [
    () => app.audit.search({}, member),
    () => app.audit.show(id, member),
    () => app.audit.verify({}, member),
    () => app.audit.export({}, member).next(),
    () => app.start('cards', { as: 'UMANAGER' }),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: 'denied' });

  const admin = slack('UADMIN1');
  const snooping = await app.audit.search({ user: 'UMEMBER', status: 'denied' }, admin);
  expect(snooping.records.map(({ refused }) => refused.subject).sort()).toEqual(
    sorted(['export', id, 'search', 'verify']),
  );
  const { records } = await app.audit.search({ skill: 'cards' }, admin);
  expect(records).toMatchObject([{ user_id: 'UMANAGER', status: 'denied', steps: [] }]);
  expect(await app.audit.show(records[0].audit_id, admin)).toEqual(records[0]);
  expect(await app.audit.verify({}, admin)).toMatchObject({ ok: true });
});
