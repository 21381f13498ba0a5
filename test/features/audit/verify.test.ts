import { rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { OPERATOR } from '../../../src/core/people.js';
import { linkHash } from '../../../src/store/log/chain.js';
import { skillrail } from '../../support/cli.js';
import { shop } from './shop.js';

const keyed = { SKILLRAIL_AUDIT_KEY: 'a-key-for-these-tests' };

/** A running app, with one run that was approved and has ended, and one that waits. */
async function trail(env = {}) {
  const project = shop();
  const app = await project.open({ env });
  const ended = (await app.answer(await app.run('cards'), 'UADMIN1')).id;
  const live = (await app.run('cards')).id;
  const edit = (change) => {
    const db = new Sqlite(app.config.state);
    if (typeof change === 'string')
      db.exec(change.replaceAll('ENDED', `'${ended}'`).replaceAll('LIVE', `'${live}'`));
    else change(db);
    db.close();
  };
  const verify = (options = {}) => app.audit.verify(options, OPERATOR);
  // A search brings the index up to date, so that there are rows to tamper with.
  await app.audit.search({}, OPERATOR);
  expect(await verify()).toMatchObject({ ok: true, runs: 2 });
  return { project, app, ended, live, edit, verify };
}

const forget = (run) => `
  delete from events where stream = ${run};
  delete from votes where request_id in (select id from requests where run_id = ${run});
  delete from requests where run_id = ${run};
  delete from facets where entry = ${run};
  delete from runs where id = ${run};`;

const blameAnother = `
  update events set data = replace(data, 'UADMIN1', 'UADMIN2') where type = 'request.voted';
  update votes set person = 'UADMIN2', vote = replace(vote, 'UADMIN1', 'UADMIN2');
  update facets set value = 'uadmin2' where name = 'approver';`;

/** Makes every hash, anchor and head fit again, as anyone who can write the file could. */
function rehash(db) {
  const runs = db.prepare('select id from runs').pluck().all();
  const hashAt = db.prepare('select hash from events where stream = ? and seq = ?').pluck();
  for (const stream of [...runs, 'system']) {
    let hash = '';
    for (const row of db
      .prepare('select * from events where stream = ? order by seq')
      .all(stream)) {
      const data = JSON.parse(row.data);
      if (data.head)
        row.data = JSON.stringify({ ...data, head: hashAt.get(data.run, data.events) });
      hash = linkHash(hash, row);
      db.prepare('update events set data = ?, hash = ? where stream = ? and seq = ?').run(
        row.data,
        hash,
        stream,
        row.seq,
      );
    }
    db.prepare('update runs set head_hash = ? where id = ?').run(hash, stream);
  }
}

/** Adds an unsigned event that fits the chain. */
const append = (stream) => (db) => {
  const last = db.prepare('select * from events where stream = ? order by seq desc').get(stream);
  db.prepare(
    `insert into events values (:stream, :seq, :at, :type, :version, :data, :hash, null, null, null)`,
  ).run({ ...last, seq: last.seq + 1, hash: linkHash(last.hash, { ...last, seq: last.seq + 1 }) });
  db.prepare(
    'update runs set head_seq = ?, head_hash = (select hash from events where stream = id and seq = ?) where id = ?',
  ).run(last.seq + 1, last.seq + 1, stream);
};

test.each([
  ['an edited event', blameAnother, 'chain', /Event \d+ of run \w+ was edited or moved/],
  [
    'an event that is no longer JSON',
    `update events set data = '{' where seq = 2`,
    'chain',
    /edited/,
  ],
  [
    'a changed time',
    `update events set at = 1 where stream = LIVE and seq = 3`,
    'chain',
    /Event 3/,
  ],
  [
    'a removed event',
    `delete from events where stream = ENDED and seq = 3`,
    'removed',
    /Event 3 of run \w+ is missing/,
  ],
  [
    'reordered events',
    `update events set seq = -seq where stream = ENDED and seq in (2, 3);
     update events set seq = 5 + seq where seq < 0`,
    'chain',
    /Event 2/,
  ],
  [
    'the tail of an ended run',
    `delete from events where stream = ENDED and type = 'run.ended'`,
    'removed',
    /its last is gone/,
  ],
  [
    'the tail of a live run',
    `delete from events where stream = LIVE and type = 'run.parked'`,
    'removed',
    /its last is gone/,
  ],
  ['a removed run that had ended', forget('ENDED'), 'removed', /was removed/],
  ['a removed run that was live', forget('LIVE'), 'removed', /was removed/],
  [
    'a removed seal',
    `delete from events where type = 'run.sealed'`,
    'removed',
    /system stream is missing/,
  ],
  [
    'changed content',
    `update blobs set content = replace(content, '4111', '4222')`,
    'content',
    /was changed/,
  ],
  [
    'removed content',
    `delete from blobs where cast(content as text) like '%4111%'`,
    'content',
    /is missing/,
  ],
  [
    'a run hidden from searches',
    `delete from facets where name = 'table'`,
    'index',
    /"facets" disagrees/,
  ],
  [
    'a run moved out of a period',
    `update facets set at = 0 where entry = ENDED`,
    'index',
    /"facets" disagrees/,
  ],
  [
    'a stray facet',
    `insert into facets values ('x', 'all', '', 0)`,
    'index',
    /1 row that the log knows nothing of/,
  ],
  [
    'a changed status',
    `update runs set status = 'failed' where id = ENDED`,
    'index',
    /"runs" disagrees/,
  ],
  [
    'a weakened request',
    `update requests set requirements = '[]'`,
    'index',
    /"requests" disagrees/,
  ],
  ['a planted vote', `insert into votes values (2, 'UADMIN2', '{}')`, 'index', /"votes" disagrees/],
])('finds %s', async (_name, tampering, kind, message) => {
  const { edit, verify } = await trail();
  edit(tampering);
  const { ok, findings } = await verify();
  expect(ok).toBe(false);
  expect(findings[0]).toMatchObject({ kind, message: expect.stringMatching(message) });
});

test('an earlier head holds as the log grows, and exposes a log that was cut short', async () => {
  const { app, edit, verify } = await trail();
  const first = await verify();
  const { id } = await app.run('orders');
  const second = await verify({ head: first.head });
  expect(second.ok).toBe(true);

  edit(
    `${forget(`'${id}'`)} delete from events where stream = 'system' and seq > ${parseInt(first.head)}`,
  );
  expect(await verify()).toMatchObject({ ok: true, head: first.head });
  expect((await verify({ head: second.head })).findings).toMatchObject([
    { kind: 'head', message: expect.stringContaining('cut short') },
  ]);
});

test('with no key, only an earlier head exposes a log that was rewritten throughout', async () => {
  const { edit, verify } = await trail();
  const { head } = await verify();
  edit(blameAnother);
  edit(rehash);
  expect((await verify()).ok).toBe(true);
  expect((await verify({ head })).findings).toMatchObject([{ kind: 'head' }]);
});

test('runs that are under way meanwhile cause no findings', async () => {
  const { app, verify } = await trail(keyed);
  let busy = true;
  const running = Promise.all(Array.from({ length: 20 }, () => app.run('orders'))).finally(
    () => (busy = false),
  );
  do expect((await verify()).findings).toEqual([]);
  while (busy);
  await running;
});

describe('with a key', () => {
  const strip = 'update events set signature = null;';
  const kinds = ({ findings }) => [...new Set(findings.map(({ kind }) => kind))];

  test.each([
    ['rewritten', [blameAnother, rehash]],
    ['stripped', [strip]],
    ['rewritten and stripped', [blameAnother, rehash, strip]],
    ['stripped in one run', [`update events set signature = null where stream = LIVE`]],
  ])('a log that was %s fails, also after more is signed', async (_name, changes) => {
    const { app, edit, verify } = await trail(keyed);
    for (const change of changes) edit(change);
    expect(kinds(await verify())).toEqual(['signature']);
    await app.run('orders');
    expect(kinds(await verify())).toEqual(['signature']);
  });

  test('a log rewritten to look as if it was never signed fails, and verifying does not sign it', async () => {
    const { project, edit } = await trail(keyed);
    edit(`${strip} update events set type = 'run.anchored',
      data = (select data from events where type = 'run.anchored') where type = 'signing.began'`);
    edit(rehash);
    // Starting the app would now record, and sign, a change of config.
    project.writeConfig({ timezone: 'Asia/Seoul' });
    const { code, json } = await skillrail(project, 'audit verify --json', keyed);
    expect(code).toBe(1);
    expect(json.findings).toMatchObject([
      { message: expect.stringContaining('No signature covers') },
    ]);
  });

  test('an older log verifies once signed events cover it, and is then closed to unsigned ones', async () => {
    const { project, app, live, edit } = await trail();
    await app.close();
    const signing = await project.open({ env: keyed });
    const verify = () => signing.audit.verify({}, OPERATOR);
    expect(kinds(await verify())).toEqual(['signature']);

    await signing.run('orders');
    const covered = await verify();
    expect(covered).toMatchObject({ ok: true, signatures: 'checked' });
    expect(covered.unsigned_events).toBeGreaterThan(0);

    edit(append(live));
    await signing.answer(await signing.runs.view(live), 'UADMIN1');
    expect((await verify()).findings).toMatchObject([{ kind: 'signature', subject: live }]);
  });

  test('another key fails, and no key says that signatures went unchecked', async () => {
    const { project } = await trail(keyed);
    const wrong = await skillrail(project, 'audit verify', { SKILLRAIL_AUDIT_KEY: 'another-key' });
    expect(wrong).toMatchObject({ code: 1, stdout: expect.stringContaining('not the key') });
    const none = await skillrail(project, 'audit verify');
    expect(none).toMatchObject({ code: 0, stdout: expect.stringContaining('were not checked') });
  });
});

test('the command prints a head that it takes back, and refuses what it cannot check', async () => {
  const { project, app } = await trail();
  const [, head] = /Head: (\S+)/.exec((await skillrail(project, 'audit verify')).stdout);
  expect((await skillrail(project, `audit verify --head ${head}`)).code).toBe(0);
  expect((await skillrail(project, `audit verify --head 9${head}`)).code).toBe(1);
  expect((await skillrail(project, 'audit verify --head 12')).code).toBe(2);

  await app.close();
  rmSync(app.config.state);
  expect(await skillrail(project, 'audit verify')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no state at'),
  });
});
