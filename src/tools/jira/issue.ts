import { Type, type Static } from 'typebox';
import { browserUrl, type Site } from '../atlassian/site.js';
import { NullableString } from '../shared/schemas.js';

const Named = Type.Object({ name: Type.String() });
const MaybeNamed = Type.Optional(Type.Union([Named, Type.Null()]));
export const MaybeUser = Type.Optional(
  Type.Union([Type.Object({ displayName: Type.Optional(Type.String()) }), Type.Null()]),
);

export const IssueKey = Type.String({
  pattern: '^[A-Za-z][A-Za-z0-9_]*-\\d+$',
  description: "The issue's key, such as SHOP-481.",
});

const Fields = Type.Object({
  summary: Type.String(),
  description: Type.Optional(Type.Unknown()),
  issuetype: MaybeNamed,
  status: MaybeNamed,
  priority: MaybeNamed,
  assignee: MaybeUser,
  labels: Type.Optional(Type.Array(Type.String())),
  components: Type.Optional(Type.Array(Named)),
  created: Type.String(),
});
/** The fields to request, because Jira returns no others. */
export const FIELDS = Object.keys(Fields.properties);
export const Listed = Type.Object({ key: Type.String(), fields: Fields });

export const Issue = Type.Object({
  key: Type.String(),
  url: Type.String(),
  summary: Type.String(),
  type: NullableString,
  status: NullableString,
  priority: NullableString,
  assignee: NullableString,
  labels: Type.Array(Type.String()),
  components: Type.Array(Type.String()),
  created_at: Type.String(),
});
export type Issue = Static<typeof Issue>;

export const exampleIssue: Issue = {
  key: 'SHOP-481',
  url: 'https://example.atlassian.net/browse/SHOP-481',
  summary: 'Checkout fails with a coupon',
  type: 'Bug',
  status: 'To Do',
  priority: 'High',
  assignee: null,
  labels: [],
  components: ['checkout-api'],
  created_at: '2026-01-05T08:50:00.000Z',
};

export function toIssue({ key, fields }: Static<typeof Listed>, site: Site): Issue {
  return {
    key,
    url: browserUrl(site, `/browse/${key}`),
    summary: fields.summary,
    type: fields.issuetype?.name ?? null,
    status: fields.status?.name ?? null,
    priority: fields.priority?.name ?? null,
    assignee: fields.assignee?.displayName ?? null,
    labels: fields.labels ?? [],
    components: fields.components?.map(({ name }) => name) ?? [],
    // Jira writes its offsets without a colon.
    created_at: new Date(fields.created).toISOString(),
  };
}
