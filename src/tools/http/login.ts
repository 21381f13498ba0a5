import { Type } from 'typebox';
import { basic } from './service.js';
import { secret } from './settings.js';

/** The settings of a self-hosted service, which may want a password, a token or neither. */
export const login = {
  username: Type.Optional(Type.String({ description: 'For Basic authentication.' })),
  password: Type.Optional(secret('Goes with username.')),
  token: Type.Optional(secret('A bearer token, instead of a username.')),
};

export function authorization(settings: {
  username?: string;
  password?: string;
  token?: string;
}): string | undefined {
  const { username, password, token } = settings;
  if (token) return `Bearer ${token}`;
  return username || password ? basic(username ?? '', password ?? '') : undefined;
}
