import { readdirSync, readFileSync } from 'node:fs';
import { describeRecord } from '../../../src/features/audit/describe.js';
import { toCsv } from '../../../src/features/audit/export.js';
import { skillrail } from '../../support/cli.js';
import { HOUR, jumpingClock } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

const DAY = 24 * HOUR;
const STATE = 'data/skillrail.db';
const admin = cli('UADMIN1');
const inputs = [{ name: 'who' }];
const sheet = { id: 'sheet', action: 'csv_export', rows: [{ who: '{{inputs.who}}' }] };
const say = { id: 'say', action: 'render', template: 'Dear {{inputs.who}}', outputs: ['text'] };
const skills = {
  letter: { inputs, steps: [{ ...sheet, outputs: ['file'] }, say] },
  held: { inputs, steps: [{ ...sheet, approval: { expires_in: '3000d' } }, say] },
  tell: {
    inputs,
    steps: [{ id: 'post', action: 'slack_send_message', channel: '#all', text: '{{inputs.who}}' }],
  },
  recall: {
    steps: [{ id: 'find', action: 'knowledge_search', query: 'Dear', outputs: ['summary'] }],
  },
};

async function setUp({ now, limits } = {}) {
  const clock = jumpingClock(now);
  const project = makeProject({ skills, config: limits && { limits } });
  const app = await project.open({ clock, env: { SKILLRAIL_AUDIT_KEY: 'a-key' } });
  return {
    project,
    app,
    clock,
    write: (who, skill = 'letter') => app.run(skill, { inputs: { who } }),
    findings: async () => (await app.audit.verify({}, admin)).findings,
  };
}

test('only runs that ended over 90 days ago lose their content, though others share it', async () => {
  const { app, clock, write, findings } = await setUp();
  const [old, waiting] = [await write('Ada'), await write('Ada', 'held')];
  clock.jump(2 * DAY);
  const newer = await write('Ada');
  clock.jump(87 * DAY);
  expect(await app.retention.prune()).toMatchObject({ runs: 0, bytes: 0 });

  clock.jump(2 * DAY);
  const { runs, bytes } = await app.retention.preview();
  expect([runs, (await app.runs.view(old.id)).inputs]).toEqual([1, { who: 'Ada' }]);
  expect(await app.retention.prune()).toMatchObject({ runs, bytes });
  expect(await app.retention.prune()).toMatchObject({ runs: 0 });

  expect(await app.runs.view(old.id)).toMatchObject({ reply: [], artifacts: [] });
  expect(await app.runs.outputs(newer.id)).toEqual(old.outputs);
  expect(String(await app.runs.download(newer.artifacts[0]))).toContain('Ada');
  expect((await app.answer(waiting, 'UADMIN1')).outputs.text).toBe('Dear Ada');
  expect(await findings()).toEqual([]);
});

test('what is dropped is in no file of the state, not even as a queued post', async () => {
  const { project, app, clock, write } = await setUp({ limits: { artifact_days: 1 } });
  const holders = () =>
    readdirSync(project.path('data')).filter((name) =>
      readFileSync(project.path(`data/${name}`)).includes('Grace Hopper'),
    );
  await write('Grace Hopper '.repeat(2000));
  const posting = await write('Grace Hopper', 'tell');
  await app.settle(await app.runs.cancel(posting.id, admin));
  const [post] = await app.store.outbox.deliveries(posting.id);
  await app.store.outbox.save(posting.id, { ...post, status: 'sent', channel: 'C1', id: '1.1' });
  await app.settle(posting);
  expect(holders()).not.toEqual([]);

  clock.jump(2 * DAY);
  expect(await app.retention.prune()).toMatchObject({ runs: 2 });
  expect(holders()).toEqual([]);
});

test('errors, summaries, reasons, feedback and names that quote data go too, and the chain holds', async () => {
  const failing = { id: 'fail', action: 'stop', status: 'failed', message: 'No {{inputs.who}}' };
  const asking = {
    ...sheet,
    filename: '{{inputs.who}}.csv',
    approval: { summary: '{{inputs.who}}' },
  };
  const clock = jumpingClock();
  const project = makeProject({
    skills: {
      fail: { inputs, concurrency: { key: '{{inputs.who}}' }, steps: [failing] },
      ask: { inputs, steps: [asking] },
      draft: { inputs, steps: [{ ...say, review: true }] },
    },
  });
  const app = await project.open({ clock, env: { SKILLRAIL_AUDIT_KEY: 'a-key' } });
  const run = (skill) => app.run(skill, { inputs: { who: 'Hopper' } });
  const failed = await run('fail');
  await app.answer(await run('ask'), 'UADMIN1');
  const rejected = await app.answer(await run('ask'), 'UADMIN1', 'reject', 'Not for Hopper');
  await app.answer(await run('draft'), 'UMEMBER', 'discard', 'Hopper has left');
  await app.pauses.pause('ask', admin, 'Hopper complained');
  await app.pauses.resume('ask', admin);
  const trail = async () => JSON.stringify((await app.audit.search({}, admin)).records);
  expect(await trail()).toMatch(/Hopper complained.*Not for Hopper.*No Hopper/);

  clock.jump(91 * DAY);
  await app.retention.prune();
  expect(await trail()).not.toContain('Hopper');
  for (const name of readdirSync(project.path('data')))
    expect(readFileSync(project.path(`data/${name}`)).includes('Hopper')).toBe(false);
  expect((await app.runs.view(failed.id)).error).toMatchObject({ message: '[dropped]' });
  expect((await app.runs.view(rejected.id)).status).toBe('rejected');
  expect((await app.audit.verify({}, admin)).findings).toEqual([]);
});

