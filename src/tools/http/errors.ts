import { formatDuration } from '../../core/duration.js';
import {
  isBadCertificate,
  messageOf,
  rootCause,
  SkillrailError,
  type ErrorCode,
} from '../../core/errors.js';
import { isObject, type Json } from '../../core/json.js';
import { raiseLimit } from '../../core/limits.js';
import type { Secrets } from '../../core/secrets/index.js';
import { count } from '../../core/wording.js';
import { quote } from '../shared/quote.js';
import type { RawResponse } from './resumable-reads.js';
import type { Service } from './service.js';

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const TUNNEL_REFUSED = /^Proxy response \(\d+\)/;
const TUNNEL_FORBIDDEN = /^Proxy response \(40[37]\)/;

/** An error response. Catch it to give one status special handling. */
export class HttpError extends SkillrailError {
  constructor(
    readonly status: number,
    /** The cause that the service reported, or an empty string. */
    readonly detail: string,
    ...rest: ConstructorParameters<typeof SkillrailError>
  ) {
    super(...rest);
  }
}

/** Builds a request's errors, and marks those after which a write may have happened. */
export class RequestErrors {
  constructor(
    private readonly service: Service,
    /** The service's config path, such as `connectors.loki`. */
    private readonly setting: string,
    private readonly secrets: Secrets,
    private readonly isWrite: boolean,
  ) {}

  refused(
    { status, headers, body = '' }: RawResponse,
    retryAfterMs: number | undefined,
  ): HttpError {
    const detail = quote(this.detailIn(body), this.secrets);
    const [code, usualFix] = this.advice(status, retryAfterMs);
    const isForbidden = status === 403 && code === 'failed';
    const fix = (isForbidden && this.service.permissionFix?.(headers, detail)) || usualFix;
    const message = `${this.service.title} answered ${status}${detail && `: ${detail}`}.`;
    // A successful form post may also be answered with 302 or 303.
    const uncertain = this.isWrite && (status >= 500 || status === 302 || status === 303);
    const summary = code === 'unavailable' ? `${this.service.title} answered ${status}` : undefined;
    return new HttpError(status, detail, code, message, { fix, summary, uncertain, retryAfterMs });
  }

  disconnected(error: unknown): SkillrailError {
    const cause = rootCause(error);
    const { code = '', syscall } = cause as NodeJS.ErrnoException;
    const isUntrusted = isBadCertificate(code);
    const wasNeverSent =
      isUntrusted ||
      syscall === 'connect' ||
      NEVER_CONNECTED.test(code) ||
      TUNNEL_REFUSED.test(messageOf(cause));
    const { title, baseUrl } = this.service;
    const authorities = 'ca' in this.service ? `${this.setting}.ca_file` : 'NODE_EXTRA_CA_CERTS';
    const what = wasNeverSent ? 'could not be reached' : 'gave no complete answer';
    return new SkillrailError(
      'unavailable',
      `${title} at ${new URL(baseUrl).host} ${what}: ${quote(messageOf(cause) || code, this.secrets)}.`,
      {
        fix: isUntrusted
          ? `Correct its certificate, or name your authority's in ${authorities}.`
          : `Check that it is up, its address in ${this.setting}, and any proxy.`,
        summary: `${title} ${what}`,
        uncertain: this.isWrite && !wasNeverSent,
        lasting: isUntrusted || TUNNEL_FORBIDDEN.test(messageOf(cause)),
      },
    );
  }

  unsendable(header: string): SkillrailError {
    return new SkillrailError('not_configured', `The ${header} header has an invalid character.`, {
      fix: `Look in ${this.setting} for a line break or a character that is not ASCII.`,
    });
  }

  tooLarge(limit: number): SkillrailError {
    return new SkillrailError(
      'failed',
      `${this.service.title}'s answer is over the limit of ${count(limit, 'byte')}.`,
      { fix: raiseLimit('result_bytes'), uncertain: this.isWrite },
    );
  }

  unreadable(problem: string): SkillrailError {
    const { title } = this.service;
    return new SkillrailError(
      'failed',
      `${title}'s answer is not what was expected: ${quote(problem, this.secrets)}.`,
      {
        fix: `Check that ${this.setting} points at ${title}'s API, and not at a login page.`,
        uncertain: this.isWrite,
      },
    );
  }

  private advice(status: number, retryAfterMs: number | undefined): [ErrorCode, string] {
    const { setting } = this;
    if (retryAfterMs !== undefined) {
      return ['unavailable', `Try again in ${formatDuration(retryAfterMs)}.`];
    }
    if (status >= 500 || status === 429 || status === 408) {
      return ['unavailable', 'Try again later.'];
    }
    if (status < 400) {
      return ['failed', `This redirect is not followed. Put the final address in ${setting}.`];
    }
    if (status === 401) return ['failed', `Check the credentials in ${setting}.`];
    if (status === 403) return ['failed', `Check what the credentials in ${setting} may do.`];
    if (status === 404) return ['not_found', `Check the step's arguments, and ${setting}.`];
    return [status === 409 ? 'conflict' : 'failed', "Check the step's arguments."];
  }

  private detailIn(text: string): string {
    let body: Json;
    try {
      body = JSON.parse(text) as Json;
    } catch {
      return text.trimStart().startsWith('<') ? '' : text;
    }
    return this.service.errorDetail?.(body) ?? messagesIn(body).join('; ');
  }
}

function messagesIn(body: Json | undefined): string[] {
  if (typeof body === 'string') return [body];
  if (Array.isArray(body)) return body.flatMap(messagesIn);
  return isObject(body) ? [body.message, body.error, body.errors].flatMap(messagesIn) : [];
}
