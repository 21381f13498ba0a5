import { Type } from 'typebox';
import { isObject } from '../../core/json.js';
import { DefaultRepository } from '../github/repository.js';
import { address, defineConnector, secret } from '../http/index.js';

export const connector = defineConnector({
  name: 'codecov',
  title: 'Codecov',
  settings: Type.Object({
    token: secret('An API token, not an upload token.'),
    url: Type.Optional(address('For a self-hosted Codecov.')),
    service: Type.Optional(
      Type.String({ description: "Codecov's name for the git host. By default github." }),
    ),
    repository: DefaultRepository,
  }),
  service: ({ token, url = 'https://api.codecov.io' }) => ({
    baseUrl: url,
    credentials: { authorization: `Bearer ${token}` },
    errorDetail: (body) =>
      isObject(body) && typeof body.detail === 'string' ? body.detail : undefined,
  }),
});
