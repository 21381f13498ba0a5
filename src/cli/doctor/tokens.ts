import { failed, known, ok, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { listOf } from '../../core/wording.js';
import { buildManifest, manifestOptions } from '../../slack/manifest.js';
import { TOKEN_SOURCES } from '../../slack/setup/credentials.js';
import { tryAppToken, type Installation } from '../../slack/setup/installation.js';
import type { Contents, ProbeContext } from './read-project.js';

export const NO_SLACK = skipped('Slack cannot be asked without a working SLACK_BOT_TOKEN.');

/** The bot token's probe is first, because later checks depend on its result. */
export function tokenProbes(context: ProbeContext, slack: Installation | undefined): Probe[] {
  const { appToken, signingSecret } = context.credentials;
  const ofBot: Probe = {
    subject: 'SLACK_BOT_TOKEN',
    async run() {
      if (!slack) return failed('It is not set.', TOKEN_SOURCES.SLACK_BOT_TOKEN);
      const { name, workspace } = await slack.identity();
      return ok(`It is the bot ${name} in the workspace ${workspace}.`);
    },
  };
  if (appToken)
    return [
      ofBot,
      { subject: 'SLACK_APP_TOKEN', run: () => checkAppToken(appToken, context, slack) },
    ];
  if (signingSecret) {
    const untried = skipped('Only a request from Slack can show whether it is right.');
    return [ofBot, known('SLACK_SIGNING_SECRET', untried)];
  }
  const neither = failed(
    'It is not set, and nor is SLACK_SIGNING_SECRET (for HTTP), so Slack has no way to reach the bot.',
    TOKEN_SOURCES.SLACK_APP_TOKEN,
  );
  return [ofBot, known('SLACK_APP_TOKEN', neither)];
}

async function checkAppToken(
  token: string,
  context: ProbeContext,
  slack: Installation | undefined,
): Promise<Diagnosis> {
  await tryAppToken(token, context.credentials.apiUrl, context);
  const own = /^xapp-\d+-(A[A-Z\d]+)-/.exec(token)?.[1];
  // A bad bot token is reported by its own probe.
  const ofBot = await slack?.appId().catch(() => undefined);
  if (!own || !ofBot || own === ofBot) return ok('Slack grants it a Socket Mode connection.');
  return failed(
    `It belongs to the app ${own}, and SLACK_BOT_TOKEN to ${ofBot}.`,
    'Take both tokens from the same app.',
  );
}

export function scopeProbe({ config, catalog }: Contents, slack: Installation): Probe {
  const { manifest } = buildManifest(catalog.skills, manifestOptions(config));
  const needed = manifest.oauth_config.scopes.bot;
  return {
    subject: 'SLACK_BOT_TOKEN',
    async run() {
      const { scopes } = await slack.identity();
      if (!scopes) return skipped("Slack's answer did not list the token's scopes.");
      const lacking = needed.filter((scope) => !scopes.includes(scope));
      if (lacking.length === 0) return ok(`It has all ${needed.length} scopes that are needed.`);
      return failed(
        `It lacks ${listOf(lacking)}.`,
        'Run "skillrail manifest --push", or paste manifest.yml in the app\'s settings. Then reinstall the app.',
      );
    },
  };
}
