import { fakeService, openTool, SECRET } from '../http/fake-service.js';

export const connectors = (url) => ({
  confluence: { url, email: 'bot@example.com', token: SECRET },
});

export const isWrite = ({ method }) => method !== 'GET';

export const page = (value = '<p>Old</p>') => ({
  id: '11',
  title: 'Releases',
  version: { number: 4 },
  body: { storage: { value } },
});

export const refusal = (status, title) => ({ status, json: { errors: [{ status, title }] } });

/** One space, ENG, which keeps titles unique and versions in order. `pages` is changed in place. */
export function wiki(pages: ReturnType<typeof page>[] = []) {
  return ({ method, path, query, json }) => {
    if (path === '/wiki/api/v2/spaces')
      return { json: { results: (query.keys ?? 'ENG') === 'ENG' ? [{ id: '5' }] : [] } };

    const isList = path === '/wiki/api/v2/pages';
    const found = pages.find(({ id, title }) =>
      isList ? title === (json ?? query).title : path === `/wiki/api/v2/pages/${id}`,
    );
    if (!isList && !found) return refusal(404, 'Not Found');
    if (method === 'GET') {
      const shown = found && query['body-format'] !== 'storage' ? { ...found, body: {} } : found;
      if (!isList) return { json: shown };
      return { json: { results: shown && query['space-id'] === '5' ? [shown] : [] } };
    }

    const body = { storage: { value: json.body.value } };
    if (method === 'PUT') {
      if (json.version.number !== found.version.number + 1) return refusal(409, 'Stale version');
      return { json: Object.assign(found, { body, version: json.version }) };
    }
    if (found) return refusal(400, 'A page with this title already exists');
    const hasParent = !json.parentId || pages.some(({ id }) => id === json.parentId);
    if (json.spaceId !== '5' || !hasParent) return refusal(404, 'Not Found');
    pages.push({ id: '12', title: json.title, version: { number: 1 }, body });
    return { json: pages.at(-1) };
  };
}

export async function open(name, answer) {
  const service = await fakeService(answer);
  return { ...service, ...openTool(name, connectors(service.url)) };
}
