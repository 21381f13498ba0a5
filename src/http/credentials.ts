import { createPublicKey, createSecretKey } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isGuessable, type JwtConfig } from '../catalog/index.js';
import { messageOf } from '../core/errors.js';
import { isSameSecret } from '../core/hash.js';
import type { Actor } from '../core/people.js';
import type { Clock } from '../core/ports.js';
import { Refusal } from './answer.js';
import { Attempts } from './attempts.js';

/** Refuses a request that lacks the token of that setting. */
export function tokenAuthenticator(
  token: string,
  setting: string,
  clock: Clock,
): (request: IncomingMessage) => Promise<void> {
  const attempts = new Attempts(clock, { isGuessable: isGuessable(token) });
  const fix = `Send ${setting} as a bearer token, or as basic auth's password.`;

  return async (request) => {
    const given = credential(request, 'bearer') ?? basicPassword(request);
    if (!given) throw unauthenticated('The request has no token.', fix);
    await attempts.check(request, given, () => {
      if (!isSameSecret(given, token)) throw unauthenticated('The token is wrong.', fix);
    });
  };
}

/** Says who a request is from. No claim but `sub` is passed on: roles are the config's to give. */
export function jwtAuthenticator(
  { algorithm, key: keyText, audience, issuer }: JwtConfig,
  clock: Clock,
): (request: IncomingMessage) => Promise<Actor> {
  const key = algorithm === 'HS256' ? createSecretKey(keyText, 'utf8') : createPublicKey(keyText);
  const fix = `Send "Authorization: Bearer <JWT>", signed with ${algorithm}, with "sub", a future "exp", and the "aud"${issuer ? ' and "iss"' : ''} that http.jwt names.`;

  const attempts = new Attempts(clock, { isGuessable: false });

  const refused = (why: string): Refusal => unauthenticated(`The token was refused: ${why}.`, fix);

  /** Gives the subject, or the fault in the claims of a rightly signed token, which is no guess. */
  const verify = async (token: string): Promise<Actor | Refusal> => {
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
    const verified = await attempts.check(request, token, () => verify(token));
    if (verified instanceof Refusal) throw verified;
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

function unauthenticated(cause: string, fix: string): Refusal {
  return new Refusal(
    401,
    { code: 'unauthenticated', cause, fix },
    { 'www-authenticate': 'Bearer' },
  );
}
