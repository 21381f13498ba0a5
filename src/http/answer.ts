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
const LONGEST_CAUSE = 2000;

export interface Answer {
  status: number;
  /** Sent as JSON, unless it is text. */
  body?: object | string;
  headers?: OutgoingHttpHeaders;
}

/** A request that is turned down, in HTTP's terms. */
export class Refusal extends Error {
  readonly answer: Answer;

  constructor(
    status: number,
    body: { code: ErrorCode | 'unauthenticated'; cause: string; fix: string },
    headers?: OutgoingHttpHeaders,
  ) {
    super(body.cause);
    this.answer = { status, body, headers };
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

/** Serves one method, and answers in JSON whatever `handle` gives or throws. */
export function endpoint(
  method: 'GET' | 'POST',
  log: Log,
  handle: (request: IncomingMessage) => Promise<Answer>,
): RequestListener {
  return (request, response) => {
    if (request.method !== method) return send(response, wrongMethod(method).answer);
    void handle(request).then(
      (answer) => send(response, answer),
      (error: unknown) => send(response, refusalFor(error, log).answer),
    );
  };
}

export function send(response: ServerResponse, { status, body, headers }: Answer): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'no-store',
    ...headers,
  });
  response.end(typeof body === 'object' ? `${JSON.stringify(body)}\n` : body);
}

function refusalFor(error: unknown, log: Log): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof SkillrailError) {
    const { code, message, fix = 'Correct the request, and send it again.' } = error;
    const cause = shorten(message, LONGEST_CAUSE);
    const status = statuses[code];
    const headers = status === 503 ? { 'retry-after': RETRY_AFTER_SECONDS } : {};
    if (status) return new Refusal(status, { code, cause, fix }, headers);
  }
  log.error({ error: messageOf(error) }, 'An HTTP request failed');
  if (error instanceof StateUnavailable) {
    const [cause, fix] = ['Skillrail cannot reach its state.', 'Send the request again later.'];
    const headers = { 'retry-after': RETRY_AFTER_SECONDS };
    return new Refusal(503, { code: 'unavailable', cause, fix }, headers);
  }
  return new Refusal(500, {
    code: 'failed',
    cause: 'Skillrail could not handle the request.',
    fix: 'Its log says why.',
  });
}

function wrongMethod(allow: string): Refusal {
  return new Refusal(
    405,
    {
      code: 'invalid_input',
      cause: 'This address does not take that method.',
      fix: `Use ${allow}.`,
    },
    { allow },
  );
}
