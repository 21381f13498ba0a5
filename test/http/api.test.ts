import { generateKeyPairSync } from 'node:crypto';
import { UnsecuredJWT } from 'jose';
import { startWorkspace } from '../slack/workspace.js';
import { eventually, skillrail } from '../support/cli.js';
import { call, jwt, sign } from './client.js';

const greet = `
permissions: [deployer]
inputs: [{ name: who, type: string, required: true }, { name: times, type: integer, default: 1 }]
steps: [{ id: say, action: render, template: 'Hello {{inputs.who}}', outputs: [text] }]`;

const salaries = (last) => `
permissions: [deployer]
steps:
  - { id: read, action: database_query, query: SELECT pay FROM staff, approval: {}, outputs: [rows] }
  - ${last}`;

const skills = {
  greet,
  wave: greet,
  whisper: `reply_to: dm${greet}`,
  salaries: salaries(`{ id: end, action: stop, message: '{{rows}}' }`),
  broken: salaries(`{ id: end, action: execute_code, code: 'raise ValueError(str({{rows}}))' }`),
  hire: `
permissions: [deployer]
steps: [{ id: add, action: database_insert, database: production, table: staff, rows: [{ pay: 1 }] }]`,
};
const hello = { skill: 'greet', inputs: { who: '세계' } };

async function setUp({ http = { jwt }, limits = {} } = {}) {
  const roles = { admin: ['U01ADMIN', 'auditor'], deployer: ['ci', 'cron', 'U01MEMBER'] };
  const workspace = await startWorkspace({
    skills,
    sql: 'CREATE TABLE staff (pay); INSERT INTO staff VALUES (987654321)',
    extraScopes: ['users:read.email'],
    config: { roles, http, limits },
  });
  const url = `${workspace.bot().url}/api/runs`;
  const read = async (sub, id) => call(`${url}/${id}`, { token: await sign({ sub }) });
  return {
    ...workspace,
    url,
    read,
    start: async (sub, body = hello, key?) =>
      call(url, { token: await sign({ sub }), body, headers: key && { 'idempotency-key': key } }),
    /** The run's document, once it has this status. */
    reached: (status, { body: { requester, run_id } }) =>
      eventually(async () => {
        const { body } = await read(requester, run_id);
        return body.status === status && body;
      }),
  };
}

test('a service starts a run, and reads what the command line would print', async () => {
  const { start, reached, project, runs } = await setUp();
  const started = await start('ci');
  const { run_id } = started.body;
  expect(started).toMatchObject({ status: 202, headers: { location: `/api/runs/${run_id}` } });
  const document = await reached('completed', started);
  expect(document).toMatchObject({ requester: 'ci', outputs: { text: 'Hello 세계' } });
  expect(document).toEqual((await skillrail(project, `runs show ${run_id} --json`)).json);
  expect(await runs()).toMatchObject([{ via: 'api', requester: { roles: ['deployer'] } }]);
});

describe('tokens', () => {
  test('one that is not exactly right starts and reads nothing', async () => {
    const { url, runs } = await setUp({ http: { jwt: { ...jwt, issuer: 'login' } } });
    const claims = { sub: 'ci', iss: 'login' };
    const tokens = [
      ['no bearer token', undefined],
      ['Invalid Compact JWS', 'nonsense'],
      ['signature', await sign(claims, { key: Buffer.alloc(32) })],
      ['"alg"', await sign(claims, { alg: 'HS512' })],
      ['"alg"', new UnsecuredJWT({ ...claims, aud: jwt.audience, exp: 9e9 }).encode()],
      ['"exp"', await sign({ ...claims, exp: undefined })],
      ['"exp"', await sign({ ...claims, exp: Date.now() / 1000 - 5 })],
      ['"nbf"', await sign({ ...claims, nbf: Date.now() / 1000 + 300 })],
      ['"aud"', await sign({ ...claims, aud: undefined })],
      ['"aud"', await sign({ ...claims, aud: 'another' })],
      ['"iss"', await sign({ ...claims, iss: undefined })],
      ['"iss"', await sign({ ...claims, iss: 'another' })],
      ['"sub"', await sign({ ...claims, sub: undefined })],
      ['"sub"', await sign({ ...claims, sub: ['ci'] })],
    ];
    for (const [cause, token] of tokens) {
      const refusal = {
        status: 401,
        headers: { 'www-authenticate': 'Bearer' },
        body: { code: 'unauthenticated', cause: expect.stringContaining(cause) },
      };
      expect(await call(url, { token, body: hello })).toMatchObject(refusal);
      expect(await call(`${url}/any`, { token })).toMatchObject(refusal);
    }
    expect(await runs()).toEqual([]);
    expect((await call(url, { token: await sign(claims), body: hello })).status).toBe(202);
  });

  test.each([
    ['RS256', 'rsa', { modulusLength: 2048 }],
    ['ES256', 'ec', { namedCurve: 'P-256' }],
    ['ES384', 'ec', { namedCurve: 'P-384' }],
    ['ES512', 'ec', { namedCurve: 'P-521' }],
    ['EdDSA', 'ed25519', {}],
  ])('a public key takes %s, and is no secret to sign with', async (alg, type, options) => {
    const { publicKey, privateKey } = generateKeyPairSync(type, options);
    const pem = publicKey.export({ type: 'spki', format: 'pem' });
    const { url } = await setUp({ http: { jwt: { public_key: pem, audience: jwt.audience } } });
    const statusWith = async (signer) =>
      (await call(url, { token: await sign({ sub: 'ci' }, signer), body: hello })).status;
    expect(await statusWith({ alg, key: privateKey })).toBe(202);
    expect(await statusWith({ alg: 'HS256', key: Buffer.from(pem) })).toBe(401);
  });
});

