import { isObject } from '../../core/json.js';
import { serviceAt, Site } from '../atlassian/site.js';
import { defineConnector } from '../http/index.js';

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
});
