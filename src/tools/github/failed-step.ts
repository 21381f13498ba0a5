import { Type } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';

const Part = Type.Object({
  name: Type.String(),
  conclusion: NullableString,
});
const Jobs = Type.Object({
  jobs: Type.Array(Type.Object({ ...Part.properties, steps: Type.Optional(Type.Array(Part)) })),
});

/** The name of the step at which a run failed, or null if GitHub does not say. */
export async function findFailedStep(
  http: HttpClient,
  repository: string[],
  run: number,
): Promise<string | null> {
  try {
    const reply = await http.read({
      path: path`/repos/${repository}/actions/runs/${run}/jobs`,
      query: { per_page: 100 },
    });
    const job = reply.json(Jobs).jobs.find(({ conclusion }) => conclusion === 'failure');
    return job?.steps?.find(({ conclusion }) => conclusion === 'failure')?.name ?? null;
  } catch {
    // The workflow has already run. Throwing here would make the dispatch look safe to retry.
    return null;
  }
}
