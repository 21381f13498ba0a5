import type { WebAPIPlatformError, WebClient } from '@slack/web-api';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { slackErrorCode, webClient, type Transport } from '../client.js';
import { readAppManifest, type AppManifest } from './app-manifest.js';
import { TOKEN_SOURCES, type Credentials } from './credentials.js';
import { setupFailure } from './failures.js';
import { Installation } from './installation.js';

const NO_ACCESS = /^(app_not_found|invalid_app(_id)?|no_permission|access_denied)$/;
const WHERE_THE_ID_IS = "the App ID under Basic Information in the app's settings";

export class ExpiredConfigToken extends SkillrailError {
  constructor() {
    super(
      'not_configured',
      'SLACK_CONFIG_TOKEN has expired: a configuration token lasts 12 hours.',
      {
        fix: TOKEN_SOURCES.SLACK_CONFIG_TOKEN,
      },
    );
  }
}

/** The Slack app's own manifest, read and replaced with a configuration token. */
export class AppSettings {
  private constructor(
    readonly appId: string,
    private readonly client: WebClient,
  ) {}

  static async open(credentials: Credentials, transport: Transport): Promise<AppSettings> {
    const { configToken, apiUrl } = credentials;
    if (!configToken) {
      throw new SkillrailError('not_configured', 'SLACK_CONFIG_TOKEN is not set.', {
        fix: TOKEN_SOURCES.SLACK_CONFIG_TOKEN,
      });
    }
    const client = webClient({ botToken: configToken, apiUrl }, transport);
    return new AppSettings(await resolveAppId(credentials, transport), client);
  }

  async read(): Promise<AppManifest> {
    const { manifest } = await this.client.apps.manifest
      .export({ app_id: this.appId })
      .catch((error: unknown) => this.#fail(error));
    try {
      return readAppManifest(manifest);
    } catch (error) {
      throw new SkillrailError('failed', `Slack's manifest cannot be read: ${messageOf(error)}`, {
        fix: "Check SLACK_API_URL if it is set, or edit App Manifest in the app's settings by hand.",
      });
    }
  }

  /** Replaces the whole manifest. Returns whether the app must be reinstalled. */
  async replace(manifest: AppManifest): Promise<boolean> {
    const answer = await this.client
      .apiCall('apps.manifest.update', { app_id: this.appId, manifest })
      .catch((error: unknown) => {
        if (slackErrorCode(error) === 'invalid_manifest')
          throw invalidManifest(error as WebAPIPlatformError, manifest);
        return this.#fail(
          error,
          'The app may have been updated. It is safe to push again, and "skillrail doctor" says whether to reinstall.',
        );
      });
    return 'permissions_updated' in answer && answer.permissions_updated === true;
  }

  #fail(error: unknown, inDoubt?: string): never {
    const code = slackErrorCode(error) ?? '';
    if (code === 'token_expired') throw new ExpiredConfigToken();
    if (NO_ACCESS.test(code)) {
      throw new SkillrailError(
        'not_configured',
        `SLACK_CONFIG_TOKEN does not open the app ${this.appId} (${code}).`,
        {
          fix: "Generate it as one of the app's collaborators, for the app's workspace. Check SLACK_APP_ID if it is set.",
        },
      );
    }
    const failure = setupFailure(error, 'SLACK_CONFIG_TOKEN');
    if (!inDoubt || !failure.uncertain) throw failure;
    throw new SkillrailError(failure.code, failure.message, { fix: inDoubt });
  }
}

/** One token opens every app of its owner, so a wrong id would change another app. */
async function resolveAppId(
  { appId, botToken, apiUrl }: Credentials,
  transport: Transport,
): Promise<string> {
  const asking = botToken ? new Installation({ botToken, apiUrl }, transport).appId() : undefined;
  const ofBot = await (appId ? asking?.catch(() => undefined) : asking);
  if (appId && ofBot && appId !== ofBot) {
    throw new SkillrailError(
      'not_configured',
      `SLACK_APP_ID is ${appId}, but SLACK_BOT_TOKEN belongs to ${ofBot}.`,
      {
        fix: 'Unset SLACK_APP_ID, or use the bot token of that app.',
      },
    );
  }
  const chosen = appId ?? ofBot;
  if (chosen) return chosen;
  throw new SkillrailError('not_configured', 'Nothing says which Slack app is meant.', {
    fix: `Set SLACK_BOT_TOKEN, or set SLACK_APP_ID to ${WHERE_THE_ID_IS}.`,
  });
}

function invalidManifest({ data }: WebAPIPlatformError, { features }: AppManifest): SkillrailError {
  const { errors = [] } = data as { errors?: { pointer?: string; message?: string }[] };
  const lines = errors.map(({ pointer = '/', message }) => {
    // The index is into the merged list, which is in no file, so the command is named too.
    const place = /^\/features\/slash_commands\/(\d+)/.exec(pointer)?.[1];
    const command = features?.slash_commands?.[Number(place)]?.command;
    return `\n  ${pointer}${command ? ` (${command})` : ''}: ${message}`;
  });
  return new SkillrailError(
    'failed',
    `Slack refused the manifest (invalid_manifest), and the app is as it was.${lines.join('')}`,
  );
}
