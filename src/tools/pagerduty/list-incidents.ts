import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { path } from '../http/index.js';
import { quoteValue } from '../shared/quote.js';
import { connector } from './connector.js';
import { listAll } from './list.js';

const shared = {
  id: Type.String(),
  title: Type.String(),
  status: Type.String({ description: 'triggered or acknowledged.' }),
  urgency: Type.String({ description: 'high or low.' }),
  created_at: Type.String(),
};

const Listed = Type.Object({
  ...shared,
  service: Type.Object({ summary: Type.String() }),
  html_url: Type.String(),
});

export const listIncidents = connector.tool({
  name: 'pagerduty_list_incidents',
  description: 'Lists every open incident, however old, newest first.',
  effect: 'read',
  requires: ['api_key'],
  input: Type.Object({
    service_ids: Type.Array(Type.String({ minLength: 1 }), {
      default: [],
      description: "Only these services', by PagerDuty's ids. By default every service's.",
    }),
  }),
  output: Type.Object({
    incidents: Type.Array(Type.Object({ ...shared, service: Type.String(), url: Type.String() })),
  }),
  main: 'incidents',
  examples: [
    {
      input: { service_ids: [] },
      output: {
        incidents: [
          {
            id: 'Q1A2B3C',
            title: 'checkout is failing',
            status: 'triggered',
            urgency: 'high',
            created_at: '2026-01-05T08:50:00Z',
            service: 'Checkout',
            url: 'https://pagerduty.example.com/incidents/Q1A2B3C',
          },
        ],
      },
    },
  ],
  async run({ service_ids }, { http }) {
    const query = {
      'statuses[]': ['triggered', 'acknowledged'],
      'service_ids[]': service_ids,
      // By default only the last month is searched.
      date_range: 'all',
    };
    const listed = await listAll(http, { path: path`/incidents`, query }, 'incidents', Listed);
    // Check each id, or an unknown one would look like a service with no incidents.
    for (const id of service_ids) {
      const { status } = await http.read({ path: path`/services/${id}`, accept: [403, 404] });
      if (status === 404)
        throw new SkillrailError('not_found', `PagerDuty has no service ${quoteValue(id)}.`, {
          fix: "A service's id ends the address of its page in PagerDuty.",
        });
    }
    const incidents = listed.map(
      ({ id, title, status, urgency, created_at, service, html_url }) => ({
        id,
        title,
        status,
        urgency,
        created_at,
        service: service.summary,
        url: html_url,
      }),
    );
    return {
      incidents: incidents.sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)),
    };
  },
  fact: ({ incidents }) => count(incidents.length, 'open incident'),
});
