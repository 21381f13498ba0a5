import { SkillrailError, understood } from '../../core/errors.js';
import { listOf } from '../../core/wording.js';
import { HttpError, path, type HttpClient } from '../http/index.js';
import { noSuchPage, pageById, pageTitled, spaceIdOf } from './pages.js';

interface Target {
  space: string;
  title: string;
  mode: string;
  parent_id?: string;
}

/** Confluence answers 404 both for what is missing and for what is forbidden. */
export function isRefusal(error: unknown): error is SkillrailError {
  if (error instanceof HttpError)
    return [401, 403, 404].includes(error.status) && error.code !== 'unavailable';
  return error instanceof SkillrailError && error.code === 'not_found';
}

/** Tests each link on the way to the page, by reading alone, and names the first that is broken. */
export async function diagnose(
  http: HttpClient,
  { space, title, mode, parent_id }: Target,
  refusal: SkillrailError,
): Promise<SkillrailError> {
  let spaceId = '';
  const links: Record<string, () => Promise<unknown>> = {
    'the connection': () => http.read({ path: path`/wiki/api/v2/spaces`, query: { limit: 1 } }),
    'the space': async () => (spaceId = await spaceIdOf(http, space)),
    ...(parent_id && { 'the parent page': () => pageById(http, parent_id) }),
    async 'the page'() {
      if (!(await pageTitled(http, spaceId, title)) && mode === 'update')
        throw noSuchPage(space, title);
    },
  };

  const sound: string[] = [];
  const broken = (
    link: string,
    { code, message }: SkillrailError,
    fix?: string,
  ): SkillrailError => {
    const passed = sound.length > 0 ? `, after ${listOf(sound)} passed` : '';
    return new SkillrailError(code, `The broken link is ${link}${passed}. ${message}`, { fix });
  };
  for (const [link, test] of Object.entries(links)) {
    try {
      await test();
    } catch (error) {
      // An outage says nothing about the link.
      if (!isRefusal(understood(error))) return refusal;
      return broken(link, understood(error), understood(error).fix);
    }
    sound.push(link);
  }
  const fix = `Let the credentials in connectors.confluence add and edit pages in ${space}, and check the page's restrictions.`;
  return broken('the permission to write', refusal, fix);
}
