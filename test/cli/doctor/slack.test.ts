import { systemClock } from '../../../src/core/system.js';
import { manifestYaml } from '../../../src/slack/manifest.js';
import { makeProject } from '../../support/project.js';
import { fakeService } from '../../tools/http/fake-service.js';
import { answering, doctor, hello, installed, lines } from './support.js';

const URL_OF_BOT = 'https://bot.example.com/slack/events';

describe('tokens', () => {
  test.each([
    [
      'swapped',
      ({ botToken, appToken }) => ({ SLACK_BOT_TOKEN: appToken, SLACK_APP_TOKEN: botToken }),
      [/^failed .*not_allowed_token_type.*xoxb/, /^failed .*not_allowed_token_type.*xapp/],
    ],
    ['revoked', () => ({ SLACK_BOT_TOKEN: 'xoxb-gone' }), [/^failed .*invalid_auth/, /^ok/]],
    [
      'absent',
      () => ({ SLACK_BOT_TOKEN: '', SLACK_APP_TOKEN: '' }),
      [/^failed .*not set/, /^failed .*no way to reach/],
    ],
  ])('%s ones fail, and what needs them is skipped', async (_, change, expected) => {
    const project = makeProject();
    const { slack, env } = await installed(project);
    const { of } = await doctor(project, { ...env, ...change(slack) });
    expect(of('slack_tokens')).toEqual(lines(...expected));
    for (const line of [...of('scopes'), ...of('channels'), ...of('roles')])
      expect(line).toMatch(/^skipped .*without a working SLACK_BOT_TOKEN/);
  });

  test.each([
    [
      "a person's token",
      answering('auth.test', (body) => ({ ...body, bot_id: undefined })),
      [/^failed .*not a bot's/, /^ok/],
    ],
    [
      'tokens of two apps',
      answering('bots.info', () => ({ ok: true, bot: { app_id: 'A0OTHER' } })),
      [/^ok/, /^failed .*A0PLAYGROUND, and SLACK_BOT_TOKEN to A0OTHER/],
    ],
  ])('%s fail', async (_, fetch, expected) => {
    const project = makeProject();
    const { env } = await installed(project);
    expect((await doctor(project, env, { fetch })).of('slack_tokens')).toEqual(lines(...expected));
  });

  test.each([
    ['outage', /^failed .*HTTP 503/],
    ['rate_limit', /^skipped .*Try again in 1s/],
  ])('in an %s', async (kind, expected) => {
    const project = makeProject();
    const { slack, env } = await installed(project);
    slack.faults.inject({ kind });
    expect((await doctor(project, env)).of('slack_tokens')).toEqual(lines(expected, expected));
  });

  test.each([
    (token) => ({ text: `<html>${token}</html>` }),
    (token) => ({ status: 502, text: token }),
    (token) => ({ json: { ok: false, error: token } }),
    (token) => ({ json: { ok: true, bot_id: 'B1', user: token, team: token } }),
  ])('none is shown when a server sends it back (%#)', async (echo) => {
    const { url, requests } = await fakeService(({ headers }) =>
      echo(headers.authorization.slice('Bearer '.length)),
    );
    const tokens = {
      SLACK_BOT_TOKEN: 'plain_bot',
      SLACK_APP_TOKEN: 'plain_app',
      SLACK_CONFIG_TOKEN: 'plain_config',
    };
    const { results } = await doctor(makeProject(), {
      ...tokens,
      SLACK_APP_ID: 'A1',
      SLACK_API_URL: url,
    });
    expect(new Set(requests.map(({ headers }) => headers.authorization)).size).toBe(3);
    expect(JSON.stringify(results)).not.toContain('plain_');
  });
});

test('a scope that the config came to need is missing, and unlisted scopes are not taken on trust', async () => {
  const project = makeProject();
  const { env } = await installed(project);
  project.writeConfig({ roles: { admin: ['@leads'] } });
  expect((await doctor(project, env)).of('scopes')).toEqual(
    lines(/^failed .*lacks usergroups:read\..*reinstall/),
  );
  const fetch = answering('auth.test', (body) => body);
  expect((await doctor(project, env, { fetch })).of('scopes')).toEqual(lines(/^skipped/));
});

describe('channels', () => {
  const post = (id, channel) => ({ id, action: 'slack_send_message', text: 'Hi', channel });

  test('each that a trigger, a post or on_failure names is looked at, from one listing', async () => {
    const project = makeProject({
      skills: {
        watch: {
          trigger: { type: 'slack_message', channel: '#alerts' },
          on_failure: '#hidden',
          inputs: [{ name: 'where', type: 'channel', default: '#ops' }],
          steps: [
            post('a', '#ops'),
            post('b', 'Ops'),
            post('c', '#partners'),
            post('d', 'member@example.com'),
            post('e', 'UGONE'),
            post('f', '{{ inputs.where }}'),
            post('g', '{{ context.user.id }}'),
          ],
          finally: [post('h', 'C0MISSING')],
        },
      },
    });
    const channels = [
      { name: 'ops', private: true },
      { name: 'alerts', botIsMember: false },
      { name: 'hidden', private: true, botIsMember: false },
      { name: 'partners', extShared: true },
    ];
    const { slack, env } = await installed(project, { channels });
    expect((await doctor(project, env)).of('channels')).toEqual(
      lines(
        /^failed #alerts: The bot is a member of no such channel. Used by watch \(trigger\).*\/invite @Skillrail/,
        /^failed #hidden: .*no such channel.*on_failure.*\/invite @Skillrail/,
        /^ok #ops: .*step a.*step b/,
        /^failed #partners: .*shared with another organisation/,
        /^ok member@example.com/,
        /^failed UGONE/,
        /^failed C0MISSING: .*step h/,
        /^skipped watch \(step f\)/,
      ),
    );
    expect(slack.calls.filter(({ method }) => method === 'users.conversations')).toHaveLength(1);
    project.writeConfig({ allow_external_channels: true });
    expect((await doctor(project, env)).of('channels')[3]).toMatch(/^ok #partners/);
  });

  test('an archived one fails', async () => {
    const project = makeProject({ skills: { tell: { steps: [post('a', '#old')] } } });
    const { env } = await installed(project, { channels: [{ name: 'old' }] });
    const fetch = answering('conversations.info', ({ channel }) => ({
      ok: true,
      channel: { ...channel, is_archived: true },
    }));
    expect((await doctor(project, env, { fetch })).of('channels')).toEqual(
      lines(/^failed #old: It is archived/),
    );
  });
});

describe('the manifest', () => {
  async function setUp(options) {
    const project = makeProject({ skills: { hello, old: hello } });
    const { slack, env } = await installed(project, options);
    project.write('manifest.yml', `\uFEFF${manifestYaml(slack.manifest).replaceAll('\n', '\r\n')}`);
    const check = async (changes) => (await doctor(project, { ...env, ...changes })).of('manifest');
    return { project, check };
  }

  test('drift is named, in the file and in the app', async () => {
    const { project, check } = await setUp();
    expect(await check()).toEqual(lines(/^ok manifest.yml/, /^ok the Slack app/));
    project.writeSkill('fresh', hello);
    project.writeSkill('old', { ...hello, 'user-invocable': false });
    expect(await check()).toEqual(
      lines(
        /^failed manifest.yml: .* add the command \/fresh and remove the command \/old\./,
        /^failed the Slack app: .* add the command \/fresh\. .*--push"/,
        /^warning the Slack app: No skill needs the command \/old/,
      ),
    );
  });

  test("nobody is told to remove a withheld skill's command", async () => {
    const { project, check } = await setUp();
    project.writeSkill('old', { steps: 'oops' });
    expect(await check()).toEqual(lines(/^ok/, /^ok/));
  });

  test('a request URL is no drift, and the fix keeps it', async () => {
    const { project, check } = await setUp({ requestUrl: URL_OF_BOT });
    const overHttp = { SLACK_APP_TOKEN: '', SLACK_SIGNING_SECRET: 'signing-secret' };
    expect(await check(overHttp)).toEqual(lines(/^ok/, /^ok/));
    expect(await check()).toEqual(lines(/^ok/, /^failed .*Socket Mode is off/));
    project.writeSkill('fresh', hello);
    expect((await check(overHttp))[0]).toContain(`manifest --request-url ${URL_OF_BOT}`);
  });

  test('an app in Socket Mode fails a bot that has only a signing secret', async () => {
    const { check } = await setUp();
    expect(
      (await check({ SLACK_APP_TOKEN: '', SLACK_SIGNING_SECRET: 'signing-secret' }))[1],
    ).toMatch(/^failed .*only over HTTP/);
  });

  test.each(['', 'a: [', 'features: 3'])('a file that holds %j fails', async (text) => {
    const { project, check } = await setUp();
    project.write('manifest.yml', text);
    expect((await check())[0]).toMatch(/^failed manifest.yml: It is not a manifest/);
  });

  test('without a live configuration token the app is skipped', async () => {
    let now = Date.now();
    const { check } = await setUp({
      clock: { ...systemClock, now: () => now, monotonic: () => now },
    });
    expect((await check({ SLACK_CONFIG_TOKEN: '' }))[1]).toMatch(
      /^skipped .*takes a configuration token/,
    );
    now += 12 * 3_600_000;
    expect((await check())[1]).toMatch(/^skipped .*has expired/);
  });
});
