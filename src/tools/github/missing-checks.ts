import { Type, type Static } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { listSome } from '../shared/list-some.js';
import { NullableString } from '../shared/schemas.js';
import { nameOfWorkflow, type CommitChecks } from './commit-checks.js';
import { isIdle, isUnrelated, nameOfApp, currentChecks, type Check } from './current-checks.js';
import { readText } from './file-text.js';
import { isDisabled, runsOfLastPush } from './last-push.js';
import { readAll, unlessRefused } from './lists.js';
import { meets, type Required } from './required-checks.js';

const MAX_NAMES_SHOWN = 10;

const Pull = Type.Object({
  number: Type.Integer(),
  merged_at: NullableString,
  head: Type.Object({ sha: Type.String() }),
});

/** A commit's checks, and access to those of other commits in its repository. */
export interface CommitContext {
  http: HttpClient;
  repository: string[];
  ref: string;
  sha: string;
  own: CommitChecks;
  /** The checks of the commit's first parent. */
  before?: CommitChecks;
  read(sha: string): Promise<CommitChecks>;
}

/** Checks that should have run but did not, and notes on those that may be missing. */
interface MissingChecks {
  checks: Check[];
  notes: string[];
}

/** A required check that runs only on pull requests counts if it passed in the merged one. */
export async function missingRequired(
  context: CommitContext,
  required: Required,
): Promise<MissingChecks> {
  const own = currentChecks(context.own);
  const lacking = required.requirements.filter((each) => !own.some((it) => meets(it, each)));
  const pull = lacking.length > 0 && context.before ? await mergedPull(context) : undefined;
  const inPull = pull ? currentChecks(await context.read(pull.head.sha)) : [];
  const before = context.before ? currentChecks(context.before) : [];

  const passed = lacking.filter((each) => {
    const attempts = inPull.filter((it) => meets(it, each));
    const isGreen = attempts.every(({ check }) => ['success', 'skipped'].includes(check.state));
    return attempts.length > 0 && isGreen && !before.some((it) => meets(it, each));
  });
  const isAllSeen = context.own.notes.length === 0;
  const reason = `required on ${required.branch}, and ${isAllSeen ? 'has not run' : 'was not seen'}`;
  const names = listSome(
    passed.map(({ name }) => name),
    MAX_NAMES_SHOWN,
  );
  return {
    checks: lacking
      .filter((each) => !passed.includes(each))
      .map(({ name }) => ({ name, state: 'failure', url: null, reason })),
    notes: names ? [`Required, and run on pull request #${pull?.number} only: ${names}.`] : [],
  };
}

/** GitHub does not record CI that never started, so this compares with the parent commit. */
export async function missingSinceParent(
  context: CommitContext,
  required: Required,
): Promise<MissingChecks> {
  const { http, repository, ref, sha, own, before } = context;
  if (!before) return { checks: [], notes: [] };
  const checks: Check[] = [];
  const maybeMissing: string[] = [];

  const ran = own.workflowRuns.filter((run) => !isUnrelated(run));
  const branches = new Set([ref, ...ran.map((run) => run.head_branch)]);
  const isUntested = ran.every(({ event }) => event === 'pull_request_target');
  const ofParent = before.workflowRuns.filter(({ event }) =>
    ['push', 'pull_request'].includes(event),
  );
  // When several commits are pushed together, only the last one runs CI.
  const ofPush =
    ofParent.length > 0 ? [] : await runsOfLastPush(http, repository, [ref, required.branch], sha);
  const expected = [...ofParent, ...ofPush].filter(
    ({ head_branch, workflow_id }) =>
      (isUntested || branches.has(head_branch)) &&
      !ran.some((run) => run.workflow_id === workflow_id),
  );
  for (const run of new Map(expected.map((each) => [each.workflow_id, each])).values()) {
    const name = nameOfWorkflow(run);
    const { content } = await readText(http, repository, run.path, sha);
    if (
      content === null ||
      mayNotApply(content, branches.has(run.head_branch)) ||
      (ofPush.length > 0 && (await isDisabled(http, repository, run)))
    )
      maybeMissing.push(name);
    else checks.push({ name, state: 'failure', url: null, reason: 'never started' });
  }

  const hasRun = ({ checkRuns }: CommitChecks, app?: number): boolean =>
    checkRuns.some((job) => job.app?.id === app);
  for (const suite of own.suites.filter(isIdle))
    if (suite.app && hasRun(before, suite.app.id) && !hasRun(own, suite.app.id))
      checks.push({ name: nameOfApp(suite), state: 'pending', url: null, reason: 'queued' });

  const names = new Set(currentChecks(own).map(({ check }) => check.name));
  for (const { check, run } of currentChecks(before))
    if (!run && !names.has(check.name)) maybeMissing.push(check.name);
  const earlier = ofPush[0] ? `another push to ${ofPush[0].head_branch}` : 'the commit before';
  const note = `Ran on ${earlier}, and not on this one: ${listSome(maybeMissing, MAX_NAMES_SHOWN)}.`;
  return { checks, notes: maybeMissing.length > 0 ? [note] : [] };
}

/** Whether a workflow's path or branch filters may explain why it did not run. */
function mayNotApply(workflow: string, ranOnThisBranch: boolean): boolean {
  if (/\bpaths(-ignore)?["']?\s*:/.test(workflow)) return true;
  return !ranOnThisBranch && /\bbranches/.test(workflow) && !/\bpull_request\b/.test(workflow);
}

async function mergedPull({
  http,
  repository,
  sha,
}: CommitContext): Promise<Static<typeof Pull> | undefined> {
  const request = { path: path`/repos/${repository}/commits/${sha}/pulls` };
  const pulls = await unlessRefused(readAll(http, request, Pull));
  return pulls?.find(({ merged_at }) => merged_at);
}
