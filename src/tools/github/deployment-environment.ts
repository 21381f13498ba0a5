import { Type } from 'typebox';
import { namesOfEnvironment, sameEnvironment } from '../../core/environment.js';
import { listOf } from '../../core/wording.js';
import { path, type HttpClient } from '../http/index.js';

const MAX_NAMES_SHOWN = 8;
const Deployments = Type.Array(Type.Object({ environment: Type.String() }));

/**
 * For an environment name with no deployments, finds GitHub's name for it, or explains that the
 * repository has no such environment.
 */
export async function findEnvironment(
  http: HttpClient,
  repository: string[],
  wanted: string | undefined,
): Promise<{ name: string } | { unknown: string }> {
  const namesIn = async (environment?: string): Promise<string[]> => {
    const query = { environment, per_page: environment ? 1 : 100 };
    const reply = await http.read({ path: path`/repos/${repository}/deployments`, query });
    return [...new Set(reply.json(Deployments).map((each) => each.environment))];
  };
  const recent = wanted === undefined ? [] : await namesIn();
  if (wanted === undefined || recent.length === 0)
    return { unknown: `${repository.join('/')} records no deployments in GitHub.` };

  const isWanted = (name: string): boolean => sameEnvironment(wanted, name);
  let name = recent.find(isWanted);
  // Preview deployments can push the last release off the first page.
  for (const other of namesOfEnvironment(wanted).filter((each) => each !== wanted))
    name ??= (await namesIn(other)).find(isWanted);
  if (name !== undefined) return { name };
  const known = listOf(recent.slice(0, MAX_NAMES_SHOWN));
  return {
    unknown: `${repository.join('/')} has no deployment to "${wanted}". Its latest went to ${known}.`,
  };
}