test('roles come from the config, whatever the token claims', async () => {
  const { url, bot } = await setUp();
  const statusOf = async (sub) => {
    const token = await sign({ sub, role: 'deployer', roles: ['deployer'], via: 'cli' });
    return (await call(url, { token, body: hello })).status;
  };
  for (const sub of ['ci', 'U01MEMBER', 'member@example.com'])
    expect(await statusOf(sub)).toBe(202);
  const refused = ['U01OTHER', 'auditor', 'deployer', 'trigger', 'nobody@example.com'];
  for (const sub of refused) expect([sub, await statusOf(sub)]).toEqual([sub, 403]);

  const { records } = await bot().app.audit.search({}, { id: 'operator', via: 'cli' });
  const denials = records.filter(({ status, origin }) => status === 'denied' && origin === 'api');
  expect(denials.map(({ user_id }) => user_id).sort()).toEqual(refused.sort());
});

test('while Slack cannot say who someone is, a request is kept, and later runs or is refused', async () => {
  const { start, read, slack, runs, restart, bot } = await setUp();
  const end = slack.faults.inject({ kind: 'outage', method: 'users.info' });
  const [allowed, refused] = [await start('U01MEMBER', hello, 'once'), await start('U01OTHER')];
  const waiting = {
    status: 'waiting',
    steps: [],
    waiting: [{ reason: expect.stringContaining('Slack') }],
  };
  for (const answer of [allowed, refused])
    expect(answer).toMatchObject({ status: 202, body: waiting });
  const id = allowed.body.run_id;
  expect((await start('U01MEMBER', hello, 'once')).body.run_id).toBe(id);
  expect((await start('U01MEMBER', { ...hello, skill: 'wave' }, 'once')).status).toBe(409);
  expect((await read('U01MEMBER', id)).body).toMatchObject(waiting);
  const later = { status: 503, headers: { 'retry-after': '10' }, body: { code: 'unavailable' } };
  expect(await read('U01OTHER', id)).toMatchObject(later);
  expect(await runs()).toEqual([]);

  await restart();
  end();
  const ended = (sub, { body }) =>
    eventually(async () => {
      const token = await sign({ sub });
      const run = (await call(`${bot().url}/api/runs/${body.run_id}`, { token })).body;
      return ['completed', 'denied'].includes(run.status) && run;
    });
  expect(await ended('U01MEMBER', allowed)).toMatchObject({ outputs: { text: 'Hello 세계' } });
  expect(await ended('U01OTHER', refused)).toMatchObject({ status: 'denied', steps: [] });
  expect(await runs()).toHaveLength(1);
});

test('a kept request fails, and is not denied, when Slack stays silent past the limit', async () => {
  const { start, read, slack, clock, runs } = await setUp({ limits: { lookup_time: '2m' } });
  slack.faults.inject({ kind: 'outage', method: 'users.info' });
  const id = (await start('U01MEMBER')).body.run_id;
  clock.jump(120_000);
  await eventually(async () => (await read('U01MEMBER', id)).body.status !== 'waiting');
  expect((await read('U01MEMBER', id)).body).toMatchObject({
    status: 'failed',
    error_code: 'unverified',
  });
  expect(await runs()).toEqual([]);
});

test('a bad request gets its status, its cause and a fix, and makes no run', async () => {
  const { start, runs } = await setUp();
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  for (const [body, status, code, cause] of [
    ['skill=greet', 400, 'invalid_input', 'not JSON'],
    [[], 400, 'invalid_input', 'not an object'],
    [{}, 400, 'invalid_input', '"skill" must be'],
    [{ ...hello, as: 'U01ADMIN' }, 400, 'invalid_input', '"as" is not expected'],
    [{ skill: 'greet', inputs: [] }, 400, 'invalid_input', '"inputs" must be'],
    [{ skill: 'greet' }, 400, 'invalid_input', 'who is required'],
    [`{"skill": "greet", "inputs": {"who": ${deep}}}`, 400, 'invalid_input', '"who" must be one'],
    [{ skill: 'gret' }, 404, 'not_found', 'no skill named "gret"'],
    [{ skill: 'x'.repeat(500_000) }, 404, 'not_found', 'xxx…'],
    [{ skill: 'x'.repeat(2_000_000) }, 413, 'limit_exceeded', 'larger than 1,048,576 bytes'],
  ]) {
    expect(await start('ci', body)).toMatchObject({
      status,
      body: { code, cause: expect.stringContaining(cause), fix: expect.stringMatching(/\w/) },
    });
  }
  expect(await runs()).toEqual([]);
});

