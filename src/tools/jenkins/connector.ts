import { Type } from 'typebox';
import { failed, ok } from '../../core/probe.js';
import { address, basic, defineConnector, path, secret } from '../http/index.js';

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
  async probe({ http }) {
    const reply = await http.read({ path: path`/whoAmI/api/json` });
    const user = reply.json(Type.Object({ name: Type.String(), anonymous: Type.Boolean() }));
    if (!user.anonymous) return ok(`Jenkins accepts the token, for the user ${user.name}.`);
    return failed(
      'Jenkins treats the requests as anonymous.',
      'Check username and token, and that no proxy drops the Authorization header.',
    );
  },
});
