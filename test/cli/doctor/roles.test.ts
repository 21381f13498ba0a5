import { makeProject } from '../../support/project.js';
import { doctor, hello, installed, lines } from './support.js';

const people = [
  { id: 'UGUEST', name: 'guest', guest: true },
  { id: 'ULEFT', name: 'left', deactivated: true },
  { id: 'UOUT', name: 'out', otherTeam: true },
];
const groups = [
  { handle: 'leads', members: ['UADMIN1', 'UADMIN2'] },
  { handle: 'empty', members: [] },
];
const approved = (approval, rest = {}) => ({ steps: [{ ...hello.steps[0], approval }], ...rest });
const gated = (permissions, approval = {}) =>
  approved({ approver_role: 'admin', ...approval }, { permissions });

async function check(roles, rest = {}, { offline = false } = {}) {
  const project = makeProject({ config: { roles }, ...rest });
  const { env } = await installed(project, { people, groups });
  const { of } = await doctor(project, offline ? {} : env);
  expect(of('config').filter((line) => line.startsWith('failed'))).toEqual([]);
  return of('roles');
}

test('each member that does not resolve is named', async () => {
  const roles = {
    admin: ['UADMIN1', 'ADMIN1@example.com', '@leads'],
    member: [
      'UMEMBER',
      'UNOBODY',
      'no@example.com',
      'ULEFT',
      'UOUT',
      'UGUEST',
      '@leeds',
      '@empty',
      'alice',
    ],
    robots: ['nightly'],
  };
  const trigger = { type: 'schedule', cron: '0 3 * * *', run_as: 'nightly' };
  expect(
    await check(roles, { skills: { sweep: { ...hello, trigger, permissions: ['robots'] } } }),
  ).toEqual(
    lines(
      /^ok roles.admin: It has 2 holders/,
      /^failed roles.member: Slack has no active user UNOBODY/,
      /^failed .*no@example.com/,
      /^failed .*ULEFT is deactivated/,
      /^failed .*UOUT is of another organisation/,
      /^warning .*UGUEST is a guest/,
      /^failed .*@leeds.*Did you mean "leads"/,
      /^warning .*@empty is empty/,
      /^warning .*"alice" is no user id/,
      /^ok roles.robots: It has 1 holder/,
      /^ok access for robots/,
    ),
  );
});

test('each role that a skill, a trigger or a policy needs has a holder', async () => {
  const found = await check(
    { admin: ['UADMIN1'], sre: ['ULEFT'], dba: [], lost: ['@nope'] },
    {
      skills: {
        a: { ...hello, permissions: ['sre'] },
        b: { ...hello, permissions: ['dba', 'admin'] },
        c: { ...hello, permissions: ['lost'] },
        d: {
          ...hello,
          permissions: ['everyone'],
          trigger: { type: 'slack_message', channel: '#x', from: ['sre'] },
        },
      },
      policies: [{ name: 'writes', applies_to: ['database_write'], requires_role: ['dba'] }],
    },
  );
  expect(found.filter((line) => line.includes(' access for '))).toEqual(
    lines(
      /^failed .*Nobody holds sre. Needed by a and d \(trigger\).*roles.sre/,
      /^warning .*Nobody holds dba. Needed by b/,
      /^skipped .*could be looked up. Needed by c/,
      /^failed .*Needed by the policy writes/,
    ),
  );
});

const asks = (rule = {}) => ({
  condition: 'true',
  action: 'REQUIRE_APPROVAL',
  reason: 'Careful',
  ...rule,
});
const code = (permissions) => ({
  permissions,
  steps: [{ id: 'a', action: 'execute_code', code: 'return 1' }],
});
const ofCode = [{ name: 'code', applies_to: ['execute_code'], rules: [asks()] }];

test.each([
  ['another admin', ['@leads'], { skills: { a: gated(['admin']) } }, /^ok .*2 full members/],
  ['an admin who never asks', ['UADMIN1'], { skills: { a: gated(['member']) } }, /^ok/],
  [
    'only the requester',
    ['UADMIN1'],
    { skills: { a: gated(['admin']) } },
    /^failed .*Only admin1 .*never be met/,
  ],
  [
    'one person listed twice',
    ['UADMIN1', 'admin1@example.com'],
    { skills: { a: gated(['admin']) } },
    /^failed/,
  ],
  [
    'the requester and a guest',
    ['UADMIN1', 'UGUEST'],
    { skills: { a: gated(['member'], { quorum: 2 }) } },
    /^failed approval by 2 of admin: .*1 full member/,
  ],
  [
    'one of its requesters',
    ['UADMIN1'],
    { skills: { a: gated(['admin', 'member']) } },
    /^warning .*their own runs of a/,
  ],
  [
    'a quorum that takes in the requester',
    ['@leads'],
    { skills: { a: gated(['admin'], { quorum: 2 }) } },
    /^failed .*admin1 and admin2/,
  ],
  [
    'only the requester, by a policy',
    ['UADMIN1'],
    { skills: { a: code(['admin']), b: hello }, policies: ofCode },
    /^failed .*the policy code/,
  ],
  [
    'some requesters, by a policy',
    ['UADMIN1'],
    { skills: { a: code(['admin']), b: code(['member']) }, policies: ofCode },
    /^warning .*runs of a\./,
  ],
  ['nobody, by a policy that no skill meets', [], { policies: ofCode }, /^failed .*0 full members/],
  [
    'nobody, by required_approvals',
    [],
    {
      skills: {
        a: {
          ...hello,
          constraints: {
            required_approvals: [{ action: 'database_delete', approver_role: 'admin' }],
          },
        },
      },
    },
    /^failed/,
  ],
  [
    "nobody, by a skill's own policy",
    [],
    { skills: { a: { ...hello, policies: [asks({ name: 'own' })] } } },
    /^failed/,
  ],
  [
    'a reviewer who is the requester',
    ['UADMIN1'],
    {
      skills: {
        a: { permissions: ['admin'], steps: [{ ...hello.steps[0], review: { role: 'admin' } }] },
      },
    },
    /^ok/,
  ],
])('an approval from %s', async (_, admin, project, verdict) => {
  expect((await check({ admin, member: ['UMEMBER'] }, project)).at(-1)).toMatch(verdict);
});

test('without Slack, too few people still fail, and enough are not called ok', async () => {
  const skills = { a: gated(['member'], { quorum: 2 }), b: gated(['dba']) };
  const found = await check(
    { admin: ['UADMIN1'], member: ['UMEMBER'] },
    { skills },
    { offline: true },
  );
  expect(found).toEqual(
    lines(
      /^skipped roles.admin/,
      /^skipped roles.member/,
      /^skipped access for member/,
      /^failed access for dba/,
      /^failed approval by 2 of admin/,
      /^skipped approval by admin/,
    ),
  );
});
