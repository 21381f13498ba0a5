import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Inbox } from '../../../src/features/alerts/store/inbox.js';
import { AutonomyStore } from '../../../src/features/autonomy/store.js';
import { restore } from '../../../src/features/backup/restore/restore.js';
import { backUp } from '../../../src/store/backup.js';
import { skillrail } from '../../support/cli.js';
import { HOUR, jumpingClock, rule, spyModel, spyTool } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';
import { format1 } from '../../support/released-states.js';

const STATE = 'data/skillrail.db';
const admin = cli('UADMIN1');
const skills = {
  greet: { steps: [{ id: 'say', action: 'render', template: 'Hello' }] },
  think: { steps: [{ id: 'ask', action: 'ai_generate', prompt: 'Why?', max_tokens: 100 }] },
  announce: { steps: [{ id: 'tell', action: 'slack_send_message', channel: '#all', text: 'Hi' }] },
  refund: {
    steps: [{ id: 'send', action: 'pay', value: 'refund' }],
    finally: [{ id: 'receipt', action: 'pay', value: 'receipt' }],
  },
};

/** A project with a waiting approval, and a backup made while the app had the state open. */
async function setUp({ env = {}, before = async (_app) => {} } = {}) {
  const clock = jumpingClock();
  const pay = spyTool('pay', { effect: 'write' });
  const project = makeProject({ skills, policies: [rule('money', 'pay', 'REQUIRE_APPROVAL')] });
  const open = () => project.open({ clock, env, tools: [pay], models: spyModel().models });
  const app = await open();
  const asked = await app.run('refund');
  await before(app);
  const backup = await backUp(project.path(STATE), project.path('backups/first.db'));
  return {
    project,
    open,
    app,
    asked,
    backup,
    pay,
    clock,
    putBack: (options?) => restore(backup.file, project.path(STATE), { clock, ...options }),
    files: () => readdirSync(project.path('data')),
  };
}

test('a backup made by the command while runs are written is private, whole and verifies', async () => {
  const project = makeProject({ skills: { greet: skills.greet } });
  const app = await project.open();
  await app.run('greet');
  const progress = { done: false };
  const backingUp = skillrail(project, 'backup saved/copy.db --json').finally(
    () => (progress.done = true),
  );
  while (!progress.done) await app.run('greet');
  const { code, json } = await backingUp;

  expect([code, readdirSync(project.path('saved'))]).toEqual([0, ['copy.db']]);
  expect(statSync(json.file).mode & 0o777).toBe(0o600);
  expect(json.runs).toBeGreaterThan(1);
  project.writeConfig({ state: './saved/copy.db' });
  expect(await (await project.open()).audit.verify({ head: json.head }, admin)).toMatchObject({
    findings: [],
    runs: json.runs,
  });
});

test('the commands back up format 1 as it is, and restore its waiting approval', async () => {
  const project = format1.copy();
  const original = readFileSync(project.path('state.db'));
  const saved = await skillrail(project, 'backup old.db');
  expect(saved.stdout).toMatch(/^Saved old.db: 4 runs, .* format 1\./);
  expect(readFileSync(project.path('state.db')).equals(original)).toBe(true);
  expect(project.query('SELECT version FROM schema_version', 'old.db')).toEqual([{ version: 1 }]);

  rmSync(project.path('state.db'));
  const restored = await skillrail(project, 'restore old.db --unfinished resume', format1.env);
  expect(restored.stdout).toContain(`These runs will carry on: ${format1.runs.waiting}`);
  const app = await project.open();
  await app.answer(await app.runs.view(format1.runs.waiting), 'UMANAGER');
  expect(project.query('SELECT * FROM refunds')).toEqual([{ order_id: 1, amount: 120 }]);
  expect((await app.audit.verify({ head: format1.head }, admin)).findings).toEqual([]);
});

test.each([
  ['a name that is taken', 'state.db', 'notes.txt', /notes.txt is already there/],
  ['a folder', 'state.db', 'skills', /skills is already there/],
  ['a path through a file', 'state.db', 'notes.txt/copy.db', /Cannot write/],
  ['state that is not there', 'none.db', 'copy.db', /no state at/],
  ['text', 'notes.txt', 'copy.db', /not a database/],
  ['another database', 'shop.db', 'copy.db', /not a Skillrail state file/],
  ['state that was cut short', 'half.db', 'copy.db', /malformed/],
])('a backup refuses %s, and leaves nothing behind', async (_case, source, target, message) => {
  const project = format1.copy();
  project.write('notes.txt', 'These are my notes. '.repeat(20));
  writeFileSync(
    project.path('half.db'),
    readFileSync(project.path('state.db')).subarray(0, 99_000),
  );
  const files = () => readdirSync(project.folder).filter((name) => !name.startsWith('half.db-'));
  const before = files();
  await expect(async () => backUp(project.path(source), project.path(target))).rejects.toThrow(
    message,
  );
  expect(files()).toEqual(before);
  expect(readFileSync(project.path('notes.txt'), 'utf8')).toContain('my notes');
});

