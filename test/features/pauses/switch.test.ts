import { describeRecord, subjectOf } from '../../../src/features/audit/describe.js';
import { skillrail } from '../../support/cli.js';
import { fakeDirectory, spyModel } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

const admin = cli('UADMIN1');
const skills = { greet: { steps: [{ id: 'say', action: 'render', template: 'Hello' }] } };

test('the command line pauses, is turned away, lists and resumes', async () => {
  const project = makeProject({ skills });
  const paused = await skillrail(project, 'pause /greet --as UADMIN1 --reason INC-42');
  expect([paused.code, paused.stdout]).toEqual([
    0,
    expect.stringMatching(/^Paused \/greet\.\n[^]*\/greet .* UADMIN1 +0 +INC-42\n$/),
  ]);
  const refused = await skillrail(project, 'run greet --as UMEMBER');
  expect([refused.code, refused.stderr]).toEqual([
    3,
    expect.stringContaining('/greet was paused by UADMIN1: INC-42. An admin can resume it'),
  ]);
  expect((await skillrail(project, 'pauses --json')).json).toEqual([
    {
      skill: 'greet',
      paused_by: 'UADMIN1',
      paused_at: expect.stringMatching(/Z$/),
      reason: 'INC-42',
      held_runs: 0,
    },
  ]);
  expect((await skillrail(project, 'resume greet --as UADMIN2 --json')).json).toEqual([]);
});

test.each([
  ['greet', 'UMEMBER', undefined, 'Only admins can pause skills.'],
  ['gret', 'UADMIN1', undefined, 'There is no skill named "gret".'],
  ['', 'UADMIN1', undefined, 'There is no skill named "".'],
  ['*', 'UADMIN1', undefined, 'There is no skill named "*".'],
  ['greet', 'UADMIN1', 'x'.repeat(301), 'The reason is too long.'],
])('pausing "%s" as %s pauses nothing', async (skill, as, reason, words) => {
  const app = await makeProject({ skills }).open();
  await expect(app.pauses.pause(skill, cli(as), reason)).rejects.toThrow(words);
  expect(await app.store.pauses.list()).toEqual([]);
});

test('"*" does not stand for all skills in a resume', async () => {
  const app = await makeProject({ skills }).open();
  await app.pauses.pause(null, admin);
  await expect(app.pauses.resume('*', admin)).rejects.toThrow('/* has no pause of its own.');
  expect(await app.store.pauses.list()).toHaveLength(1);
});

test('cli_decisions turns off both directions, at the command line alone', async () => {
  const app = await makeProject({ skills, config: { cli_decisions: false } }).open();
  await expect(app.pauses.pause('greet', admin)).rejects.toThrow('turned off');
  await app.pauses.pause('greet', { ...admin, via: 'slack' });
  await expect(app.pauses.resume('greet', admin)).rejects.toThrow('turned off');
});

test('a second pause changes nothing, and a reason keeps no secret', async () => {
  const app = await makeProject({ skills }).open();
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  await app.pauses.pause('greet', admin, ` it leaks\n${token} `);
  const again = await app.pauses.pause('greet', cli('UADMIN2'), 'other').catch((error) => error);
  expect(again).toMatchObject({ code: 'conflict' });
  expect(again.message).toContain('/greet was paused by UADMIN1: it leaks [');
  expect(JSON.stringify([again.message, await app.audit.search({}, admin)])).not.toContain(token);
});

test('a removed skill can be paused while it has runs, and resumed without them', async () => {
  const project = makeProject({ skills });
  const before = await project.open();
  const queued = await before.start('greet');
  project.writeConfig({ skills: './none' });
  project.write('none/.keep', '');
  const app = await project.open();
  await app.pauses.pause('greet', admin);
  await before.settle(await app.runs.cancel(queued.id, admin));
  await app.pauses.resume('greet', admin);
  expect(await app.store.pauses.list()).toEqual([]);
});

test.each(['slack', 'cli', 'api', 'mcp'])(
  'a start through %s is refused, but a repeat of an accepted one is answered',
  async (via) => {
    const directory = fakeDirectory({ people: { UADMIN1: { name: 'Ana' } } });
    const app = await makeProject({ skills }).open({ directory });
    const start = (dedupeKey) =>
      app.runs.start({ skill: 'greet', inputs: {}, actor: { id: 'UMEMBER', via }, dedupeKey });
    const accepted = await start('before');
    await app.pauses.pause(null, admin, 'Database failover!');
    await expect(start('after')).rejects.toMatchObject({
      code: 'denied',
      message: 'All skills were paused by Ana: Database failover!',
    });
    expect((await start('before')).id).toBe(accepted.id);
    expect((await app.audit.search({ status: 'denied' }, admin)).records).toMatchObject([
      { origin: via, skill_name: 'greet', user_id: 'UMEMBER' },
    ]);
  },
);

test('with all skills paused, a question in plain words reaches no model', async () => {
  const { models, requests } = spyModel();
  const app = await makeProject({ skills }).open({ models });
  await app.pauses.pause(null, admin);
  app.worker.serve();
  const actor = { id: 'UMEMBER', via: 'slack' };
  const answer = await app.suggestions.suggest({ words: 'greet', actor, dedupeKey: 'question' });
  expect([answer.withoutModel, requests]).toEqual(['all skills are paused', []]);
});

test('each use of the switch, and each refused one, is found in the audit trail', async () => {
  const app = await makeProject({ skills }).open();
  await app.pauses.pause('greet', admin, 'INC-42');
  await app.pauses.resume('greet', cli('UMEMBER')).catch(() => {});
  await app.pauses.resume('greet', cli('UADMIN2'));
  await app.pauses.pause(null, admin);
  const found = async (query) =>
    (await app.audit.search(query, admin)).records
      .map((record) => `${record.user_id} ${subjectOf(record)} ${record.status}`)
      .toSorted();

  expect(await found({ action: 'pause' })).toEqual([
    'UADMIN1 pause /greet completed',
    'UADMIN1 pause all skills completed',
  ]);
  expect(await found({ action: 'resume', skill: 'greet' })).toEqual([
    'UADMIN2 resume /greet completed',
    'UMEMBER resume /greet denied',
  ]);
  const { records } = await app.audit.search({ user: 'UADMIN1', skill: 'greet' }, admin);
  expect(records).toMatchObject([{ audit_id: expect.stringMatching(/^pause-\d+$/) }]);
  expect(describeRecord(await app.audit.show(records[0].audit_id, admin), String)).toContain(
    'Reason: INC-42',
  );
  expect((await app.audit.verify({}, admin)).findings).toEqual([]);
});
