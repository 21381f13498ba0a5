import { Type } from 'typebox';
import { count } from '../../core/wording.js';
import { path, type HttpClient, type Reply } from '../http/index.js';
import { limitArgument, NullableString } from '../shared/schemas.js';
import { connector } from './connector.js';
import { chooseRepository, OptionalRepository, OptionalService } from './repository.js';

/** GitHub lists at most this many files, and does not say when it truncates. */
const MAX_FILES = 300;

const Comparison = Type.Object({
  status: Type.String(),
  ahead_by: Type.Integer(),
  behind_by: Type.Integer(),
  html_url: Type.String(),
  commits: Type.Array(
    Type.Object({
      sha: Type.String(),
      commit: Type.Object({
        message: Type.String(),
        author: Type.Union([
          Type.Partial(Type.Object({ name: Type.String(), date: Type.String() })),
          Type.Null(),
        ]),
      }),
    }),
  ),
  files: Type.Optional(
    Type.Array(
      Type.Object({
        filename: Type.String(),
        status: Type.String(),
        additions: Type.Integer(),
        deletions: Type.Integer(),
      }),
    ),
  ),
});

export const compare = connector.tool({
  name: 'github_compare',
  description: 'Lists the commits and the files that one ref has beyond another.',
  effect: 'read',
  input: Type.Object({
    repository: OptionalRepository,
    service: OptionalService,
    base: Type.String({ pattern: '^[^:]+$', description: 'The older branch, tag or commit.' }),
    head: Type.String({
      pattern: '^[^:]+$',
      description: 'The newer one, in the same repository.',
    }),
    limit: limitArgument('commits', { maximum: 1000, default: 250 }),
    paths: Type.Optional(
      Type.Array(Type.String({ minLength: 1 }), {
        maxItems: 10,
        description: 'Files. Each commit then lists those that it changed, as its paths.',
      }),
    ),
  }),
  output: Type.Object({
    status: Type.String({
      description: 'How head stands to base: ahead, behind, diverged or identical.',
    }),
    ahead_by: Type.Integer(),
    behind_by: Type.Integer(),
    commits: Type.Array(
      Type.Object({
        sha: Type.String(),
        title: Type.String(),
        author: NullableString,
        date: NullableString,
        paths: Type.Optional(Type.Array(Type.String())),
      }),
      {
        description: 'Oldest first.',
      },
    ),
    files: Type.Array(
      Type.Object({
        path: Type.String(),
        status: Type.String(),
        additions: Type.Integer(),
        deletions: Type.Integer(),
      }),
    ),
    truncated: Type.Boolean({
      description: `True when limit left commits out, or at ${MAX_FILES} files.`,
    }),
    url: Type.String(),
  }),
  main: 'commits',
  examples: [
    {
      input: { repository: 'acme/checkout', base: 'v2.14.0', head: 'main', limit: 250 },
      output: {
        status: 'ahead',
        ahead_by: 1,
        behind_by: 0,
        commits: [
          {
            sha: '4b825dc',
            title: 'Add a tax rate',
            author: 'Sample Author',
            date: '2026-01-05T08:10:00Z',
          },
        ],
        files: [{ path: 'tax.js', status: 'added', additions: 1, deletions: 0 }],
        truncated: false,
        url: 'https://github.example.com/acme/checkout/compare/v2.14.0...main',
      },
    },
  ],
  async run({ base, head, limit, paths, ...input }, { http, settings, services }) {
    const repository = chooseRepository(input, settings, services);
    const request = {
      path: path`/repos/${repository}/compare/${base}...${head}`,
      query: { per_page: 100 },
    };
    const pages = http.pages(request);
    // Only the first page has the files.
    const first = ((await pages.next()).value as Reply).json(Comparison);
    const { status, ahead_by, behind_by, html_url, commits, files = [] } = first;
    if (commits.length < limit) {
      for await (const page of pages)
        if (commits.push(...page.json(Comparison).commits) >= limit) break;
    }
    const shown = commits.slice(0, limit);
    const histories = await Promise.all(
      (paths ?? []).map((file) => commitsThatChanged(http, repository, head, file)),
    );
    return {
      status,
      ahead_by,
      behind_by,
      commits: shown.map(({ sha, commit: { message, author } }) => ({
        sha,
        title: message.split('\n', 1).join(''),
        author: author?.name ?? null,
        date: author?.date ?? null,
        ...(paths && { paths: paths.filter((_, index) => histories[index]?.includes(sha)) }),
      })),
      files: files.map((file) => ({
        path: file.filename,
        status: file.status,
        additions: file.additions,
        deletions: file.deletions,
      })),
      truncated: shown.length < ahead_by || files.length >= MAX_FILES,
      url: html_url,
    };
  },
  fact: ({ ahead_by, truncated }) => count(ahead_by, 'commit') + (truncated ? ' (truncated)' : ''),
});

/** The latest 100 commits up to `head` that changed the file. */
async function commitsThatChanged(
  http: HttpClient,
  repository: string[],
  head: string,
  file: string,
): Promise<string[]> {
  const query = { sha: head, path: file, per_page: 100 };
  const reply = await http.read({ path: path`/repos/${repository}/commits`, query });
  return reply.json(Type.Array(Type.Object({ sha: Type.String() }))).map(({ sha }) => sha);
}
