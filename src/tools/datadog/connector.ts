import { Type } from 'typebox';
import { ok } from '../../core/probe.js';
import { address, defineConnector, path, secret } from '../http/index.js';

export const connector = defineConnector({
  name: 'datadog',
  title: 'Datadog',
  settings: Type.Object({
    api_key: secret('An API key.'),
    app_key: secret('An application key with the timeseries_query scope.'),
    url: Type.Optional(address("Your site's API. By default https://api.datadoghq.com.")),
    tags: Type.Optional(
      Type.Array(Type.String(), { description: 'Added to every query, such as env:prod.' }),
    ),
  }),
  service: ({ url = 'https://api.datadoghq.com', api_key, app_key }) => ({
    baseUrl: url,
    credentials: { 'dd-api-key': api_key, 'dd-application-key': app_key },
    rateLimitMs({ status, headers }) {
      const seconds = Number(headers.get('x-ratelimit-reset'));
      return status === 429 && seconds > 0 ? seconds * 1000 : undefined;
    },
  }),
  // Runs a query, because Datadog's validation endpoint does not check the application key.
  async probe({ http, clock }) {
    const to = Math.floor(clock.now() / 1000);
    const query = { from: to - 60, to, query: 'avg:system.load.1{*}' };
    const reply = await http.read({ path: path`/api/v1/query`, query });
    reply.json(Type.Object({ status: Type.Literal('ok') }));
    return ok('Datadog answers a query.');
  },
});
