import { Type } from 'typebox';
import { address, authorization, defineConnector, login } from '../http/index.js';

export const connector = defineConnector({
  name: 'loki',
  title: 'Loki',
  settings: Type.Object({
    url: address('Its address, without /loki/api/v1.'),
    ...login,
    tenant: Type.Optional(Type.String({ description: 'Sent as X-Scope-OrgID.' })),
  }),
  service: (settings) => ({
    baseUrl: settings.url,
    credentials: { authorization: authorization(settings) },
    headers: { 'x-scope-orgid': settings.tenant },
  }),
});
