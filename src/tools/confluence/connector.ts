import { isObject } from '../../core/json.js';
import { serviceAt, Site } from '../atlassian/site.js';
import { defineConnector } from '../http/index.js';

export const connector = defineConnector({
  name: 'confluence',
  title: 'Confluence',
  settings: Site,
  service: (settings) => ({
    ...serviceAt(settings),
    errorDetail(body) {
      const [first] = isObject(body) && Array.isArray(body.errors) ? body.errors : [];
      return isObject(first) && typeof first.title === 'string' ? first.title : undefined;
    },
  }),
});
