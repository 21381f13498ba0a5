import type { ConversationsInfoResponse, WebClient } from '@slack/web-api';
import { SkillrailError } from '../../core/errors.js';
import type { Clock } from '../../core/ports.js';
import { Channels } from '../channels.js';
import {
  identifyBot,
  slackErrorCode,
  webClient,
  type SlackSettings,
  type Transport,
} from '../client.js';
import { LookupLimit } from '../lookup-limit.js';
import { TOKEN_SOURCES } from './credentials.js';
import { setupFailure } from './failures.js';

interface BotIdentity {
  botId: string;
  name?: string;
  workspace?: string;
  /** The scopes granted at the last install, if Slack listed them. */
  scopes?: string[];
}

export type Channel = NonNullable<ConversationsInfoResponse['channel']>;
export type FindChannel = (reference: string) => Promise<Channel | undefined>;

/** Asks Slack what the bot token is and what it can see. It changes nothing. */
export class Installation {
  readonly #client: WebClient;
  #identity: Promise<BotIdentity> | undefined;

  constructor(
    readonly settings: SlackSettings,
    transport: Transport,
  ) {
    this.#client = webClient(settings, transport);
  }

  identity(): Promise<BotIdentity> {
    return (this.#identity ??= this.#identify().catch(botTokenFailure));
  }

  async appId(): Promise<string | undefined> {
    const { botId } = await this.identity();
    return (await this.#client.bots.info({ bot: botId }).catch(botTokenFailure)).bot?.app_id;
  }

  /** The finder returns undefined for a channel that the bot cannot see or, by name, is not in. */
  channelFinder(clock: Clock): FindChannel {
    const client = this.#client;
    const [listing, reading] = [new LookupLimit(50, clock), new LookupLimit(50, clock)];
    const channels = new Channels(client, clock, (_, send) => listing.call(send));
    return async (reference) => {
      try {
        const channel = await channels.idOf(reference);
        return (await reading.call(() => client.conversations.info({ channel }))).channel;
      } catch (error) {
        const isUnlisted = error instanceof SkillrailError && error.code === 'not_found';
        return isUnlisted || slackErrorCode(error) === 'channel_not_found'
          ? undefined
          : botTokenFailure(error);
      }
    };
  }

  async #identify(): Promise<BotIdentity> {
    const { bot_id: botId, user, team, response_metadata } = await identifyBot(this.#client);
    if (botId) return { botId, name: user, workspace: team, scopes: response_metadata?.scopes };
    throw new SkillrailError('not_configured', "SLACK_BOT_TOKEN is a token, but not a bot's.", {
      fix: TOKEN_SOURCES.SLACK_BOT_TOKEN,
    });
  }
}

/** Asks for a socket's address and leaves it unused, so no event is taken from a running bot. */
export async function tryAppToken(
  appToken: string,
  apiUrl: string | undefined,
  transport: Transport,
): Promise<void> {
  const client = webClient({ botToken: appToken, apiUrl }, transport);
  await client.apps.connections.open().catch((error: unknown) => {
    throw setupFailure(error, 'SLACK_APP_TOKEN');
  });
}

function botTokenFailure(error: unknown): never {
  throw setupFailure(error, 'SLACK_BOT_TOKEN');
}
