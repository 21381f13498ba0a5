import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError } from '@slack/web-api';
import { formatDuration } from '../../core/duration.js';
import { isBadCertificate, messageOf, rootCause, SkillrailError } from '../../core/errors.js';
import { GRANT_SCOPES, isTokenProblem, slackErrorCode } from '../client.js';
import { TOKEN_SOURCES, type TokenName } from './credentials.js';

const TRANSIENT = /^(internal_error|fatal_error|service_unavailable|request_timeout)$/;

/** Turns a failed Slack call into an error for the person who sets the app up. */
export function setupFailure(error: unknown, token: TokenName): SkillrailError {
  if (error instanceof SkillrailError) return error;
  if (error instanceof WebAPIRateLimitedError) {
    const retryAfterMs = error.retryAfter * 1000;
    return new SkillrailError('unavailable', 'Slack is limiting these calls.', {
      fix: `Try again in ${formatDuration(retryAfterMs)}.`,
      retryAfterMs,
    });
  }
  if (isBadCertificate((rootCause(error) as { code?: string }).code ?? '')) {
    return new SkillrailError(
      'unavailable',
      `Slack's certificate is not trusted (${causeOf(error)}).`,
      {
        fix: 'If a proxy inspects TLS, start Skillrail with its authority in NODE_EXTRA_CA_CERTS.',
        lasting: true,
      },
    );
  }
  const code = slackErrorCode(error);
  if (!code || TRANSIENT.test(code)) {
    return new SkillrailError('unavailable', `Slack gave no answer (${code ?? causeOf(error)}).`, {
      fix: 'Check the network, any proxy, and SLACK_API_URL if it is set.',
      uncertain: true,
    });
  }
  if (code === 'missing_scope' && token === 'SLACK_BOT_TOKEN')
    return new SkillrailError('not_configured', 'The app lacks a scope for this.', {
      fix: GRANT_SCOPES,
    });
  if (isTokenProblem(code) || code === 'missing_scope') {
    return new SkillrailError('not_configured', `Slack refused ${token} (${code}).`, {
      fix: TOKEN_SOURCES[token],
    });
  }
  return new SkillrailError('failed', `Slack refused a call with ${token} (${code}).`, {
    fix: `Look up ${code} at https://docs.slack.dev/reference/methods.`,
  });
}

/** Never quotes a response body, in which a proxy may have echoed the request. */
function causeOf(error: unknown): string {
  if (error instanceof WebAPIHTTPError) return `HTTP ${error.statusCode}`;
  if (error instanceof WebAPIPlatformError) return "what came back is not Slack's API";
  const { cause } = error as { cause?: unknown };
  return cause ? causeOf(cause) : messageOf(error);
}