test('a full queue gets 503, but a repeat still gets its run', async () => {
  const { start, bot } = await setUp({ limits: { queued_runs: 1 } });
  await bot().app.worker.stop(0);
  expect((await start('ci', hello, 'k')).status).toBe(202);
  expect(await start('ci')).toMatchObject({ status: 503, headers: { 'retry-after': '10' } });
  expect((await start('ci', hello, 'k')).status).toBe(202);
});

describe('Idempotency-Key', () => {
  test('repeats get the first run, also at once and after a restart', async () => {
    const { start, restart, bot, runs } = await setUp();
    const answers = await Promise.all(Array.from({ length: 10 }, () => start('ci', hello, 'k')));
    await restart();
    answers.push(
      await call(`${bot().url}/api/runs`, {
        token: await sign({ sub: 'ci' }),
        body: { inputs: { times: 1, ...hello.inputs }, skill: 'greet' },
        headers: { 'idempotency-key': 'k' },
      }),
    );
    const [only, ...others] = await runs();
    expect([answers.map(({ body }) => body.run_id), others]).toEqual([Array(11).fill(only.id), []]);
  });

  test('another subject, another key and no key each get their own', async () => {
    const { start, runs } = await setUp();
    for (const [sub, key] of [['ci', 'k'], ['cron', 'k'], ['ci', 'K'], ['ci'], ['ci']]) {
      await start(sub, hello, key);
    }
    expect(await runs()).toHaveLength(5);
  });

  test('the same key with another body is a conflict', async () => {
    const { start, runs } = await setUp();
    await start('ci', hello, 'k');
    for (const change of [{ skill: 'wave' }, { inputs: { who: 'else' } }]) {
      expect(await start('ci', { ...hello, ...change }, 'k')).toMatchObject({
        status: 409,
        body: { code: 'conflict' },
      });
    }
    expect(await runs()).toHaveLength(1);
  });
});

describe('reading', () => {
  test('is for the requester and admins; to others the run might as well not exist', async () => {
    const { start, read, reached, slack, clock } = await setUp();
    const document = await reached('completed', await start('member@example.com'));
    const id = document.run_id;
    for (const sub of ['U01MEMBER', 'member@example.com', 'U01ADMIN', 'auditor']) {
      expect((await read(sub, id)).body).toEqual(document);
    }

    const { status, body } = await read('U01ADMIN', 'no-such-run');
    expect(status).toBe(404);
    slack.changeUser('U01MEMBER', { deactivated: true });
    slack.changeUser('U01ADMIN', { guest: true });
    clock.jump(60_000);
    for (const sub of ['ci', 'U01OTHER', 'unlisted', 'U01MEMBER', 'U01ADMIN']) {
      expect(await read(sub, id)).toMatchObject({ status, body });
    }
  });

  test.each([
    ['salaries', 'completed'],
    ['broken', 'failed'],
  ])('an admin sees that the confidential /%s %s, and none of its data', async (skill, status) => {
    const { start, read, reached, bot } = await setUp();
    const started = await start('ci', { skill });
    const { approval_id, run_id } = await reached('waiting_approval', started);
    const admin = { id: 'U01ADMIN', via: 'slack' };
    await bot().app.runs.decide(approval_id, admin, { choice: 'approve' });

    const own = await reached(status, started);
    expect(own.message ?? own.error).toContain('987654321');
    const { body } = await read('U01ADMIN', run_id);
    expect(body).toMatchObject({ status, outputs: null, withheld: true });
    expect(JSON.stringify(body)).not.toMatch(/987654321|1 row/);
  });

  test('nor the data of a skill that replies by DM', async () => {
    const { start, read, reached } = await setUp();
    const { run_id } = await reached(
      'completed',
      await start('ci', { ...hello, skill: 'whisper' }),
    );
    expect((await read('auditor', run_id)).body).toMatchObject({ outputs: null, withheld: true });
  });
});

test('a write waits for a person, and the API has no way to decide it', async () => {
  const { start, reached, url, project } = await setUp();
  const started = await start('ci', { skill: 'hire' });
  const { run_id } = await reached('waiting_approval', started);
  const approval = { token: await sign({ sub: 'U01ADMIN' }), body: { choice: 'approve' } };
  expect((await call(`${url}/${run_id}`, approval)).status).toBe(405);
  expect((await call(`${url}/${run_id}/approve`, approval)).status).toBe(404);
  expect(project.query('SELECT * FROM staff')).toHaveLength(1);
});
