import { Type, type Static } from 'typebox';
import { path, type HttpClient, type Reply } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';

const PAGE_SIZE = 100;

const Listed = Type.Object({
  id: Type.Integer(),
  subject: Type.Optional(NullableString),
  description: Type.Optional(NullableString),
  status: Type.String(),
  priority: Type.Optional(NullableString),
  tags: Type.Optional(Type.Array(Type.String())),
  created_at: Type.String(),
});
const Cursor = Type.Object({
  meta: Type.Object({ has_more: Type.Boolean(), after_cursor: Type.Optional(NullableString) }),
});
const Users = Type.Object({
  users: Type.Array(
    Type.Object({ id: Type.Integer(), external_id: Type.Optional(NullableString) }),
  ),
});

export const CustomerId = Type.Union([Type.String({ minLength: 1 }), Type.Integer()]);
export type CustomerId = Static<typeof CustomerId>;

export const Ticket = Type.Object({
  id: Type.Integer(),
  customer_id: Type.Union([...CustomerId.anyOf, Type.Null()], {
    description: 'As it was given. Null for a ticket that a query found.',
  }),
  subject: Type.String(),
  description: Type.String(),
  status: Type.String(),
  priority: NullableString,
  tags: Type.Array(Type.String()),
  created_at: Type.String(),
});
export type Ticket = Static<typeof Ticket>;

/** Undefined when no user has that external id. */
export async function ticketsOf(http: HttpClient, id: CustomerId): Promise<Ticket[] | undefined> {
  const found = await http.read({ path: path`/api/v2/users/search`, query: { external_id: id } });
  const wanted = String(id).toLowerCase();
  const user = found.json(Users).users.find((one) => one.external_id?.toLowerCase() === wanted);
  if (!user) return undefined;

  const request = {
    path: path`/api/v2/users/${user.id}/tickets/requested`,
    query: { 'page[size]': PAGE_SIZE },
  };
  const tickets: Ticket[] = [];
  for await (const page of http.pages(request, nextPage)) {
    const listed = page.json(Type.Object({ tickets: Type.Array(Listed) })).tickets;
    tickets.push(...listed.map((ticket) => toTicket(ticket, id)));
  }
  return tickets;
}

/** Reads until `limit` is exceeded. Uses the export API, as plain search repeats rows. */
export async function search(http: HttpClient, query: string, limit: number): Promise<Ticket[]> {
  const request = {
    path: path`/api/v2/search/export`,
    query: { query, 'filter[type]': 'ticket', 'page[size]': PAGE_SIZE },
  };
  const tickets: Ticket[] = [];
  for await (const page of http.pages(request, nextPage)) {
    const { results } = page.json(Type.Object({ results: Type.Array(Listed) }));
    if (tickets.push(...results.map((ticket) => toTicket(ticket, null))) > limit) break;
  }
  return tickets;
}

function nextPage(reply: Reply, url: URL): string | undefined {
  const { has_more, after_cursor } = reply.json(Cursor).meta;
  if (!has_more) return undefined;
  const next = new URL(url);
  next.searchParams.set('page[after]', after_cursor ?? '');
  return next.href;
}

function toTicket(listed: Static<typeof Listed>, customer_id: CustomerId | null): Ticket {
  const { id, subject, description, status, priority = null, tags = [], created_at } = listed;
  return {
    id,
    customer_id,
    subject: subject ?? '',
    description: description ?? '',
    status,
    priority,
    tags,
    created_at,
  };
}
