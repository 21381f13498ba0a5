import { existsSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { catalogOf } from '../../src/cli/catalog.js';
import { push } from '../../src/cli/push-manifest.js';
import { explain } from '../../src/core/errors.js';
import { systemClock } from '../../src/core/system.js';
import { doctor, hello, installed } from '../cli/doctor/support.js';
import { skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { failureOf, fakeService } from '../tools/http/fake-service.js';

const HERE = 'https://bot.example.com/slack/events';

async function setUp(options) {
  const project = makeProject({ skills: { hello, old: hello } });
  const { slack, env } = await installed(project, options);
  const pushing = async (flags = {}, changes = {}) => {
    const loaded = {
      config: project.loadConfig({ ...env, ...changes }),
      env: { ...env, ...changes },
    };
    return push(loaded, await catalogOf(loaded), flags);
  };
  return {
    project,
    slack,
    env,
    pushing,
    refusal: async (flags, changes) => explain(await failureOf(pushing(flags, changes))),
    updates: () => slack.calls.filter(({ method }) => method === 'apps.manifest.update').length,
    commands: () =>
      Object.fromEntries(
        slack.manifest.features.slash_commands.map(({ command, url }) => [command, url]),
      ),
  };
}

test('the command says what changed, and an app on HTTP stays there, in the file too', async () => {
  const { project, env, commands, updates } = await setUp({ requestUrl: HERE });
  project.writeSkill('fresh', hello);
  project.writeSkill('hello', { ...hello, description: 'Greets' });

  const checked = await skillrail(project, 'manifest --push --check --json', env);
  expect(checked.code).toBe(1);
  expect(checked.json.push).toMatchObject({
    updated: false,
    changes: [{ action: 'add', part: 'the command /fresh' }, { action: 'change' }],
  });
  expect([updates(), existsSync(project.path('manifest.yml'))]).toEqual([0, false]);

  expect(await skillrail(project, 'manifest --push', env)).toMatchObject({
    code: 0,
    stdout: `Wrote manifest.yml.
Updated the Slack app A0PLAYGROUND:
  add the command /fresh
  change the command /hello (description)
This change needs no reinstall.
`,
  });
  expect(commands()).toEqual({ '/skillrail': HERE, '/fresh': HERE, '/hello': HERE, '/old': HERE });
  expect(
    load(readFileSync(project.path('manifest.yml'), 'utf8')).settings.interactivity.request_url,
  ).toBe(HERE);
});

test('an app that has everything is not updated', async () => {
  const { pushing, updates } = await setUp();
  expect((await pushing()).text).toBe('The Slack app A0PLAYGROUND has all that the skills need.');
  expect(updates()).toBe(0);
});

test('a new scope takes a reinstall, and doctor fails until it is done', async () => {
  const { project, slack, env, pushing } = await setUp();
  project.writeConfig({ roles: { member: ['member@example.com'] } });
  expect((await pushing()).text).toMatch(
    /add the scope users:read.email\n.*reinstall it: .*A0PLAYGROUND/,
  );
  expect((await doctor(project, env)).of('scopes')[0]).toMatch(/^failed/);
  slack.install(slack.manifest);
  expect((await doctor(project, env)).of('scopes')[0]).toMatch(/^ok/);
});

test('what was set by hand stays, and --prune removes only what it listed', async () => {
  const { project, slack, pushing } = await setUp();
  const byHand = structuredClone(slack.manifest);
  byHand.display_information = { name: 'Opsbot', background_color: '#112233' };
  Object.assign(byHand.features, {
    bot_user: { display_name: 'opsbot' },
    unfurl_domains: ['example.com'],
  });
  Object.assign(byHand.settings, { allowed_ip_address_ranges: ['192.0.2.0/24'] });
  byHand.oauth_config.scopes.user = ['search:read'];
  const pruned = structuredClone(byHand);
  byHand.features.slash_commands.push({ command: '/lunch', description: 'Orders lunch' });
  byHand.features.shortcuts.push({ type: 'global', name: 'Lunch', callback_id: 'lunch' });
  byHand.oauth_config.scopes.bot.push('reactions:write');
  byHand.settings.event_subscriptions.bot_events.push('reaction_added');
  slack.install(structuredClone(byHand));

  project.writeSkill('hello', { ...hello, description: 'Greets' });
  for (const { features } of [byHand, pruned]) features.slash_commands[1].description = 'Greets';
  const spare = [
    'the command /lunch',
    'the shortcut lunch',
    'the scope reactions:write',
    'the event reaction_added',
  ];
  expect((await pushing()).json.kept).toEqual(spare);
  expect(slack.manifest).toEqual(byHand);

  expect((await pushing({ prune: true })).json.changes).toEqual(
    spare.map((part) => ({ action: 'remove', part })),
  );
  expect(slack.manifest).toEqual(pruned);
});

test('a skill with a typo keeps its command, and nothing is pruned meanwhile', async () => {
  const { project, pushing, refusal, commands } = await setUp();
  project.writeSkill('old', 'name: [');
  project.writeSkill('fresh', hello);
  expect(await refusal({ prune: true })).toMatch(/^Nothing was pushed: .* has errors/);
  await pushing();
  expect(Object.keys(commands())).toEqual(['/skillrail', '/fresh', '/hello', '/old']);
});

test("a new address moves the app's commands, and not another server's", async () => {
  const { project, slack, pushing, commands } = await setUp({ requestUrl: HERE });
  const [lunch, there] = ['https://lunch.example.com/', 'https://new.example.com/slack/events'];
  slack.manifest.features.slash_commands.push({ command: '/lunch', url: lunch });
  project.writeSkill('old', 'name: [');
  await pushing({ requestUrl: there });
  expect(commands()).toEqual({
    '/skillrail': there,
    '/hello': there,
    '/old': there,
    '/lunch': lunch,
  });
  expect(slack.manifest.settings.event_subscriptions.request_url).toBe(there);
});

test("Slack's pointers are shown, each with its command", async () => {
  const { refusal } = await setUp();
  const text = await refusal({ requestUrl: 'http://insecure.example.com' });
  expect(text).toContain('\n  /features/slash_commands/1/url (/hello): needs an https URL');
  expect(text).toContain('\n  /settings/interactivity: ');
});

test('an expired token is explained', async () => {
  let now = Date.now();
  const { refusal } = await setUp({ clock: { ...systemClock, now: () => now } });
  now += 12 * 3_600_000;
  expect(await refusal()).toMatch(/has expired: .* 12 hours\. Generate one .*api.slack.com\/apps/);
});

test.each([
  [{ SLACK_CONFIG_TOKEN: '' }, /SLACK_CONFIG_TOKEN is not set/],
  [
    { SLACK_CONFIG_TOKEN: 'xoxe-1-refresh' },
    /refused SLACK_CONFIG_TOKEN \(invalid_auth\).*access token/,
  ],
  [{ SLACK_BOT_TOKEN: '' }, /Nothing says which Slack app/],
  [{ SLACK_APP_ID: 'A0OTHER' }, /SLACK_BOT_TOKEN belongs to A0PLAYGROUND/],
  [{ SLACK_APP_ID: 'A0OTHER', SLACK_BOT_TOKEN: '' }, /does not open the app A0OTHER/],
])('with %j nothing is pushed', async (changes, cause) => {
  const { project, refusal, updates } = await setUp();
  project.writeSkill('fresh', hello);
  expect(await refusal({}, changes)).toMatch(cause);
  expect(updates()).toBe(0);
});

test('an app that cannot be read is not replaced, and a lost answer is not sent again', async () => {
  const { project, slack, refusal, updates } = await setUp();
  project.writeSkill('fresh', hello);
  slack.faults.inject({ kind: 'outage', method: 'apps.manifest.export', times: 1 });
  expect(await refusal()).toMatch(/HTTP 503/);
  expect(updates()).toBe(0);
  slack.faults.inject({ kind: 'lost_reply', method: 'apps.manifest.update' });
  expect(await refusal()).toMatch(/may have been updated/);
  expect(updates()).toBe(1);
});

test('the token is not shown when a server sends it back', async () => {
  const { refusal } = await setUp();
  const { url } = await fakeService(({ path, headers }) => ({
    json: path.endsWith('export')
      ? { ok: true, manifest: { display_information: { name: 'Blank' } } }
      : {
          ok: false,
          error: 'invalid_manifest',
          errors: [{ pointer: '/', message: `Sent ${headers.authorization.slice(7)}` }],
        },
  }));
  const changes = { SLACK_API_URL: url, SLACK_APP_ID: 'A1', SLACK_CONFIG_TOKEN: 'plain_config' };
  expect(await refusal({}, changes)).toMatch(/\/: Sent \[secret\]$/);
});
