import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';
import { atlassianQuery } from '../atlassian/query.js';
import { path, withValues, type Reply } from '../http/index.js';
import { limitArgument, Truncated } from '../shared/schemas.js';
import { connector } from './connector.js';
import { pageUrl } from './pages.js';

const Results = Type.Object({
  results: Type.Array(
    Type.Object({
      // Missing when the match is a space or a person.
      content: Type.Optional(Type.Object({ id: Type.String(), title: Type.String() })),
      excerpt: Type.Optional(Type.String()),
    }),
  ),
  _links: Type.Optional(Type.Object({ next: Type.Optional(Type.String()) })),
});

const Hit = Type.Object({
  id: Type.String(),
  title: Type.String(),
  excerpt: Type.String(),
  url: Type.String(),
});

export const search = connector.tool({
  name: 'confluence_search',
  description: 'Finds Confluence pages with CQL.',
  effect: 'read',
  input: Type.Object({
    cql: Type.String({
      minLength: 1,
      description: 'The query, such as type = page AND text ~ "rollback".',
    }),
    limit: limitArgument('pages', { maximum: 500, default: 25 }),
  }),
  output: Type.Object({
    pages: Type.Array(Hit),
    truncated: Truncated,
  }),
  main: 'pages',
  examples: [
    {
      input: { cql: 'type = page AND text ~ "rollback"', limit: 25 },
      output: {
        pages: [
          {
            id: '98311',
            title: 'Releases',
            excerpt: 'A rollback takes two minutes.',
            url: 'https://example.atlassian.net/wiki/pages/viewpage.action?pageId=98311',
          },
        ],
        truncated: false,
      },
    },
  ],
  patternArguments: ['cql'],
  async inspect({ cql }, { patterns }) {
    withValues(cql, patterns?.cql, atlassianQuery);
    return {};
  },
  async run({ limit, ...input }, { http, settings, patterns }) {
    const cql = withValues(input.cql, patterns?.cql, atlassianQuery);
    const request = {
      path: path`/wiki/rest/api/search`,
      query: { cql, limit: Math.min(limit + 1, 100) },
    };
    const { decodeHTMLStrict } = await import('entities/decode');
    const pages: Static<typeof Hit>[] = [];
    for await (const reply of http.pages(request, nextPage)) {
      for (const { content, excerpt = '' } of reply.json(Results).results) {
        if (!content) continue;
        const words = decodeHTMLStrict(excerpt.replace(/@@@(end)?hl@@@/g, '')).trim();
        pages.push({
          id: content.id,
          title: content.title,
          excerpt: words,
          url: pageUrl(settings, content.id),
        });
      }
      if (pages.length > limit) break;
    }
    return { pages: pages.slice(0, limit), truncated: pages.length > limit };
  },
  fact: ({ pages, truncated }) => count(pages.length, 'page') + (truncated ? ' (truncated)' : ''),
});

/** Uses only the link's query string, because its path lacks the base URL's prefix. */
function nextPage(reply: Reply, url: URL): string | undefined {
  const next = reply.json(Results)._links?.next;
  return next && new URL(next, url).search;
}
