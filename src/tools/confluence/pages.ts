import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { browserUrl, type Site } from '../atlassian/site.js';
import { path, type HttpClient } from '../http/index.js';

export const SpaceKey = Type.String({
  // A comma would select several spaces.
  pattern: '^[^,\\s]+$',
  description: "The space's key, such as ENG.",
});

export const Saved = Type.Object({
  id: Type.String(),
  title: Type.String(),
  version: Type.Object({ number: Type.Integer() }),
});
export type Saved = Static<typeof Saved>;

const Page = Type.Object({
  ...Saved.properties,
  body: Type.Object({ storage: Type.Object({ value: Type.String() }) }),
});
export type Page = Static<typeof Page>;

const Spaces = Type.Object({ results: Type.Array(Type.Object({ id: Type.String() })) });

export async function spaceIdOf(http: HttpClient, key: string): Promise<string> {
  const reply = await http.read({ path: path`/wiki/api/v2/spaces`, query: { keys: key } });
  const [space] = reply.json(Spaces).results;
  if (space) return space.id;
  throw new SkillrailError('not_found', `Confluence shows no space with the key ${key}.`, {
    fix: 'Check the key, and that the credentials in connectors.confluence may view the space.',
  });
}

export async function pageTitled(
  http: HttpClient,
  spaceId: string,
  title: string,
): Promise<Page | undefined> {
  const reply = await http.read({
    path: path`/wiki/api/v2/pages`,
    query: { 'space-id': spaceId, title, status: 'current', 'body-format': 'storage' },
  });
  return reply.json(Type.Object({ results: Type.Array(Page) })).results[0];
}

export async function pageById(http: HttpClient, id: string): Promise<Page> {
  const query = { 'body-format': 'storage' };
  return (await http.read({ path: path`/wiki/api/v2/pages/${id}`, query })).json(Page);
}

export function noSuchPage(space: string, title: string): SkillrailError {
  return new SkillrailError('not_found', `Confluence shows no page "${title}" in ${space}.`, {
    fix: 'Check the title, and that the credentials in connectors.confluence may view the page.',
  });
}

/** A page URL that stays valid when the title changes. */
export function pageUrl(site: Site, id: string): string {
  return browserUrl(site, `/wiki/pages/viewpage.action?pageId=${id}`);
}
