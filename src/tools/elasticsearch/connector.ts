import { Type } from 'typebox';
import { isObject, type Json } from '../../core/json.js';
import { ok } from '../../core/probe.js';
import { address, authorization, defineConnector, login, path, secret } from '../http/index.js';

export const connector = defineConnector({
  name: 'elasticsearch',
  title: 'Elasticsearch',
  settings: Type.Object({
    url: address('The address of an Elasticsearch or OpenSearch cluster.'),
    ...login,
    api_key: Type.Optional(secret("An Elasticsearch API key's encoded form.")),
  }),
  service: (settings) => ({
    baseUrl: settings.url,
    credentials: {
      authorization: settings.api_key ? `ApiKey ${settings.api_key}` : authorization(settings),
    },
    errorDetail: rootCause,
  }),
  // Searching a pattern that matches no index is free, and needs no cluster privilege.
  async probe({ http }) {
    const reply = await http.read({ path: path`/skillrail-doctor-*/_search`, query: { size: 0 } });
    reply.json(Type.Object({ hits: Type.Object({}) }));
    return ok('Elasticsearch answers a search.');
  },
});

/** Prefers the root cause, because the outer reason is often only "all shards failed". */
function rootCause(body: Json): string | undefined {
  if (!isObject(body) || !isObject(body.error)) return undefined;
  const [root] = [body.error.root_cause].flat();
  const { reason } = isObject(root) ? root : body.error;
  return typeof reason === 'string' ? reason : undefined;
}
