import { Type, type Static, type TSchema } from 'typebox';
import { HttpError, type HttpClient, type HttpRequest } from '../http/index.js';

/** Reads the items of every page. `field` names the list if a page is an object. */
export async function readAll<Item extends TSchema>(
  http: HttpClient,
  request: HttpRequest,
  item: Item,
  field?: string,
): Promise<Static<Item>[]> {
  const list = Type.Array<TSchema>(item);
  const items: unknown[] = [];
  for await (const page of http.pages({ ...request, query: { ...request.query, per_page: 100 } })) {
    const listed = field ? page.json(Type.Object({ [field]: list }))[field] : page.json(list);
    items.push(...(listed ?? []));
  }
  return items as Static<Item>[];
}

/** Returns undefined if the resource is forbidden or does not exist. */
export async function unlessRefused<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

export function isRefusal(error: unknown): error is HttpError {
  if (!(error instanceof HttpError) || ![403, 404].includes(error.status)) return false;
  // GitHub's rate limits are 403s too.
  return error.code !== 'unavailable' && !/rate limit/i.test(error.detail);
}
