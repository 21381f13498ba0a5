import { SkillrailError, expectedError } from '../../core/errors.js';
import { listOf } from '../../core/wording.js';
import { HttpError, path, type HttpClient } from '../http/index.js';
import { noSuchPage, pageById, pageTitled, spaceIdOf } from './pages.js';

interface Target {
  space: string;
  title: string;
  mode: string;
  parent_id?: string;
}

/** Includes 404, because Confluence returns it for both missing and forbidden content. */
export function isRefusal(error: unknown): error is SkillrailError {
  if (error instanceof HttpError)
    return [401, 403, 404].includes(error.status) && error.code !== 'unavailable';
  return error instanceof SkillrailError && error.code === 'not_found';
}

/** Checks the connection, space, parent and page with reads, and reports the first failure. */
export async function diagnose(
  http: HttpClient,
  { space, title, mode, parent_id }: Target,
  refusal: SkillrailError,
): Promise<SkillrailError> {
  let spaceId = '';
  const checks: Record<string, () => Promise<unknown>> = {
    'the connection': () => http.read({ path: path`/wiki/api/v2/spaces`, query: { limit: 1 } }),
    'the space': async () => (spaceId = await spaceIdOf(http, space)),
    ...(parent_id && { 'the parent page': () => pageById(http, parent_id) }),
    async 'the page'() {
      if (!(await pageTitled(http, spaceId, title)) && mode === 'update')
        throw noSuchPage(space, title);
    },
  };

  const passedChecks: string[] = [];
  const failure = (
    check: string,
    { code, message }: SkillrailError,
    fix?: string,
  ): SkillrailError => {
    const passed = passedChecks.length > 0 ? `, after ${listOf(passedChecks)} passed` : '';
    return new SkillrailError(code, `The broken link is ${check}${passed}. ${message}`, { fix });
  };
  for (const [check, test] of Object.entries(checks)) {
    try {
      await test();
    } catch (error) {
      // An outage does not show which check is at fault.
      if (!isRefusal(expectedError(error))) return refusal;
      return failure(check, expectedError(error), expectedError(error).fix);
    }
    passedChecks.push(check);
  }
  const fix = `Let the credentials in connectors.confluence add and edit pages in ${space}, and check the page's restrictions.`;
  return failure('the permission to write', refusal, fix);
}
