import { Type } from 'typebox';
import { isObject } from '../../core/json.js';
import { ok } from '../../core/probe.js';
import { serviceAt, Site } from '../atlassian/site.js';
import { defineConnector, path } from '../http/index.js';

export const connector = defineConnector({
  name: 'jira',
  title: 'Jira',
  settings: Site,
  service: (settings) => ({
    ...serviceAt(settings),
    errorDetail(body) {
      if (!isObject(body)) return undefined;
      const messages = [
        body.errorMessages,
        isObject(body.errors) ? Object.values(body.errors) : [],
      ];
      return (
        messages
          .flat()
          .filter((message) => typeof message === 'string')
          .join('; ') || undefined
      );
    },
  }),
  // Avoids a search, which returns an empty list for wrong credentials.
  async probe({ http }) {
    const reply = await http.read({ path: path`/rest/api/3/myself` });
    reply.json(Type.Object({ accountId: Type.String() }));
    return ok('Jira accepts the token.');
  },
});