test('a run that has only waited since the backup carries on, and what was replaced is kept', async () => {
  const { project, app, open, asked, pay, putBack, backup, clock } = await setUp();
  const later = await app.run('greet');
  clock.jump(40 * HOUR);
  expect((await app.settle(asked)).requests).toMatchObject([{ reminded: true }]);
  await app.close();

  const { replaced, ...outcome } = await putBack();
  expect(outcome).toMatchObject({ resumed: [asked.id], cancelled: [] });
  expect(
    project.query('SELECT id FROM runs', replaced.slice(project.folder.length)),
  ).toContainEqual({
    id: later.id,
  });
  const restored = await open();
  expect((await restored.answer(asked, 'UADMIN1')).status).toBe('completed');
  expect(pay.calls).toEqual(['refund', 'receipt']);
  expect(await restored.audit.verify({ head: backup.head }, admin)).toMatchObject({
    findings: [],
    runs: 1,
  });
});

test('a run that has written since the backup cannot write again, whatever is asked for', async () => {
  const { app, open, asked, pay, putBack } = await setUp();
  await app.answer(asked, 'UADMIN1');
  await app.close();

  expect(await putBack({ unfinished: 'resume' })).toMatchObject({ cancelled: [asked.id] });
  const restored = await open();
  await expect(restored.answer(asked, 'UADMIN1')).rejects.toMatchObject({ code: 'conflict' });
  expect(await restored.settle(asked)).toMatchObject({
    status: 'cancelled',
    error: { message: expect.stringContaining('restored from a backup') },
    steps: [{ status: 'failed' }, { status: 'not_reached' }],
  });
  expect(pay.calls).toEqual(['refund', 'receipt']);
  expect((await restored.audit.verify({}, admin)).findings).toEqual([]);
});

describe.each([
  ['gone', ({ project }) => rmSync(project.path(STATE))],
  ['damaged', ({ project }) => project.write(STATE, 'Not a database any more. '.repeat(20))],
  [
    'a new, empty one',
    async ({ project, open }) => (rmSync(project.path(STATE)), (await open()).close()),
  ],
])('when the state is %s', (_case, lose) => {
  test('a person decides about unfinished runs, and no request number is used twice', async () => {
    const setup = await setUp();
    const { app, open, asked, putBack, files } = setup;
    const lost = await app.run('refund');
    await app.close();
    await lose(setup);

    const before = files();
    await expect(putBack()).rejects.toThrow(`${asked.id}  /refund  waiting approval`);
    expect(files()).toEqual(before);
    expect(await putBack({ unfinished: 'cancel' })).toMatchObject({ cancelled: [asked.id] });
    const restored = await open();
    await restored.run('refund');
    await expect(restored.answer(lost, 'UADMIN1')).rejects.toMatchObject({ code: 'not_found' });
  });
});

test('no request number is used twice when a second backup replaces the first', async () => {
  const { project, app, open, putBack, clock } = await setUp();
  await app.run('greet');
  const newer = await backUp(project.path(STATE), project.path('backups/second.db'));
  await app.close();
  rmSync(project.path(STATE));

  await putBack({ unfinished: 'cancel' });
  const between = await open();
  const lost = await between.run('refund');
  await between.close();

  await restore(newer.file, project.path(STATE), { clock, unfinished: 'cancel' });
  const restored = await open();
  await restored.run('refund');
  await expect(restored.answer(lost, 'UADMIN1')).rejects.toMatchObject({ code: 'not_found' });
});

test('a restore is refused while the state is open, even if idle', async () => {
  const { app, putBack, files } = await setUp();
  const before = files();
  await expect(putBack()).rejects.toMatchObject({ code: 'conflict' });
  expect(files()).toEqual(before);
  expect((await app.run('greet')).status).toBe('completed');
});

