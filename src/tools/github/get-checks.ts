import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';
import { path, type Reply } from '../http/index.js';
import { connector } from './connector.js';
import { chooseRepository, OptionalRepository } from './repository.js';

const Text = Type.Union([Type.String(), Type.Null()]);

const Commit = Type.Object({ sha: Type.String() });

const CheckRuns = Type.Object({
  check_runs: Type.Array(
    Type.Object({
      name: Type.String(),
      status: Type.String(),
      conclusion: Text,
      html_url: Type.Optional(Text),
    }),
  ),
});

const Statuses = Type.Object({
  statuses: Type.Array(
    Type.Object({ context: Type.String(), state: Type.String(), target_url: Type.Optional(Text) }),
  ),
});

const Check = Type.Object({
  name: Type.String(),
  state: Type.Enum(['success', 'failure', 'pending', 'skipped']),
  url: Text,
});
type Check = Static<typeof Check>;

export const getChecks = connector.tool({
  name: 'github_get_checks',
  description: "Tells how a commit's check runs and commit statuses stand.",
  effect: 'read',
  input: Type.Object({
    repository: OptionalRepository,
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
  }),
  main: 'checks',
  examples: [
    {
      input: { repository: 'acme/checkout', ref: 'main', statuses: true },
      output: {
        state: 'success',
        sha: '9fceb02d0ae598e95dc970b74767f19372d61af8',
        checks: [{ name: 'test', state: 'success', url: null }],
      },
    },
  ],
  async run(input, { http, settings }) {
    const repository = chooseRepository(input, settings);
    // A branch may move between requests.
    const commit = await http.read({
      path: path`/repos/${repository}/commits/${input.ref}`,
      query: { per_page: 1 },
    });
    const { sha } = commit.json(Commit);
    const pagesOf = (kind: string): AsyncGenerator<Reply> =>
      http.pages({
        path: path`/repos/${repository}/commits/${sha}/${kind}`,
        query: { per_page: 100 },
      });

    const checks: Check[] = [];
    for await (const page of pagesOf('check-runs')) {
      for (const { name, status, conclusion, html_url = null } of page.json(CheckRuns).check_runs)
        checks.push({
          name,
          state: status === 'completed' ? stateOf(conclusion) : 'pending',
          url: html_url,
        });
    }
    for await (const page of input.statuses ? pagesOf('status') : []) {
      for (const { context, state, target_url = null } of page.json(Statuses).statuses)
        checks.push({ name: context, state: stateOf(state), url: target_url });
    }
    const worst = (['failure', 'pending', 'success'] as const).find((state) =>
      checks.some((check) => check.state === state),
    );
    return { state: worst ?? ('none' as const), sha, checks };
  },
  fact: ({ state, checks }) =>
    state === 'none' ? 'no check ran' : `${count(checks.length, 'check')}: ${state}`,
});

/** An ending that is not known to be good is a failure. */
function stateOf(ending: string | null): Check['state'] {
  if (ending === 'success' || ending === 'pending') return ending;
  return ending === 'skipped' || ending === 'neutral' ? 'skipped' : 'failure';
}
