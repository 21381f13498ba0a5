import { Type } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import type { CheckWithSource } from './current-checks.js';
import { isRefusal, readAll, unlessRefused } from './lists.js';

const AppId = Type.Optional(Type.Union([Type.Integer(), Type.Null()]));

/** Read from the branch endpoint, because /protection needs an admin token. */
const Branch = Type.Object({
  protection: Type.Optional(
    Type.Object({
      required_status_checks: Type.Optional(
        Type.Partial(
          Type.Object({
            enforcement_level: Type.String(),
            contexts: Type.Array(Type.String()),
            checks: Type.Array(Type.Object({ context: Type.String(), app_id: AppId })),
          }),
        ),
      ),
    }),
  ),
});

const Rule = Type.Object({
  parameters: Type.Optional(
    Type.Partial(
      Type.Object({
        required_status_checks: Type.Array(
          Type.Object({ context: Type.String(), integration_id: AppId }),
        ),
        workflows: Type.Array(Type.Object({ path: Type.String() })),
      }),
    ),
  ),
});

interface Requirement {
  /** A check's name, or a workflow's path. */
  name: string;
  isWorkflow?: true;
  /** The app that must report the check. Null and -1 mean any app. */
  appId?: number | null;
}

export interface Required {
  /** The branch that the rules belong to. */
  branch: string;
  requirements: Requirement[];
  notes: string[];
}

/** Reads the ref's required checks, or the default branch's if the ref has none. */
export async function readRequired(
  http: HttpClient,
  repository: string[],
  ref: string,
): Promise<Required> {
  const name = ref.replace(/^(refs\/)?heads\//, '');
  const own = await requiredOn(http, repository, name);
  if (own?.requirements.length) return own;
  const reply = await unlessRefused(http.read({ path: path`/repos/${repository}` }));
  const main = reply?.json(Type.Object({ default_branch: Type.String() })).default_branch;
  const usual =
    main === undefined || main === name ? own : await requiredOn(http, repository, main);
  const note = 'Required checks were not seen: the token may not read the branch.';
  return usual ?? { branch: main ?? name, requirements: [], notes: [note] };
}

export function meets({ check, appId, run }: CheckWithSource, wanted: Requirement): boolean {
  if (wanted.isWorkflow) return !!run?.path.includes(wanted.name);
  const isAnyApp = !appId || !wanted.appId || wanted.appId === -1;
  return check.name === wanted.name && (isAnyApp || appId === wanted.appId);
}

/** Undefined if there is no such branch. */
async function requiredOn(
  http: HttpClient,
  repository: string[],
  branch: string,
): Promise<Required | undefined> {
  const reply = await unlessRefused(
    http.read({ path: path`/repos/${repository}/branches/${branch}` }),
  );
  if (!reply) return undefined;
  const protection = reply.json(Branch).protection?.required_status_checks ?? {};
  const { contexts = [], checks = [] } = protection.enforcement_level === 'off' ? {} : protection;

  const notes: string[] = [];
  const request = { path: path`/repos/${repository}/rules/branches/${branch}` };
  const rules = await readAll(http, request, Rule).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    // An older Enterprise Server (404) and a free plan ("Upgrade to GitHub Pro") have no rulesets.
    if (error.status === 403 && !/upgrade/i.test(error.detail))
      notes.push('Checks that a ruleset requires were not seen: the token may not read rulesets.');
    return [];
  });

  const all: Requirement[] = [
    ...contexts.map((name) => ({ name })),
    ...checks.map(({ context, app_id }) => ({ name: context, appId: app_id })),
    ...rules.flatMap(({ parameters: { required_status_checks = [], workflows = [] } = {} }) => [
      ...required_status_checks.map((each) => ({ name: each.context, appId: each.integration_id })),
      ...workflows.map((each) => ({ name: each.path, isWorkflow: true as const })),
    ]),
  ];
  // Keep one requirement per name, preferring one that names an app.
  const ranked = all.toSorted((a, b) => (a.appId ?? 0) - (b.appId ?? 0));
  const requirements = [...new Map(ranked.map((each) => [each.name, each])).values()];
  return { branch, requirements, notes };
}
