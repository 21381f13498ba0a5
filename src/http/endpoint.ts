import type {
  IncomingMessage,
  OutgoingHttpHeaders,
  RequestListener,
  ServerResponse,
} from 'node:http';
import { messageOf, SkillrailError, StateUnavailable, type ErrorCode } from '../core/errors.js';
import type { Log } from '../core/ports.js';
import { shorten } from '../core/text.js';

const RETRY_AFTER_SECONDS = '10';
/** A cause may quote the request, which may be huge. */
const MAX_CAUSE_LENGTH = 2000;

export interface Reply {
  status: number;
  /** An object is sent as JSON. */
  body?: object | string;
  headers?: OutgoingHttpHeaders;
}

/** An error with its HTTP response. */
export class HttpError extends Error {
  readonly reply: Reply;

  constructor(
    status: number,
    body: { code: ErrorCode | 'unauthenticated'; cause: string; fix: string },
    headers?: OutgoingHttpHeaders,
  ) {
    super(body.cause);
    this.reply = { status, body, headers };
  }
}

const statuses: Partial<Record<ErrorCode, number>> = {
  invalid_input: 400,
  denied: 403,
  not_found: 404,
  conflict: 409,
  limit_exceeded: 503,
  unavailable: 503,
};

/** Serves one method, and turns the result or error of `handle` into a JSON response. */
export function endpoint(
  method: 'GET' | 'POST',
  log: Log,
  handle: (request: IncomingMessage) => Promise<Reply>,
): RequestListener {
  return (request, response) => {
    if (request.method !== method) return send(response, wrongMethod(method).reply);
    void handle(request).then(
      (reply) => send(response, reply),
      (error: unknown) => send(response, toHttpError(error, log).reply),
    );
  };
}

export function send(response: ServerResponse, { status, body, headers }: Reply): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'no-store',
    ...headers,
  });
  response.end(typeof body === 'object' ? `${JSON.stringify(body)}\n` : body);
}

function toHttpError(error: unknown, log: Log): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof SkillrailError) {
    const { code, message, fix = 'Correct the request, and send it again.' } = error;
    const cause = shorten(message, MAX_CAUSE_LENGTH);
    const status = statuses[code];
    const headers = status === 503 ? { 'retry-after': RETRY_AFTER_SECONDS } : {};
    if (status) return new HttpError(status, { code, cause, fix }, headers);
  }
  log.error({ error: messageOf(error) }, 'An HTTP request failed');
  if (error instanceof StateUnavailable) {
    const [cause, fix] = ['Skillrail cannot reach its state.', 'Send the request again later.'];
    const headers = { 'retry-after': RETRY_AFTER_SECONDS };
    return new HttpError(503, { code: 'unavailable', cause, fix }, headers);
  }
  return new HttpError(500, {
    code: 'failed',
    cause: 'Skillrail could not handle the request.',
    fix: 'Its log says why.',
  });
}

function wrongMethod(allow: string): HttpError {
  return new HttpError(
    405,
    {
      code: 'invalid_input',
      cause: 'This address does not take that method.',
      fix: `Use ${allow}.`,
    },
    { allow },
  );
}
