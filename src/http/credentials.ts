import { createPublicKey, createSecretKey } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isGuessable, type JwtConfig } from '../catalog/index.js';
import { messageOf } from '../core/errors.js';
import { isSameSecret } from '../core/hash.js';
import type { Actor } from '../core/people.js';
import type { Clock } from '../core/ports.js';
import { HttpError } from './endpoint.js';
import { TokenLimiter } from './token-limiter.js';

/** Refuses a request without the token. `setting` names it in errors. */
export function tokenAuthenticator(
  token: string,
  setting: string,
  clock: Clock,
): (request: IncomingMessage) => Promise<void> {
  const limiter = new TokenLimiter(clock, { isGuessable: isGuessable(token) });
  const fix = `Send ${setting} as a bearer token, or as basic auth's password.`;

  return async (request) => {
    const given = credential(request, 'bearer') ?? basicPassword(request);
    if (!given) throw unauthenticated('The request has no token.', fix);
    await limiter.check(request, given, () => {
      if (!isSameSecret(given, token)) throw unauthenticated('The token is wrong.', fix);
    });
  };
}

/** Authenticates a request by its JWT. Only `sub` is used: roles come from the config. */
export function jwtAuthenticator(
  { algorithm, key: keyText, audience, issuer }: JwtConfig,
  clock: Clock,
): (request: IncomingMessage) => Promise<Actor> {
  const key = algorithm === 'HS256' ? createSecretKey(keyText, 'utf8') : createPublicKey(keyText);
  const fix = `Send "Authorization: Bearer <JWT>", signed with ${algorithm}, with "sub", a future "exp", and the "aud"${issuer ? ' and "iss"' : ''} that http.jwt names.`;

  const limiter = new TokenLimiter(clock, { isGuessable: false });

  const refused = (why: string): HttpError =>
    unauthenticated(`The token was refused: ${why}.`, fix);

  /** Returns, not throws, a claims error: a validly signed token is not a guess. */
  const verify = async (token: string): Promise<Actor | HttpError> => {
    const { jwtVerify, errors } = await import('jose');
    try {
      const { payload } = await jwtVerify(token, key, {
        algorithms: [algorithm],
        audience,
        issuer,
        requiredClaims: ['exp', 'sub'],
        currentDate: new Date(clock.now()),
      });
      if (typeof payload.sub === 'string' && payload.sub) return { id: payload.sub, via: 'api' };
      return refused('"sub" is not a name');
    } catch (error) {
      if (error instanceof errors.JWTExpired || error instanceof errors.JWTClaimValidationFailed)
        return refused(error.message);
      throw refused(messageOf(error));
    }
  };

  return async (request) => {
    const token = credential(request, 'bearer');
    if (!token) throw unauthenticated('The request has no bearer token.', fix);
    const verified = await limiter.check(request, token, () => verify(token));
    if (verified instanceof HttpError) throw verified;
    return verified;
  };
}

function credential({ headers }: IncomingMessage, scheme: 'bearer' | 'basic'): string | undefined {
  const [, named, value] = /^(\w+) +(.+)$/.exec(headers.authorization ?? '') ?? [];
  return named?.toLowerCase() === scheme ? value : undefined;
}

function basicPassword(request: IncomingMessage): string | undefined {
  const pair = Buffer.from(credential(request, 'basic') ?? '', 'base64').toString();
  return /^[^:]*:(.*)$/.exec(pair)?.[1];
}

function unauthenticated(cause: string, fix: string): HttpError {
  return new HttpError(
    401,
    { code: 'unauthenticated', cause, fix },
    { 'www-authenticate': 'Bearer' },
  );
}
