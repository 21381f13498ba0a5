import { load } from 'js-yaml';
import { parseValue } from '../../src/language/index.js';
import { buildManifest, createAppLink, manifestYaml } from '../../src/slack/manifest.js';
import { input, skill } from './samples.js';

const plainRoles = { emails: false, userGroups: false };
const commandsOf = ({ manifest }: ReturnType<typeof buildManifest>) =>
  manifest.features.slash_commands.map(({ command }) => command);
const postingTo = (channel: string) =>
  skill({
    steps: [
      {
        kind: 'tool',
        tool: 'slack_send_message',
        arguments: { channel: parseValue(channel) },
      } as any,
    ],
  });

test('each skill that people may start has a command with a usage hint', () => {
  const regions = ['eu', 'north america'].map((value) => ({ label: value, value }));
  const inputs = [
    input('region', { required: true, options: regions, allowOther: true }),
    input('since', { type: 'date', required: true, default: '2026-01-01' }),
  ];
  const built = buildManifest(
    [skill({ inputs }), skill({ name: 'inner', userInvocable: false })],
    plainRoles,
  );
  expect(commandsOf(built)).toEqual(['/skillrail', '/report']);
  expect(built.manifest.features.slash_commands[1]?.usage_hint).toBe(
    'region=eu|"north america"|… [since=YYYY-MM-DD]',
  );
  expect(built.problems).toEqual([]);
});

test.each([
  ['schedule', []],
  ['slack_message', ['message.channels', 'message.groups']],
])('with a %s trigger, the messages subscribed to are %j', (type, messages) => {
  const { manifest } = buildManifest([skill({ triggers: [{ type } as any] })], plainRoles);
  expect(manifest.settings.event_subscriptions.bot_events).toEqual([
    'app_home_opened',
    'app_mention',
    'message.im',
    ...messages,
  ]);
});

test('a name that Slack reserves is left out and reported', () => {
  const built = buildManifest([skill({ name: 'status' })], plainRoles);
  expect(commandsOf(built)).toEqual(['/skillrail']);
  expect(built.problems).toEqual([expect.stringContaining('status has no command of its own.')]);
});

test('skills past the 25th are named, with the way to run them', () => {
  const skills = Array.from({ length: 27 }, (_, n) => skill({ name: `job-${n + 10}` }));
  expect(buildManifest(skills.slice(0, 25), plainRoles).problems).toEqual([]);
  const built = buildManifest(skills, plainRoles);
  expect(commandsOf(built)).toHaveLength(26);
  expect(built.problems).toEqual([
    expect.stringContaining('/skillrail run NAME: job-35 and job-36.'),
  ]);
});

test.each([
  ['a fixed channel', postingTo('#ops'), plainRoles, []],
  ['the requester', postingTo('{{ context.user.id }}'), plainRoles, []],
  ['an email', postingTo('ops@example.com'), plainRoles, ['users:read.email']],
  ['a computed place', postingTo('{{ inputs.owner }}'), plainRoles, ['users:read.email']],
  [
    "the requester's email",
    skill({ source: { name: 'report', yaml: '{{ context.user.email }}', files: {} } }),
    plainRoles,
    ['users:read.email'],
  ],
  ['roles by email', skill(), { ...plainRoles, emails: true }, ['users:read.email']],
  ['roles by group', skill(), { ...plainRoles, userGroups: true }, ['usergroups:read']],
])('asks for no more scopes than it needs for %s', (_, one, options, extra) => {
  const usual = buildManifest([], plainRoles).manifest.oauth_config.scopes.bot;
  const { bot } = buildManifest([one], options).manifest.oauth_config.scopes;
  expect(bot.filter((scope) => !usual.includes(scope))).toEqual(extra);
});

test('a request URL turns Socket Mode off and serves everything', () => {
  const url = 'https://bot.example.com/slack/events';
  const { settings, features } = buildManifest([skill()], {
    ...plainRoles,
    requestUrl: url,
  }).manifest;
  expect(settings).toMatchObject({
    socket_mode_enabled: false,
    interactivity: { request_url: url },
    event_subscriptions: { request_url: url },
  });
  expect(features.slash_commands.map((command) => command.url)).toEqual([url, url]);
});

test('the YAML and the link both hold the whole manifest', () => {
  const { manifest } = buildManifest([skill({ description: '주간 보고 & #1: "top"' })], plainRoles);
  expect(load(manifestYaml(manifest))).toEqual(manifest);
  const link = new URL(createAppLink(manifest));
  expect(JSON.parse(link.searchParams.get('manifest_json') ?? '')).toEqual(manifest);
});
