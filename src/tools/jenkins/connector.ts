import { Type } from 'typebox';
import { address, basic, defineConnector, secret } from '../http/index.js';

export const connector = defineConnector({
  name: 'jenkins',
  title: 'Jenkins',
  settings: Type.Object({
    url: address('Its address.'),
    username: Type.String({ minLength: 1 }),
    token: secret("That user's API token. Unlike a password, it needs no CSRF crumb."),
  }),
  service: ({ url, username, token }) => ({
    baseUrl: url,
    credentials: { authorization: basic(username, token) },
  }),
});
