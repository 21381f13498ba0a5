import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEmulator } from 'emulate';
import { decodeJwt, jwtVerify } from 'jose';
import { Secrets } from '../../src/core/secrets/index.js';
import { doctor, lines } from '../cli/doctor/support.js';
import { skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';
import { failureOf, fakeService, instantClock, openTool } from './http/fake-service.js';
import { isPost, projectOf } from './jobs/through-engine.js';

const MINUTE = 60_000;
const newKeys = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
const keys = newKeys();
/** PKCS #1, as GitHub hands it out. */
const pemOf = ({ privateKey }) => privateKey.export({ type: 'pkcs1', format: 'pem' });
const PEM = pemOf(keys);
const app = { app_id: 42, private_key: PEM };
const INSTALLATIONS = { 'acme/shop': 1, 'acme/ops': 1, 'labs/shop': 2 };
const isSignIn = ({ path }) => path.endsWith('/access_tokens');

/** GitHub's rules for an app's JWT and for its installations' tokens. `answer` does the rest. */
function gitHub(clock, answer = () => ({ json: [] }), permissions = {}) {
  const issued = new Map();
  const refuse = (status, message) => ({ status, json: { message } });
  const refusalOf = (bearer) =>
    jwtVerify(bearer, keys.publicKey, { currentDate: new Date(clock.now()) }).then(
      ({ payload: { iat, exp } }) =>
        (iat > clock.now() / 1000 || exp > clock.now() / 1000 + 600) &&
        refuse(401, "'Expiration time' claim ('exp') is too far in the future"),
      () => refuse(401, `Could not decode ${bearer}`),
    );
  const respond = async (request) => {
    const { path, headers } = request;
    const bearer = headers.authorization.replace('Bearer ', '');
    const installation = INSTALLATIONS[path.split('/').slice(2, 4).join('/')];
    if (isSignIn(request) || path.endsWith('/installation')) {
      if (decodeJwt(bearer).iss !== '42') return refuse(404, 'Integration not found');
      const refusal = await refusalOf(bearer);
      if (refusal) return refusal;
      const id = isPost(request) ? Number(path.split('/')[3]) : installation;
      if (![1, 2].includes(id)) return refuse(404, 'Not Found');
      if (!isPost(request)) return { json: { id } };
      const token = `v1.${Math.random().toString(16).slice(2)}`;
      issued.set(token, { id, until: clock.now() + 60 * MINUTE });
      return { status: 201, json: { token, permissions } };
    }
    const held = issued.get(bearer);
    if (!held || held.until <= clock.now()) return refuse(401, 'Bad credentials');
    return held.id === installation ? answer(request, bearer) : refuse(404, 'Not Found');
  };
  return { respond, issued };
}

async function open({ settings = {}, name = 'github_list_deployments', answer, env } = {}) {
  const clock = instantClock();
  const { respond, issued } = gitHub(clock, answer);
  const { url, requests } = await fakeService(respond);
  const tool = openTool(name, { github: { url, ...app, ...settings } }, { clock, env });
  return { ...tool, requests, issued };
}

const shop = { repository: 'acme/shop' };
const dispatch = { repository: 'acme/ops', workflow: 'restart.yml' };
const isDispatch = ({ path }) => path.endsWith('/dispatches');

test('one token serves many calls, and is renewed before its hour is over', async () => {
  const { call, clock, issued, requests } = await open();
  const issuedAfter = async (minutes) => {
    await clock.sleep(minutes * MINUTE);
    await call(shop);
    return issued.size;
  };
  expect([await issuedAfter(0), await issuedAfter(50), await issuedAfter(8)]).toEqual([1, 1, 2]);
  expect(requests.filter(({ path }) => path.endsWith('/deployments'))).toHaveLength(3);
});

test('calls that start together share one token', async () => {
  const { call, issued } = await open();
  await Promise.all([call(shop), call(shop), call(shop)]);
  expect(issued.size).toBe(1);
});

test('a permission that was just granted works at the next call', async () => {
  let first;
  const answer = (_, token) =>
    token === (first ??= token)
      ? { status: 403, json: { message: 'Resource not accessible by integration' } }
      : { json: [] };
  const { call } = await open({ answer });
  expect((await failureOf(call(shop))).message).toContain('403');
  expect((await call(shop)).deployments).toEqual([]);
});

test("each account's repositories get that account's token", async () => {
  const { call, issued } = await open();
  for (const repository of ['acme/shop', 'labs/shop', 'acme/shop']) await call({ repository });
  expect([...issued.values()].map(({ id }) => id)).toEqual([1, 2]);
});

test('an installation that the config names is not looked up', async () => {
  const settings = { app_id: '${ID}', installation_id: '${INSTALLATION}' };
  const { call, requests } = await open({ settings, env: { ID: '42', INSTALLATION: '1' } });
  await call(shop);
  expect(requests[0].path).toBe('/app/installations/1/access_tokens');
});

test('after a token is revoked, a write is made once with a new one', async () => {
  let started = 0;
  const answer = () => (started++, { status: 204 });
  const { call, issued } = await open({ name: 'github_dispatch_workflow', answer });
  await call(dispatch);
  issued.clear();
  expect([(await call(dispatch)).status, started]).toEqual(['queued', 2]);
});

test('a write that fails under a good token is not sent again', async () => {
  const replies = [{ status: 204 }, { status: 502 }];
  const answer = () => replies.shift();
  const { call, requests } = await open({ name: 'github_dispatch_workflow', answer });
  await call(dispatch);
  expect(await failureOf(call(dispatch))).toMatchObject({ uncertain: true });
  expect(requests.filter(isDispatch)).toHaveLength(2);
});

test('trouble while signing in passes, and leaves no write in doubt', async () => {
  const { url, requests } = await fakeService({ status: 503 });
  const github = { url, ...app, installation_id: 1 };
  const error = await failureOf(openTool('github_dispatch_workflow', { github }).call(dispatch));
  expect(error).toMatchObject({ isTransient: true, uncertain: false });
  expect(requests.filter(isDispatch)).toEqual([]);
});

test('a wait that outlasts its token goes on with the next', async () => {
  let looks = 0;
  const answer = (request) => {
    if (isPost(request)) return { json: { workflow_run_id: 7, html_url: 'the-run' } };
    if (++looks === 1) void opened.clock.sleep(61 * MINUTE);
    const [status, conclusion] = looks < 3 ? ['in_progress', null] : ['completed', 'success'];
    return { json: { id: 7, display_title: '', status, conclusion, html_url: 'the-run' } };
  };
  const opened = await open({ name: 'github_dispatch_workflow', answer });
  expect((await opened.call({ ...dispatch, wait: '2h' })).succeeded).toBe(true);
  expect(opened.issued.size).toBe(2);
});

test.each([
  ['with Windows line ends', PEM.replaceAll('\n', '\r\n')],
  ['with \\n for its line ends', PEM.replaceAll('\n', '\\n')],
  ['folded onto one line', PEM.replaceAll('\n', ' ')],
  ['without line ends', PEM.replaceAll('\n', '')],
  ['in the quotes that --env-file keeps', JSON.stringify(PEM)],
  ['escaped twice', PEM.replaceAll('\n', '\\\\n')],
  ['indented', PEM.replaceAll(/^/gm, '    ')],
  ['in Base64', btoa(PEM).replaceAll(/.{76}/g, '$&\n')],
  ['as PKCS #8', keys.privateKey.export({ type: 'pkcs8', format: 'pem' })],
])('a key %s signs in', async (_, private_key) => {
  const { call } = await open({ settings: { private_key } });
  expect((await call(shop)).deployments).toEqual([]);
});

test('a key may be in a file that a variable names', async () => {
  const KEY_FILE = makeProject({ files: { 'app.pem': `\uFEFF${PEM}` } }).path('app.pem');
  const { call } = await open({ settings: { private_key: '${KEY}' }, env: { KEY_FILE } });
  expect((await call(shop)).deployments).toEqual([]);
});

test.each([
  [{ private_key: './app.pem' }, shop, /not an RSA key.*GITHUB_PRIVATE_KEY_FILE/],
  [{ private_key: pemOf(newKeys()) }, shop, /401: Could not decode \[secret\].*key of the app 42/],
  [{ private_key: PEM.split('\n')[0] }, shop, /cut off.*double quotes/],
  [{ private_key: keys.publicKey.export({ type: 'spki', format: 'pem' }) }, shop, /not an RSA/],
  [{ app_id: 43 }, shop, /knows no app 43.*app_id/],
  [{ installation_id: 9 }, shop, /no installation 9.*installation_id/],
  [{}, { repository: 'acme/other' }, /not installed on acme\/other/],
])('a wrong setting is named: %#', async (settings, input, said) => {
  const { message, fix } = await failureOf((await open({ settings })).call(input));
  expect(`${message} ${fix}`).toMatch(said);
});

describe('doctor', () => {
  const everything = {
    contents: 'write',
    pull_requests: 'write',
    checks: 'read',
    statuses: 'read',
    deployments: 'read',
    actions: 'write',
  };
  const shown = { json: { full_name: 'acme/shop' } };
  async function findings(respond, settings) {
    const { url } = await fakeService(respond);
    const connectors = { github: { url, ...shop, ...settings } };
    return (await doctor(makeProject({ config: { connectors } }))).of('connectors');
  }

  test.each([
    [everything, []],
    [
      { ...everything, actions: 'read', deployments: undefined },
      [
        /^warning .*lacks deployments=read and actions=write, so github_list_deployments and github_dispatch_workflow will/,
      ],
    ],
  ])("names the tools that an app's permissions leave out (%#)", async (granted, warnings) => {
    const { respond } = gitHub(Date, () => shown, granted);
    expect(await findings(respond, app)).toEqual(lines(/^ok .*acme\/shop/, ...warnings));
  });

  test.each([
    [{ private_key: 'SHA256:fingerprint' }, Date, /^failed .*not an RSA key/],
    [{ app_id: 7 }, Date, /^failed .*knows no app 7/],
    [{ repository: 'acme/other' }, Date, /^failed .*not installed on acme\/other/],
    [{}, { now: () => Date.now() - 30 * MINUTE }, /^failed .*clock differs/],
  ])('says why an app cannot sign in (%#)', async (settings, clock, line) => {
    expect(await findings(gitHub(clock).respond, { ...app, ...settings })).toEqual(lines(line));
  });

  test.each([
    [{ token: 'ghp_classic' }, { 'x-oauth-scopes': 'read:org, repo' }, []],
    [{ token: 'ghp_classic' }, { 'x-oauth-scopes': 'public_repo' }, [/lacks the scope repo/]],
    [{ token: 'github_pat_fine' }, {}, [/^warning .*cannot read checks/]],
    [{ token: 'ghs_hourly' }, {}, [/^warning .*expires within an hour/]],
    [
      { token: 'ghp_classic', app_id: 42 },
      {},
      [/^warning .*App's settings are incomplete.*private_key/],
    ],
  ])('says what %j cannot do', async (settings, headers, warnings) => {
    expect(await findings({ ...shown, headers }, settings)).toEqual(lines(/^ok/, ...warnings));
  });
});

test('half of an app says what is missing', () => {
  expect(openTool('github_get_pr', { github: { app_id: 42 } }).tool.needs).toBe(
    'connectors.github.token (or app_id with private_key)',
  );
});

test.each([
  ['integration', 'deployments=read', /the permission deployments=read/],
  ['personal access token', 'checks=read', /fine-grained token cannot read checks/],
])('a 403 for an %s says how to get %s', async (kind, wanted, fix) => {
  const { url } = await fakeService({
    status: 403,
    headers: { 'x-accepted-github-permissions': wanted },
    json: { message: `Resource not accessible by ${kind}` },
  });
  const { call } = openTool('github_list_deployments', { github: { url, token: 'github_pat_1' } });
  expect((await failureOf(call(shop))).fix).toMatch(fix);
});

describe('an issued token is a secret', () => {
  test.each([
    ['an error', (token) => ({ status: 400, json: { message: `No ${token}` } })],
    ['a result', (token) => ({ json: { workflow_run_id: 7, html_url: `run?as=${token}` } })],
  ])('in %s', async (_, reply) => {
    const { respond, issued } = gitHub(Date, (_, token) => reply(token));
    const { url } = await fakeService(respond);
    const step = { outputs: ['url'] };
    const project = projectOf(
      'github_dispatch_workflow',
      dispatch,
      { github: { url, ...app } },
      step,
    );
    const { stdout, stderr } = await skillrail(project, 'run job --as UMEMBER --json');
    const stored = readdirSync(project.folder, { withFileTypes: true, recursive: true })
      .filter((entry) => entry.isFile() && entry.name !== 'skillrail.yml')
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
    expect(stdout).toContain('[secret]');
    expect(stored.join()).toContain('[secret]');
    for (const secret of [[...issued.keys()][0], PEM.split('\n')[2]])
      expect([stdout, stderr, ...stored].join()).not.toContain(secret);
  });

  test("in GitHub's long form, wherever it is pasted", () => {
    const token = ['ghs_42_eyJhbGciOiJFUzI1NiJ9', 'eyJpc3MiOiI0MiJ9', 'c2ln-bmF0_dXJl'].join('.');
    expect(new Secrets([]).redactText(`Use ${token}.`)).toBe('Use [secret].');
  });
});

test('a GitHub that this project did not write takes the app, and only with its key', async () => {
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    seed: {
      github: {
        orgs: [{ login: 'acme' }],
        repos: [{ owner: 'acme', name: 'shop', private: true, auto_init: true }],
        apps: [
          {
            ...app,
            slug: 'skillrail',
            name: 'Skillrail',
            permissions: { contents: 'read', metadata: 'read' },
            installations: [{ installation_id: 7, account: 'acme', repository_selection: 'all' }],
          },
        ],
      },
    },
  });
  onCleanup(() => emulator.close());
  const url = `http://127.0.0.1:${new URL(emulator.url).port}`;
  const readWith = (private_key) =>
    openTool(
      'github_get_file',
      { github: { url, ...app, private_key } },
      { clock: instantClock(Date.now()) },
    ).call({ ...shop, path: 'README.md' });

  expect((await readWith(PEM)).content).toContain('shop');
  expect((await failureOf(readWith(pemOf(newKeys())))).message).toContain('401');
});
