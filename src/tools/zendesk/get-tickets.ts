import { Type } from 'typebox';
import { DAY_MS } from '../../core/duration.js';
import { count } from '../../core/wording.js';
import { isoTime, withValues, type HttpClient, type SearchSyntax } from '../http/index.js';
import { inBatches } from '../shared/batches.js';
import { limitArgument, Truncated } from '../shared/schemas.js';
import { connector } from './connector.js';
import { CustomerId, search, Ticket, ticketsOf } from './tickets.js';

const CONCURRENCY = 4;

const zendeskSearch: SearchSyntax = {
  strings: /"[^"]*"/g,
  // Zendesk's search syntax has no escapes, so special characters become spaces.
  quoted: (value) => value.replace(/["“”*\\\p{Cc}]/gu, ' '),
  example: 'subject:"{{ words }}"',
};

export const getTickets = connector.tool({
  name: 'zendesk_get_tickets',
  description:
    'Lists the support tickets of some customers, or those that a search finds, newest first.',
  effect: 'read',
  input: Type.Object({
    customer_ids: Type.Optional(
      Type.Array(CustomerId, {
        maxItems: 500,
        description:
          'Your ids for the customers, which Zendesk holds as the external ids of users.',
      }),
    ),
    query: Type.Optional(
      Type.String({
        minLength: 1,
        description: 'A Zendesk search without type:, instead of customer_ids.',
      }),
    ),
    date_range: Type.Optional(
      Type.String({
        pattern: '^last_[1-9]\\d{0,3}_days?$',
        description: 'Only tickets opened in this time, such as last_60_days. By default, all.',
      }),
    ),
    limit: limitArgument('tickets', { maximum: 5000, default: 500 }),
  }),
  output: Type.Object({
    tickets: Type.Array(Ticket),
    unknown_customers: Type.Array(CustomerId, { description: 'The ids that no Zendesk user has.' }),
    truncated: Truncated,
  }),
  main: 'tickets',
  examples: [
    {
      input: { customer_ids: [17, 42], date_range: 'last_60_days', limit: 500 },
      output: {
        tickets: [
          {
            id: 3051,
            customer_id: 17,
            subject: 'Exports time out',
            description: 'The monthly export stops halfway.',
            status: 'open',
            priority: 'high',
            tags: ['export'],
            created_at: '2026-01-02T10:15:00Z',
          },
        ],
        unknown_customers: [42],
        truncated: false,
      },
    },
  ],
  patternArguments: ['query'],
  combinationProblem: (given) =>
    given.includes('customer_ids') === given.includes('query')
      ? 'takes either "customer_ids" or "query"'
      : undefined,
  async inspect({ query = '' }, { patterns }) {
    withValues(query, patterns?.query, zendeskSearch);
    return {};
  },
  async run({ customer_ids = [], query, date_range, limit }, call) {
    // Zendesk's times are whole seconds.
    const now = Math.floor(call.clock.now() / 1000) * 1000;
    const since = date_range ? now - Number(date_range.split('_')[1]) * DAY_MS : 0;
    const { http } = call;
    const { tickets, unknown_customers } = await byCustomer(http, distinct(customer_ids));
    if (query) {
      const terms = withValues(query, call.patterns?.query, zendeskSearch);
      tickets.push(
        ...(await search(http, since ? `${terms} created>${isoTime(since)}` : terms, limit)),
      );
    }
    const recent = tickets
      .filter(({ created_at }) => Date.parse(created_at) >= since)
      .sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
    return { tickets: recent.slice(0, limit), unknown_customers, truncated: recent.length > limit };
  },
  fact: ({ tickets, unknown_customers: unknown, truncated }) =>
    count(tickets.length, 'ticket') +
    (truncated ? ' (truncated)' : '') +
    (unknown.length > 0 ? `, ${count(unknown.length, 'customer')} not in Zendesk` : ''),
});

/** Deduplicates as Zendesk does: 17 equals "17", and "a1" equals "A1". */
function distinct(ids: CustomerId[]): CustomerId[] {
  return [...new Map(ids.map((id) => [String(id).toLowerCase(), id])).values()];
}

async function byCustomer(
  http: HttpClient,
  ids: CustomerId[],
): Promise<{ tickets: Ticket[]; unknown_customers: CustomerId[] }> {
  const found = await inBatches(ids, CONCURRENCY, (id) => ticketsOf(http, id));
  return {
    tickets: found.flatMap((tickets) => tickets ?? []),
    unknown_customers: ids.filter((_, index) => !found[index]),
  };
}