test('the WAL of a killed bot is read for what happened, and stays with the replaced file', async () => {
  const { project, app, open, asked, putBack } = await setUp();
  await app.answer(asked, 'UADMIN1');
  for (const suffix of ['', '-wal'])
    copyFileSync(project.path(STATE + suffix), project.path(`killed${suffix}`));
  await app.close();
  for (const suffix of ['', '-wal'])
    copyFileSync(project.path(`killed${suffix}`), project.path(STATE + suffix));

  const { cancelled, replaced } = await putBack();
  expect(cancelled).toEqual([asked.id]);
  expect(project.query('SELECT status FROM runs', replaced.slice(project.folder.length))).toEqual([
    { status: 'completed' },
  ]);
  const restored = await open();
  expect((await restored.runs.view(asked.id)).status).toBe('cancelled');
  expect((await restored.audit.verify({}, admin)).findings).toEqual([]);
});

test('posts, alerts, schedules and spend from after the backup are not done or allowed again', async () => {
  let posting;
  const { project, app, open, putBack } = await setUp({
    async before({ run, store }) {
      posting = await run('announce');
      await new Inbox(store.context).add('response', { kind: 'response', run: posting.id }, 10);
      await store.cursors.move('schedule', 1);
      expect(await store.outbox.deliveries(posting.id)).toMatchObject([{ status: 'queued' }]);
    },
  });
  const lost = await app.run('refund');
  await app.run('think');
  await app.close();

  expect(await putBack({ unfinished: 'cancel' })).toMatchObject({ discarded_alerts: 1 });
  const { store, run } = await open();
  expect(await store.outbox.deliveries(posting.id)).toEqual([]);
  expect([
    await new Inbox(store.context).waiting(0, 10),
    await store.cursors.get('schedule'),
  ]).toEqual([[], undefined]);
  expect(project.query('SELECT micros FROM daily_spend', STATE)).toEqual([{ micros: 100_000 }]);
  expect(Number((await run('refund')).requests[0].id)).toBe(Number(lost.requests[0].id) + 1);
});

test('a post that Slack took after the backup is not sent again, though its run never woke', async () => {
  let posting;
  const { app, asked, putBack } = await setUp({
    before: async ({ run }) => (posting = await run('announce')),
  });
  const [post] = await app.store.outbox.deliveries(posting.id);
  await app.store.outbox.save(posting.id, { ...post, status: 'sent', channel: 'C1', id: '1.1' });
  await app.close();
  expect(await putBack()).toMatchObject({ resumed: [asked.id], cancelled: [posting.id] });
});

test('a signed backup is restored only under its key', async () => {
  const { app, open, putBack } = await setUp({ env: { SKILLRAIL_AUDIT_KEY: 'the-real-key' } });
  await app.close();
  await expect(putBack()).rejects.toThrow('SKILLRAIL_AUDIT_KEY is not set');
  await expect(putBack({ signingKey: 'a-guess' })).rejects.toThrow('is another key');
  await putBack({ signingKey: 'the-real-key', unfinished: 'cancel' });
  expect(await (await open()).audit.verify({}, admin)).toMatchObject({
    findings: [],
    signatures: 'checked',
  });
});

test('a pause and a demotion that came after the backup outlive its restore', async () => {
  const pay = { action: 'pay', approval: {} };
  const project = makeProject({
    config: { autonomy: { min_decisions: 1 } },
    skills: { kept: { steps: [{ id: 'a', ...pay }] }, lost: { steps: [{ id: 'a', ...pay }] } },
  });
  const open = () => project.open({ tools: [spyTool('pay', { effect: 'write' })] });
  const app = await open();
  for (const skill of ['kept', 'lost']) {
    await app.answer(await app.run(skill), 'UADMIN2');
    await app.autonomy.promote({ skill, step: 'a' }, admin);
  }
  await skillrail(project, 'backup saved.db');
  await app.autonomy.demote({ skill: 'lost', step: 'a' }, admin);
  await app.pauses.pause('kept', admin, 'It pays twice');
  await app.close();

  expect((await skillrail(project, 'restore saved.db')).code).toBe(0);
  const restored = await open();
  expect(await restored.store.pauses.list()).toMatchObject([
    { skill: 'kept', reason: 'It pays twice' },
  ]);
  expect(await new AutonomyStore(restored.store.context).promotions()).toMatchObject([
    { skill: 'kept' },
  ]);
  expect((await restored.run('lost')).requests).toMatchObject([{ kind: 'approval' }]);
  expect((await restored.audit.verify({}, admin)).findings).toEqual([]);
});
