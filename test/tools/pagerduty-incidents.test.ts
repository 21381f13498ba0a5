import { fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';

const name = 'pagerduty_list_incidents';
const connectors = (url) => ({ pagerduty: { url, api_key: SECRET } });

/** One incident a page, each opened on that day of the month. */
const openedOn =
  (...days) =>
  ({ query }) => {
    const next = Number(query.offset) + 1;
    const incidents = days.slice(next - 1, next).map((day) => ({
      id: `Q${day}`,
      title: 'Down',
      status: 'triggered',
      urgency: 'high',
      created_at: `2025-10-${day}T09:00:00Z`,
      service: { summary: 'Checkout' },
      html_url: 'https://pagerduty.example.com/incidents',
    }));
    return { json: { incidents, more: next < days.length } };
  };

httpContract(name, {
  connectors,
  input: {},
  success: {
    answer: openedOn(11, 13, 12),
    output: { incidents: [{ id: 'Q13', service: 'Checkout' }, { id: 'Q12' }, { id: 'Q11' }] },
  },
  empty: { answer: openedOn(), output: { incidents: [], fact: '0 open incidents' } },
});

test.each([[[]], [['PONE', 'PTWO']]])(
  'it asks for open incidents of any age, of the services %j',
  async (service_ids) => {
    const { url, requests } = await fakeService(openedOn());
    await openTool(name, connectors(url)).call({ service_ids });
    const asked = new URL(requests[0].url, url).searchParams;
    expect(asked.getAll('statuses[]')).toEqual(['triggered', 'acknowledged']);
    expect(asked.getAll('service_ids[]')).toEqual(service_ids);
    expect(asked.get('date_range')).toBe('all');
  },
);
