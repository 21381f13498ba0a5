import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count, didYouMean } from '../../core/wording.js';
import { path, type HttpClient } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';
import { connector } from './connector.js';
import { listAll } from './list.js';

const Policy = Type.Object({ id: Type.String(), name: Type.String() });

const Shift = Type.Object({
  user: Type.Object({ summary: Type.String(), email: Type.Optional(Type.String()) }),
  schedule: Type.Optional(Type.Union([Type.Object({ summary: Type.String() }), Type.Null()])),
  escalation_level: Type.Integer(),
  end: Type.Optional(NullableString),
});

export const getOncall = connector.tool({
  name: 'pagerduty_get_oncall',
  description: 'Tells who is on call now for an escalation policy, first responder first.',
  effect: 'read',
  requires: ['api_key'],
  input: Type.Object({
    escalation_policy: Type.String({ minLength: 1, description: 'Its name or its id.' }),
  }),
  output: Type.Object({
    name: Type.Union(NullableString.anyOf, {
      description: 'Who is paged first. Null when nobody is.',
    }),
    email: NullableString,
    oncalls: Type.Array(
      Type.Object({
        name: Type.String(),
        email: NullableString,
        level: Type.Integer(),
        schedule: NullableString,
        until: NullableString,
      }),
    ),
  }),
  main: 'name',
  examples: [
    {
      input: { escalation_policy: 'Checkout' },
      output: {
        name: 'Checkout On-call',
        email: 'oncall@example.com',
        oncalls: [
          {
            name: 'Checkout On-call',
            email: 'oncall@example.com',
            level: 1,
            schedule: 'Checkout primary',
            until: '2026-01-06T00:00:00Z',
          },
        ],
      },
    },
  ],
  async run({ escalation_policy }, { http }) {
    const id = await policyId(http, escalation_policy);
    const query = { 'escalation_policy_ids[]': id, 'include[]': 'users' };
    const shifts = await listAll(http, { path: path`/oncalls`, query }, 'oncalls', Shift);
    const oncalls = shifts
      .map(({ user, schedule, escalation_level, end }) => ({
        name: user.summary,
        email: user.email ?? null,
        level: escalation_level,
        schedule: schedule?.summary ?? null,
        until: end ?? null,
      }))
      .sort((a, b) => a.level - b.level);
    return { name: oncalls[0]?.name ?? null, email: oncalls[0]?.email ?? null, oncalls };
  },
  fact: ({ oncalls }) =>
    oncalls.length === 0
      ? 'nobody on call'
      : `${count(oncalls.length, 'person', 'people')} on call`,
});

/** Throws for an unknown policy, so that it is not reported as "nobody on call". */
async function policyId(http: HttpClient, wanted: string): Promise<string> {
  const request = { path: path`/escalation_policies`, query: { query: wanted } };
  const similar = await listAll(http, request, 'escalation_policies', Policy);
  const named = similar.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (named) return named.id;

  if (/^[A-Z0-9]{7,}$/.test(wanted)) {
    const reply = await http.read({ path: path`/escalation_policies/${wanted}` });
    return reply.json(Type.Object({ escalation_policy: Policy })).escalation_policy.id;
  }
  const names = similar.map(({ name }) => name);
  throw new SkillrailError('not_found', `PagerDuty has no escalation policy "${wanted}".`, {
    fix: didYouMean(wanted, names) ?? 'Give its whole name, or its id.',
  });
}