test.each([
  ['changed', "replace(free_text, 'Ada', 'Eve')", 'was changed'],
  ['made unreadable', "'{'", 'was changed'],
  ['removed with no record', 'NULL', 'is missing'],
])('verification finds the text of an event that was %s', async (_case, value, fault) => {
  const { project, app, write, findings } = await setUp();
  const { id } = await app.answer(await write('Ada', 'held'), 'UADMIN1', 'reject', 'Not Ada');
  await app.pauses.pause('held', admin, 'Ada asked');
  project.query(`UPDATE events SET free_text = ${value} WHERE free_text LIKE '%Ada%'`, STATE);
  const message = expect.stringContaining(fault);
  for (const subject of [id, 'system'])
    expect(await findings()).toContainEqual({ kind: 'content', subject, message });
});

test('it works in batches, each on record, and stops when told to', async () => {
  const { project, app, clock, write, findings } = await setUp();
  await Promise.all(Array.from({ length: 30 }, () => write('Ada')));
  clock.jump(91 * DAY);
  const stopping = new AbortController();
  const pruning = app.retention.prune(stopping.signal);
  stopping.abort();
  expect([(await pruning).runs, await findings()]).toEqual([25, []]);
  expect((await app.retention.prune()).runs).toBe(5);
  const records = project.query("SELECT data FROM events WHERE type = 'content.dropped'", STATE);
  expect(records.map(({ data }) => JSON.parse(data).runs.length)).toEqual([25, 5]);
});

test.each([
  ['content is deleted', ["DELETE FROM blobs WHERE stream = 'NEW'"], 'content'],
  [
    'content is deleted and marked as dropped',
    ["DELETE FROM blobs WHERE stream = 'NEW'", "UPDATE runs SET dropped_at = 1 WHERE id = 'NEW'"],
    'content',
  ],
  ['content is hidden by a mark', ["UPDATE runs SET dropped_at = 1 WHERE id = 'NEW'"], 'index'],
  [
    'the record of a drop is edited',
    ["UPDATE events SET at = 1 WHERE type = 'content.dropped'"],
    'content',
  ],
])('after a prune, verification still finds it when %s', async (_case, statements, kind) => {
  const { project, app, clock, write, findings } = await setUp();
  await write('Ada');
  clock.jump(91 * DAY);
  const { id } = await write('Grace');
  await app.retention.prune();
  for (const statement of statements) project.query(statement.replace('NEW', id), STATE);
  expect(await findings()).toContainEqual(expect.objectContaining({ kind }));
});

test('every reader of a dropped run says so', async () => {
  const { app, clock, write } = await setUp({ now: Date.parse('2026-01-01T12:00Z') });
  const { id, requests } = await app.answer(await write('Ada', 'held'), 'UADMIN1');
  clock.jump(100 * DAY);
  await app.retention.prune();
  const when = expect.stringMatching(/^2026-04-11T/);
  const note = 'were dropped on 2026-04-11, under limits.artifact_days';

  const [record] = (await app.audit.search({ tool: 'csv_export' }, admin)).records;
  expect(record).toMatchObject({
    content_dropped_at: when,
    inputs: null,
    approved_by: ['UADMIN1'],
    steps: [{ arguments: null, arguments_omitted: 'dropped', result: { status: 'done' } }],
  });
  expect(describeRecord(record, String).join('\n')).toContain(note);
  const { value: csv } = await toCsv(app.audit.export({}, admin))[Symbol.asyncIterator]().next();
  expect(csv.match(/,dropped,/g)).toHaveLength(2);
  expect(await app.runs.read(id, { id: 'UMEMBER', via: 'api' })).toMatchObject({
    status: 'completed',
    outputs: null,
    content_dropped_at: when,
  });
  await expect(app.runs.viewRequest(requests[0].id, admin)).rejects.toThrow(note);
  await expect(app.runs.followUp(id, 0, cli('UMEMBER'))).rejects.toThrow(note);
  expect((await app.run('recall')).outputs.summary).toContain('content of 1 older run');
});

test('the command prunes, or with --dry-run only counts', async () => {
  const project = makeProject({ skills });
  const app = await project.open({ clock: jumpingClock(Date.now() - 91 * DAY) });
  const { id } = await app.run('letter', { inputs: { who: 'Ada' } });

  expect((await skillrail(project, 'prune --dry-run')).stdout).toMatch(/^Would drop .* of 1 run /);
  expect((await skillrail(project, 'prune --json')).json).toMatchObject({
    runs: 1,
    dry_run: false,
  });
  expect(await skillrail(project, `runs show ${id} --save files`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Its inputs, results and files were dropped on'),
  });
});
