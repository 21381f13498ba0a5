import { Type, type Static } from 'typebox';
import { sameEnvironment } from '../../core/environment.js';
import { count } from '../../core/wording.js';
import { isoTime, path, readTime, TIME_FORMS, type HttpClient } from '../http/index.js';
import { limitArgument, NullableString, Truncated } from '../shared/schemas.js';
import { connector } from './connector.js';
import { findEnvironment } from './deployment-environment.js';
import { chooseRepository, OptionalRepository, OptionalService } from './repository.js';

const Listed = Type.Object({
  id: Type.Integer(),
  sha: Type.String(),
  ref: Type.String(),
  environment: Type.String(),
  description: Type.Optional(NullableString),
  creator: Type.Optional(Type.Union([Type.Object({ login: Type.String() }), Type.Null()])),
  created_at: Type.String(),
});

const Statuses = Type.Array(
  Type.Object({
    state: Type.String(),
    created_at: Type.String(),
    log_url: Type.Optional(NullableString),
  }),
);

const Deployment = Type.Object({
  id: Type.Integer(),
  sha: Type.String(),
  ref: Type.String(),
  environment: Type.String(),
  description: NullableString,
  creator: NullableString,
  created_at: Type.String(),
  status: Type.Union(NullableString.anyOf, {
    description: 'Its latest, or null when it has none yet.',
  }),
  status_at: NullableString,
  live_at: Type.Optional(
    Type.Union(NullableString.anyOf, {
      description: 'When it succeeded, or null if it never went live.',
    }),
  ),
  log_url: NullableString,
});

export const listDeployments = connector.tool({
  name: 'github_list_deployments',
  description: "Lists a repository's recent deployments, newest first, with how each one went.",
  effect: 'read',
  input: Type.Object({
    repository: OptionalRepository,
    service: OptionalService,
    environment: Type.Optional(
      Type.String({ minLength: 1, description: 'In any case. prod also finds production.' }),
    ),
    since: Type.String({ default: 'now-24h', description: `From when: ${TIME_FORMS}.` }),
    limit: limitArgument('deployments', { maximum: 50, default: 20 }),
  }),
  output: Type.Object({
    deployments: Type.Array(Deployment),
    truncated: Truncated,
    since: Type.String(),
    environment: Type.Optional(
      Type.Union(NullableString.anyOf, { description: "GitHub's own name for it, or null." }),
    ),
    unknown_environment: Type.Optional(
      Type.Union(NullableString.anyOf, {
        description:
          'Says so if nothing was ever deployed there: the empty list then shows nothing.',
      }),
    ),
  }),
  main: 'deployments',
  examples: [
    {
      input: {
        repository: 'acme/checkout',
        environment: 'production',
        since: 'now-24h',
        limit: 20,
      },
      output: {
        deployments: [
          {
            id: 4107,
            sha: '9fceb02d0ae598e95dc970b74767f19372d61af8',
            ref: 'v2.14.0',
            environment: 'production',
            description: 'Release 2.14.0',
            creator: 'deploy-bot',
            created_at: '2026-01-05T08:41:00Z',
            status: 'success',
            status_at: '2026-01-05T08:44:10Z',
            live_at: '2026-01-05T08:44:10Z',
            log_url: null,
          },
        ],
        truncated: false,
        since: '2026-01-04T09:00:00Z',
        environment: 'production',
        unknown_environment: null,
      },
    },
  ],
  async run({ environment, limit, ...input }, { http, clock, settings, services }) {
    const repository = chooseRepository(input, settings, services);
    const since = readTime('since', input.since, clock.now());
    const list = (name: string | undefined): Promise<Recent> =>
      listRecent(http, repository, { environment: name, since, limit });

    let recent = await list(environment);
    let unknown: string | null = null;
    if (!recent.newest) {
      const found = await findEnvironment(http, repository, environment);
      if ('name' in found) recent = await list(found.name);
      else unknown = found.unknown;
    }

    const shown = recent.inWindow.slice(0, limit);
    return {
      deployments: await Promise.all(shown.map((each) => withStatus(http, repository, each))),
      truncated: recent.inWindow.length > limit,
      since: isoTime(since),
      environment: (environment && recent.newest?.environment) ?? null,
      unknown_environment: unknown,
    };
  },
  fact: ({ deployments, truncated, unknown_environment }) =>
    unknown_environment
      ? 'none recorded'
      : count(deployments.length, 'deployment') + (truncated ? ' (truncated)' : ''),
});

interface Recent {
  inWindow: Static<typeof Listed>[];
  /** The newest deployment, even if it is outside the window. */
  newest: Static<typeof Listed> | undefined;
}

/** Pages until the window ends: GitHub has no date filter, but lists the newest first. */
async function listRecent(
  http: HttpClient,
  repository: string[],
  { environment, since, limit }: { environment?: string; since: number; limit: number },
): Promise<Recent> {
  const recent = new Map<number, Static<typeof Listed>>();
  let newest: Recent['newest'];
  const query = { environment, per_page: 100 };
  for await (const page of http.pages({ path: path`/repos/${repository}/deployments`, query })) {
    const listed = page
      .json(Type.Array(Listed))
      .filter((each) => !environment || sameEnvironment(environment, each.environment));
    newest ??= listed[0];
    const inWindow = listed.filter(({ created_at }) => Date.parse(created_at) >= since);
    for (const deployment of inWindow) recent.set(deployment.id, deployment);
    if (inWindow.length < listed.length || recent.size > limit) break;
  }
  return { inWindow: [...recent.values()], newest };
}

async function withStatus(
  http: HttpClient,
  repository: string[],
  { id, sha, ref, environment, description, creator, created_at }: Static<typeof Listed>,
): Promise<Static<typeof Deployment>> {
  const reply = await http.read({
    path: path`/repos/${repository}/deployments/${id}/statuses`,
    query: { per_page: 100 },
  });
  const statuses = reply.json(Statuses);
  const [latest] = statuses;
  return {
    id,
    sha,
    ref,
    environment,
    description: description ?? null,
    creator: creator?.login ?? null,
    created_at,
    status: latest?.state ?? null,
    status_at: latest?.created_at ?? null,
    // A deployment that later became `inactive` still went live.
    live_at: statuses.findLast(({ state }) => state === 'success')?.created_at ?? null,
    log_url: latest?.log_url || null,
  };
}
