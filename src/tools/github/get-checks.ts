import { Type } from 'typebox';
import { count } from '../../core/wording.js';
import { path } from '../http/index.js';
import { readCommitChecks } from './commit-checks.js';
import { connector } from './connector.js';
import { Check, isUnrelated, currentChecks, type CheckWithSource } from './current-checks.js';
import { missingRequired, missingSinceParent, type CommitContext } from './missing-checks.js';
import { chooseRepository, OptionalRepository, OptionalService } from './repository.js';
import { meets, readRequired, type Required } from './required-checks.js';

const Commit = Type.Object({
  sha: Type.String(),
  parents: Type.Optional(Type.Array(Type.Object({ sha: Type.String() }))),
});

export const getChecks = connector.tool({
  name: 'github_get_checks',
  description: "Tells how a commit's checks stand, and which should have run and have not.",
  effect: 'read',
  input: Type.Object({
    repository: OptionalRepository,
    service: OptionalService,
    ref: Type.String({ minLength: 1, description: 'A branch, a tag or a commit.' }),
    statuses: Type.Boolean({
      default: true,
      description: 'False leaves out commit statuses, which need a permission of their own.',
    }),
  }),
  output: Type.Object({
    state: Type.Enum(['success', 'failure', 'pending', 'none'], {
      description: 'The worst among the checks. none when no check ran, which is not success.',
    }),
    sha: Type.String({ description: 'The commit that they are for.' }),
    checks: Type.Array(Check),
    notes: Type.Optional(
      Type.Array(Type.String(), { description: 'What was not seen or not counted. Show them.' }),
    ),
    repository: Type.Optional(Type.String()),
  }),
  main: 'checks',
  examples: [
    {
      input: { repository: 'acme/checkout', ref: 'main', statuses: true },
      output: {
        state: 'success',
        sha: '9fceb02d0ae598e95dc970b74767f19372d61af8',
        checks: [{ name: 'test', state: 'success', url: null, workflow: 'CI' }],
        notes: [],
        repository: 'acme/checkout',
      },
    },
  ],
  async run({ ref, statuses, ...input }, { http, settings, services }) {
    const repository = chooseRepository(input, settings, services);
    // Resolve the ref to a commit first, because a branch may move between requests.
    const commit = await http.read({
      path: path`/repos/${repository}/commits/${ref}`,
      query: { per_page: 1 },
    });
    const { sha, parents: [parent] = [] } = commit.json(Commit);
    const read: CommitContext['read'] = (each) =>
      readCommitChecks(http, repository, each, statuses);
    const [own, before, required] = await Promise.all([
      read(sha),
      parent && read(parent.sha),
      readRequired(http, repository, ref),
    ]);
    const context = { http, repository, ref, sha, own, before, read };
    const parts = [
      counted(currentChecks(own), required),
      await missingRequired(context, required),
      await missingSinceParent(context, required),
    ];
    const checks = parts.flatMap((part) => part.checks);
    const worst = (['failure', 'pending', 'success'] as const).find((state) =>
      checks.some((check) => check.state === state),
    );
    return {
      state: worst ?? ('none' as const),
      sha,
      checks,
      notes: [own, required, ...parts].flatMap(({ notes }) => notes),
      repository: repository.join('/'),
    };
  },
  fact: ({ state, checks }) =>
    state === 'none' ? 'no check ran' : `${count(checks.length, 'check')}: ${state}`,
});

/** Drops unrelated checks unless required. A required check that awaits review is pending. */
function counted(
  all: CheckWithSource[],
  { requirements }: Required,
): { checks: Check[]; notes: string[] } {
  const checks: Check[] = [];
  const notes: string[] = [];
  for (const entry of all) {
    const { check, run } = entry;
    const isRequired = requirements.some((each) => meets(entry, each));
    if (isRequired && check.state === 'waiting')
      checks.push({ ...check, state: 'pending', reason: 'required, and waits for approval' });
    else if (isRequired || !isUnrelated(run)) checks.push(check);
    else if (check.state === 'failure')
      notes.push(`${check.name} failed, but this commit did not start it (event: ${run?.event}).`);
  }
  return { checks, notes: [...new Set(notes)] };
}
