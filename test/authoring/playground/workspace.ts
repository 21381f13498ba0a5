import { App, LogLevel } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import { startSlackStandIn } from '../../../src/authoring/playground/stand-in/index.js';

export const SCOPES = [
  'commands',
  'chat:write',
  'channels:read',
  'channels:history',
  'channels:join',
  'groups:read',
  'im:write',
  'im:history',
  'files:write',
  'users:read',
  'users:read.email',
  'usergroups:read',
];

export const plain = (text) => ({ type: 'plain_text' as const, text });
export const section = (text, more = {}) => ({
  type: 'section',
  text: { type: 'mrkdwn', text, ...more },
});
export const button = (label, more = {}) => ({
  type: 'button',
  text: plain(label),
  action_id: label,
  ...more,
});
export const actions = (...elements) => ({ type: 'actions', elements });
export const option = (label, value = label.toLowerCase()) => ({ text: plain(label), value });
export const input = (label, element, more = {}) => ({
  type: 'input',
  block_id: label.toLowerCase(),
  label: plain(label),
  element: { action_id: 'value', ...element },
  ...more,
});
export const modal = (blocks, more = {}) => ({
  type: 'modal' as const,
  callback_id: 'form',
  title: plain('Report'),
  submit: plain('Run'),
  blocks,
  ...more,
});

/** A clock that only the test advances. */
function manualClock() {
  let now = Date.UTC(2026, 0, 5);
  const sleepers = new Set<{ until: number; wake: () => void }>();
  return {
    now: () => now,
    monotonic: () => now,
    sleep: (ms, signal) =>
      new Promise<void>((wake, reject) => {
        sleepers.add({ until: now + ms, wake });
        signal?.addEventListener('abort', () => reject(signal.reason));
      }),
    advance(ms) {
      now += ms;
      for (const sleeper of sleepers) if (sleeper.until <= now) sleeper.wake();
    },
  };
}

const cleanups: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** A stand-in with sample people, a bare client for it, and a way to connect a real Bolt app. */
export async function startWorkspace({ scopes = SCOPES, ...options } = {}) {
  const clock = manualClock();
  const slack = await startSlackStandIn({
    manifest: {
      display_information: { name: 'Samplebot' },
      features: {
        app_home: { home_tab_enabled: true, messages_tab_enabled: true },
        slash_commands: [
          {
            command: '/report',
            description: 'Make the weekly report',
            usage_hint: '[week]',
            should_escape: true,
          },
          { command: '/restart', description: 'Restart a service', usage_hint: 'service' },
        ],
      },
      oauth_config: { scopes: { bot: scopes } },
      settings: {
        interactivity: { is_enabled: true },
        event_subscriptions: { bot_events: ['app_home_opened', 'message.channels'] },
      },
    },
    users: [
      { id: 'UANA', name: 'ana', realName: 'Ana Sample', email: 'ana@example.com', title: 'Sales' },
      { id: 'UBEN', name: 'ben', realName: 'Ben Sample', title: 'Admin' },
      { id: 'UGUEST', name: 'guest', guest: true },
      { id: 'UOUT', name: 'outsider', otherTeam: true },
      { id: 'UGONE', name: 'gone', deactivated: true },
    ],
    channels: [
      { name: 'general', topic: 'Try a command here' },
      { name: 'lobby', botIsMember: false },
      { name: 'secret', private: true, botIsMember: false, members: ['UANA'] },
      { name: 'partners', extShared: true },
    ],
    groups: [{ handle: 'leads', members: ['UBEN'] }],
    clock,
    ...options,
  });
  cleanups.push(() => slack.close());
  const clientOptions = {
    slackApiUrl: slack.apiUrl,
    retryConfig: { retries: 0 },
    logLevel: LogLevel.ERROR,
  };

  return {
    slack,
    clock,
    ana: slack.as('UANA'),
    ben: slack.as('UBEN'),
    general: slack.channel('general').id,
    client: new WebClient(slack.botToken, { ...clientOptions, rejectRateLimitedCalls: true }),
    connect: async (listen: (app: App) => void) => {
      const { botToken: token, appToken } = slack;
      const app = new App({
        token,
        appToken,
        socketMode: true,
        clientOptions,
        logLevel: LogLevel.ERROR,
      });
      listen(app);
      await app.start();
      cleanups.push(() => app.stop());
    },
  };
}

/** Slack's error code for a call, or `ok`. */
export const outcomeOf = (call) =>
  call.then(
    () => 'ok',
    (error) => error.data?.error ?? error.message,
  );
