import { Type, type Static, type TSchema } from 'typebox';
import type { HttpClient, HttpRequest } from '../http/index.js';

/** Reads every page of a REST list whose items are under `key`. */
export async function listAll<S extends TSchema>(
  http: HttpClient,
  request: HttpRequest,
  key: string,
  item: S,
): Promise<Static<S>[]> {
  const Page = Type.Object({ [key]: Type.Array(item), more: Type.Optional(Type.Boolean()) });
  const items: Static<S>[] = [];
  for (;;) {
    const query = { ...request.query, limit: 100, offset: items.length };
    const page = (await http.read({ ...request, query })).json(Page) as Record<string, unknown>;
    const listed = page[key] as Static<S>[];
    items.push(...listed);
    if (!page.more || listed.length === 0) return items;
  }
}
