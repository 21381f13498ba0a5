import { format } from 'node:util';
import {
  LogLevel,
  WebAPIPlatformError,
  WebClient,
  type AuthTestResponse,
  type Logger,
  type WebClientOptions,
} from '@slack/web-api';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { Fetch, Log } from '../core/ports.js';
import { silentLog } from '../core/system.js';

export interface SlackSettings {
  botToken: string;
  /** Selects Socket Mode. */
  appToken?: string;
  signingSecret?: string;
  apiUrl?: string;
}

export interface Transport {
  fetch: Fetch;
  timeoutMs: number;
  log?: Log;
}

/**
 * One attempt, with a time limit. By default the client resends posts, waits for ever, and blocks
 * every call on one 429. Returns a new object because Bolt mutates it.
 */
export function clientOptions(settings: SlackSettings, transport: Transport): WebClientOptions {
  return {
    slackApiUrl: settings.apiUrl ?? 'https://slack.com/api/',
    fetch: transport.fetch,
    timeout: transport.timeoutMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    // Callers pace themselves, and calls that hang must not keep the others in a queue.
    maxRequestConcurrency: Infinity,
    logger: slackLogger(transport.log ?? silentLog),
  };
}

export function webClient(settings: SlackSettings, transport: Transport): WebClient {
  return new WebClient(settings.botToken, clientOptions(settings, transport));
}

/** Slack's debug lines hold whole payloads, results included, so they are dropped. */
export function slackLogger(log: Log): Logger {
  return {
    debug() {},
    info: (...parts: unknown[]) => log.debug({}, format(...parts)),
    warn: (...parts: unknown[]) => log.warn({}, format(...parts)),
    error: (...parts: unknown[]) => log.error({}, format(...parts)),
    getLevel: () => LogLevel.INFO,
    setLevel() {},
    setName() {},
  };
}

/** The `error` of an `ok: false` answer. Undefined when Slack gave no such answer. */
export function slackErrorCode(error: unknown): string | undefined {
  if (!(error instanceof WebAPIPlatformError)) return undefined;
  // The client also reports a body that is not JSON, such as a proxy's error page, this way.
  return /^\w+$/.test(String(error.data.error)) ? error.data.error : undefined;
}

export function isTokenProblem(code: string | undefined): boolean {
  return /^(invalid_auth|not_authed|account_inactive|token_\w+|not_allowed_token_type)$/.test(
    code ?? '',
  );
}

/** Refuses an org-wide token: any workspace could reuse a group or channel name from the config. */
export async function identifyBot(client: WebClient): Promise<AuthTestResponse> {
  const self = await client.auth.test();
  if (!self.is_enterprise_install) return self;
  throw new SkillrailError(
    'not_configured',
    'SLACK_BOT_TOKEN is for a whole Enterprise Grid organisation, and Skillrail serves one workspace.',
    {
      fix: "Make an app that is installed in that workspace alone, and use its tokens: see Skillrail's docs/guides/connect-slack.md.",
    },
  );
}

export const GRANT_SCOPES =
  'Update the Slack app with the output of `skillrail manifest`, and reinstall it.';

export function lookupFailed(error: unknown, things: string, question: string): never {
  if (error instanceof SkillrailError) throw error;
  const code = slackErrorCode(error);
  if (code === 'missing_scope') {
    const message = `The Slack app lacks a scope to look ${things} up.`;
    throw new SkillrailError('not_configured', message, { fix: GRANT_SCOPES, cause: error });
  }
  const message = `Slack did not say ${question} (${code ?? messageOf(error)}).`;
  throw new SkillrailError('unavailable', message, { fix: 'Try again in a moment.', cause: error });
}
