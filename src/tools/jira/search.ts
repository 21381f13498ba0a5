import { Type } from 'typebox';
import { count } from '../../core/wording.js';
import { atlassianQuery } from '../atlassian/query.js';
import { path, withValues } from '../http/index.js';
import { limitArgument, NullableString, Truncated } from '../shared/schemas.js';
import { connector } from './connector.js';
import { exampleIssue, FIELDS, Issue, Listed, toIssue } from './issue.js';

const Page = Type.Object({
  issues: Type.Array(Listed),
  nextPageToken: Type.Optional(NullableString),
});

export const search = connector.tool({
  name: 'jira_search',
  description: 'Finds Jira issues with JQL.',
  effect: 'read',
  input: Type.Object({
    jql: Type.String({ minLength: 1, description: 'The query. Jira refuses one that only sorts.' }),
    limit: limitArgument('issues', { maximum: 1000, default: 50 }),
  }),
  output: Type.Object({
    issues: Type.Array(Issue),
    truncated: Truncated,
  }),
  main: 'issues',
  examples: [
    {
      input: { jql: 'project = SHOP AND text ~ "coupon"', limit: 50 },
      output: { issues: [exampleIssue], truncated: false },
    },
  ],
  patternArguments: ['jql'],
  async inspect({ jql }, { patterns }) {
    withValues(jql, patterns?.jql, atlassianQuery);
    return {};
  },
  async run({ limit, ...input }, { http, settings, patterns }) {
    const jql = withValues(input.jql, patterns?.jql, atlassianQuery);
    const fields = FIELDS.filter((field) => field !== 'description');
    const issues: Issue[] = [];
    let nextPageToken: string | undefined;
    do {
      const json = { jql, fields, maxResults: Math.min(limit + 1, 100), nextPageToken };
      const page = (await http.read({ path: path`/rest/api/3/search/jql`, json })).json(Page);
      issues.push(...page.issues.map((issue) => toIssue(issue, settings)));
      nextPageToken = page.nextPageToken ?? undefined;
    } while (nextPageToken && issues.length <= limit);

    // With bad credentials Jira searches as an anonymous visitor, who finds nothing.
    if (issues.length === 0) await http.read({ path: path`/rest/api/3/myself` });
    return { issues: issues.slice(0, limit), truncated: issues.length > limit };
  },
  fact: ({ issues, truncated }) =>
    count(issues.length, 'issue') + (truncated ? ' (truncated)' : ''),
});
