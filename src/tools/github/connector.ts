import { Type } from 'typebox';
import { ok, warning } from '../../core/probe.js';
import {
  address,
  defineConnector,
  path,
  secret,
  type HttpClient,
  type Service,
} from '../http/index.js';
import { appOf, AppSettings, requestInstallationToken, signInAsApp } from './app.js';
import { checkApp, checkToken, permissionFix } from './permissions.js';
import { DefaultRepository, readRepository } from './repository.js';

const Repository = Type.Object({ full_name: Type.String() });
const Root = Type.Object({ repository_url: Type.String() });

export const connector = defineConnector({
  name: 'github',
  title: 'GitHub',
  settings: Type.Object({
    token: Type.Optional(secret('An access token, instead of an app.')),
    ...AppSettings.properties,
    url: Type.Optional(address('For Enterprise Server: https://HOST/api/v3.')),
    repository: DefaultRepository,
    workflow_repository: Type.Optional(
      Type.String({ description: 'owner/name, for a dispatch that names no repository.' }),
    ),
  }),
  signIns: [['token'], ['app_id', 'private_key']],
  service(settings) {
    const app = appOf(settings);
    return { ...api(settings.url, settings.token), signIn: app && signInAsApp(app) };
  },
  async probe(session) {
    const { url, token = '', repository = '', app_id, private_key } = session.settings;
    // Avoids /user, which an app's token cannot read.
    const reply = await session.http.read({
      path: repository ? path`/repos/${readRepository(repository)}` : path`/`,
    });
    reply.json(repository ? Repository : Root);
    const app = appOf(session.settings);
    const found = ok(
      repository ? `GitHub shows ${repository}.` : `GitHub accepts the ${app ? 'app' : 'token'}.`,
    );
    if (app) {
      const httpAs = (bearer?: string): HttpClient => session.httpFor(api(url, bearer));
      const { permissions = {} } = await requestInstallationToken(
        app,
        { ...session, httpAs },
        repository,
      );
      return [found, ...checkApp(permissions)];
    }
    const findings = [found, ...checkToken(token, reply.headers)];
    if (!app_id && !private_key) return findings;
    const fix = `Set connectors.github.${app_id ? 'private_key' : 'app_id'}.`;
    return [
      ...findings,
      warning("The GitHub App's settings are incomplete, so the token is used.", fix),
    ];
  },
});

function api(baseUrl = 'https://api.github.com', token?: string): Omit<Service, 'title'> {
  return {
    baseUrl,
    credentials: { authorization: token && `Bearer ${token}` },
    headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
    permissionFix,
    rateLimitMs({ status, headers }, now) {
      const isSpent = [403, 429].includes(status) && headers.get('x-ratelimit-remaining') === '0';
      const resetsAt = Number(headers.get('x-ratelimit-reset')) * 1000;
      return isSpent && resetsAt ? Math.max(0, resetsAt - now) : undefined;
    },
  };
}
