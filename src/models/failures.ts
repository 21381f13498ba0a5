import type { ModelConfig } from '../catalog/config.js';
import { isBadCertificate, messageOf, rootCause, SkillrailError } from '../core/errors.js';
import { retryAfterMs } from '../core/retry-after.js';
import { shorten, singleLine } from '../core/text.js';

/** The fields that we read from both SDKs' errors and their causes. */
interface ClientError {
  status?: number;
  headers?: Headers;
  /** The response's body; for OpenAI, its `error` field. */
  error?: { message?: string; error?: { message?: string } };
  code?: string;
}

type Setting = (key: string) => string;

/** Network errors that occur before the request is sent. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
/** A time-out, or a proxy that lost the provider's answer. The model may have done the work. */
const MAYBE_BILLED = [408, 502, 504, 520, 524];
// These failures share status codes with others, so only the body identifies them.
const NO_CREDIT =
  /credit balance|insufficient[_ ](quota|credit|balance|funds)|billing_|spend(ing)?[_ ](limit|cap)|usage limits/i;
const TOO_LONG =
  /prompt is too long|context[_ ](length|window|size|limit)|request[_ ]too[_ ]large/i;
const NO_SUCH_MODEL = /model_not_found|(invalid|unknown) model/i;
const MAX_DETAIL_LENGTH = 300;

export function describeFailure(
  thrown: unknown,
  name: string,
  config: ModelConfig,
): SkillrailError {
  const error = thrown as ClientError;
  const subject = `The provider of ${config.model}`;
  const setting: Setting = (key) => `models.${name}.${key}`;
  const { status, headers } = error;
  if (status === undefined) return connectionFailure(error, config, setting);

  // The text of a 401 may quote part of the key.
  const message =
    status === 401
      ? `${subject} did not accept the API key (401).`
      : `${subject} answered ${status}: ${detail(error, config)}`;
  const refusal = permanentFailure(status, JSON.stringify(error.error ?? ''), setting);
  if (refusal) return new SkillrailError('failed', message, refusal);

  const meaning = { 429: ' (rate limit)', 529: ' (overloaded)' }[status] ?? '';
  return new SkillrailError('unavailable', message, {
    summary: `the model answered ${status}${meaning}`,
    fix:
      status === 429
        ? "Try again shortly, or raise the account's rate limits."
        : 'Try again later.',
    uncertain: MAYBE_BILLED.includes(status),
    retryAfterMs: headers && retryAfterMs(headers, Date.now()),
  });
}

/** Describes a failure that retrying cannot fix. Undefined for a transient one. */
function permanentFailure(
  status: number,
  body: string,
  setting: Setting,
): { summary: string; fix: string } | undefined {
  if (status === 408 || status >= 500) return undefined;
  if (status === 401)
    return {
      summary: "the model's API key was not accepted",
      fix: `Set ${setting('api_key')} to a valid key.`,
    };
  if (status === 402 || NO_CREDIT.test(body))
    return {
      summary: "the model's account is out of credit",
      fix: 'Add credit with the provider, or raise its spending limit.',
    };
  if (status === 413 || TOO_LONG.test(body))
    return {
      summary: 'the prompt is too long for the model',
      fix: 'Give the step less to read, or lower its "context.max_tokens".',
    };
  if (status === 429) return undefined;
  if (status === 403)
    return {
      summary: 'the API key may not use the model',
      fix: `Check that the key in ${setting('api_key')} may use this model.`,
    };
  if (status === 404 || NO_SUCH_MODEL.test(body))
    return {
      summary: 'the provider has no such model',
      fix: `Check ${setting('model')} and ${setting('base_url')}.`,
    };
  return {
    summary: `the model refused the request (${status})`,
    fix: "Check the step's prompt size, max_tokens and output_schema.",
  };
}

function connectionFailure(
  error: ClientError,
  config: ModelConfig,
  setting: Setting,
): SkillrailError {
  const cause = rootCause(error) as ClientError;
  const { code = '' } = cause;
  const subject = `The provider of ${config.model}`;
  const isMisconfigured = code === 'ERR_INVALID_URL' || isBadCertificate(code);
  if (NEVER_SENT.test(code) || isMisconfigured) {
    return new SkillrailError('unavailable', `${subject} could not be reached (${code}).`, {
      summary: 'the model could not be reached',
      fix: `Check the network, and that the server at ${setting('base_url')} is running.`,
      lasting: isMisconfigured,
    });
  }
  // An error with no cause means a complete but unreadable response, such as a login page.
  const wasLost = cause !== error;
  return new SkillrailError(
    'unavailable',
    `${subject} gave no usable answer: ${detail(cause, config)}`,
    {
      summary: wasLost
        ? 'the connection to the model was lost'
        : "the model's server gave no usable answer",
      fix: `Try again. If it keeps happening, check ${setting('base_url')}.`,
      uncertain: true,
      lasting: !wasLost,
    },
  );
}

/** The server's error message, as one short sentence. */
function detail(error: ClientError, { apiKey }: ModelConfig): string {
  const text = error.error?.error?.message ?? error.error?.message ?? messageOf(error);
  const line = singleLine(apiKey ? text.replaceAll(apiKey, '[key]') : text);
  return line.length > MAX_DETAIL_LENGTH
    ? shorten(line, MAX_DETAIL_LENGTH)
    : line.replace(/\.?$/, '.');
}
