import { Type, type Static } from 'typebox';
import { isObject } from '../../core/json.js';
import { failed, ok } from '../../core/probe.js';
import {
  address,
  basic,
  defineConnector,
  path,
  secret,
  type Service,
  type SignInContext,
  type Token,
} from '../http/index.js';

const TOKEN_SECONDS = 1800;

const Settings = Type.Object({
  url: address('https://SUBDOMAIN.zendesk.com'),
  client_id: Type.Optional(
    Type.String({ minLength: 1, description: "A confidential OAuth client's id." }),
  ),
  client_secret: Type.Optional(secret('Goes with client_id.')),
  token: Type.Optional(secret('An OAuth access token, instead of a client.')),
  email: Type.Optional(Type.String({ description: "An agent's, to go with api_token." })),
  api_token: Type.Optional(secret('The older way in, which Zendesk is retiring.')),
});
type Settings = Static<typeof Settings>;

export const connector = defineConnector({
  name: 'zendesk',
  title: 'Zendesk',
  settings: Settings,
  signIns: [['client_id', 'client_secret'], ['token'], ['email', 'api_token']],
  service: (settings) => ({
    baseUrl: settings.url,
    ...signInWith(settings),
    errorDetail(body) {
      const detail = isObject(body) ? (body.description ?? body.error_description) : undefined;
      return typeof detail === 'string' ? detail : undefined;
    },
  }),
  async probe({ http }) {
    const reply = await http.read({ path: path`/api/v2/users/me` });
    const { user } = reply.json(Type.Object({ user: Type.Object({ id: Type.Unknown() }) }));
    // Zendesk answers wrong credentials with 200 and a user that has no id.
    if (user.id) return ok('Zendesk accepts the credentials.');
    return failed(
      'Zendesk treats the requests as anonymous.',
      'Check the credentials in connectors.zendesk.',
    );
  },
});

function signInWith(settings: Settings): Pick<Service, 'signIn' | 'credentials'> {
  const { client_id, client_secret, token, email, api_token = '' } = settings;
  if (client_id && client_secret)
    return { signIn: { issue: (issuer) => clientToken({ client_id, client_secret }, issuer) } };
  const authorization = token ? `Bearer ${token}` : basic(`${email}/token`, api_token);
  return { credentials: { authorization } };
}

async function clientToken(client: object, { httpAs }: SignInContext): Promise<Token> {
  const reply = await httpAs().read({
    path: path`/oauth/tokens`,
    // Without expires_in, the tokens of an older client never expire.
    json: { grant_type: 'client_credentials', ...client, scope: 'read', expires_in: TOKEN_SECONDS },
  });
  const { access_token } = reply.json(Type.Object({ access_token: Type.String({ minLength: 1 }) }));
  return { value: access_token, lifetimeMs: TOKEN_SECONDS * 1000 };
}
