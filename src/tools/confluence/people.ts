import { Type } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { isRefusal } from './diagnose.js';

const BATCH_SIZE = 250;

const Users = Type.Object({
  results: Type.Array(
    Type.Object({ accountId: Type.String(), displayName: Type.Optional(Type.String()) }),
  ),
});

/** Looks up names by account id. Returns none if the credentials may not read profiles. */
export async function namesOf(http: HttpClient, ids: string[]): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  try {
    for (let start = 0; start < ids.length; start += BATCH_SIZE) {
      const json = { accountIds: ids.slice(start, start + BATCH_SIZE) };
      const reply = await http.read({ path: path`/wiki/api/v2/users-bulk`, json });
      for (const { accountId, displayName = '' } of reply.json(Users).results)
        names.set(accountId, displayName);
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  return names;
}
