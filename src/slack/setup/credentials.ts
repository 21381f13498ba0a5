import { readVariable, type Environment } from '../../catalog/index.js';
import type { SlackSettings } from '../client.js';

/** The `SLACK_*` variables. During set-up any of them may be missing. */
export interface Credentials extends Partial<SlackSettings> {
  /** A person's token for reading and changing their apps' manifests. It lasts 12 hours. */
  configToken?: string;
  appId?: string;
}

export function readCredentials(env: Environment): Credentials {
  const read = (name: string): string | undefined => readVariable(env, `SLACK_${name}`);
  return {
    botToken: read('BOT_TOKEN'),
    appToken: read('APP_TOKEN'),
    signingSecret: read('SIGNING_SECRET'),
    apiUrl: read('API_URL'),
    configToken: read('CONFIG_TOKEN'),
    appId: read('APP_ID'),
  };
}

export const TOKEN_SOURCES = {
  SLACK_BOT_TOKEN:
    'Install the app, and copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions in its settings to SLACK_BOT_TOKEN.',
  SLACK_APP_TOKEN:
    "Make a token (xapp-…) with the scope connections:write under Basic Information → App-Level Tokens in the app's settings, and set SLACK_APP_TOKEN to it.",
  SLACK_CONFIG_TOKEN:
    'Generate one under Your App Configuration Tokens at https://api.slack.com/apps, and set SLACK_CONFIG_TOKEN to its access token.',
};

export type TokenName = keyof typeof TOKEN_SOURCES;
