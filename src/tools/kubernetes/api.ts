import { Type, type Static, type TSchema, type TString } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { path, type HttpClient, type Reply } from '../http/index.js';

const PAGE_SIZE = 250;

export function objectName(description: string): TString {
  return Type.String({ description, pattern: '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$', maxLength: 253 });
}

export const namespace = objectName('The namespace.');

export const NamespaceNote = Type.Union([Type.String(), Type.Null()], {
  description: 'Set when nothing was found, and the namespace may be the reason.',
});

const Cursor = Type.Object({ metadata: Type.Object({ continue: Type.Optional(Type.String()) }) });
const Namespace = Type.Object({ kind: Type.Literal('Namespace') });

/** Lists a namespace's pods or events. A page may be empty, so only `continue` signals more. */
export async function listAll<S extends TSchema>(
  http: HttpClient,
  list: {
    namespace: string;
    resource: string;
    item: S;
    query: Record<string, string | undefined>;
    headers?: Record<string, string>;
  },
): Promise<{ items: Static<S>[]; note: string | null }> {
  const Page = Type.Object({ items: Type.Array(list.item) });
  const request = {
    path: path`/api/v1/namespaces/${list.namespace}/${list.resource}`,
    query: { ...list.query, limit: PAGE_SIZE },
    headers: list.headers,
  };
  const items: Static<S>[] = [];
  for await (const reply of http.pages(request, nextPage))
    items.push(...(reply.json(Page) as { items: Static<S>[] }).items);
  return { items, note: items.length > 0 ? null : await confirmNamespace(http, list.namespace) };
}

function nextPage(reply: Reply, url: URL): string | undefined {
  const token = reply.json(Cursor).metadata.continue;
  if (!token) return undefined;
  const next = new URL(url);
  next.searchParams.set('continue', token);
  return next.href;
}

/** Checks that a namespace exists, because listing a missing one just returns no items. */
export async function confirmNamespace(http: HttpClient, name: string): Promise<string | null> {
  const reply = await http.read({ path: path`/api/v1/namespaces/${name}`, accept: [403, 404] });
  if (reply.status === 403)
    return `The namespace "${name}" may not exist: the token may not get namespaces.`;
  if (reply.status === 404) {
    throw new SkillrailError('not_found', `Kubernetes has no namespace "${name}".`, {
      fix: 'Check its name, and the environment.',
    });
  }
  reply.json(Namespace);
  return null;
}

export function describeList(
  noun: string,
  shown: number,
  { total, note }: { total: number; note: string | null },
): string {
  if (total === 0) return `no ${noun}s${note ? ', or no such namespace' : ''}`;
  return shown < total ? `${shown} of ${count(total, noun)} (truncated)` : count(total, noun);
}
