import { fakeDirectory, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const steps = [{ id: 'a', action: 'echo', value: '{{context.user.roles}}', outputs: ['roles'] }];
const people = {
  UMAIL: { email: 'Mail@Example.com' },
  UGUEST: { standing: 'guest' },
  UOUTSIDER: { standing: 'external' },
  UGONE: { standing: 'deactivated' },
};

async function setUp(policies) {
  const directory = fakeDirectory({ people, groups: { leads: ['ULEAD'] } });
  const roles = {
    admin: ['UADMIN1', '@leads'],
    member: ['UMEMBER', 'mail@example.com', 'ULEAD', 'UOUTSIDER', 'UGONE'],
  };
  const skills = {
    team: { steps },
    anyone: { permissions: ['everyone'], steps },
    unstated: 'name: unstated\nsteps: [{ id: a, action: echo }]',
  };
  return {
    directory,
    app: await makeProject({ config: { roles }, skills, policies }).open({
      directory,
      tools: [spyTool('echo')],
    }),
  };
}

test.each([
  ['UMEMBER', ['member']],
  ['UMAIL', ['member']],
  ['ULEAD', ['admin', 'member']],
])('%s holds %j', async (as, roles) => {
  const { app } = await setUp();
  expect((await app.run('team', { as })).outputs).toEqual({ roles });
});

test.each([
  ['team', 'UNOBODY'],
  ['team', 'UADMIN1'],
  ['team', 'UOUTSIDER'],
  ['team', 'UGONE'],
  ['anyone', 'UGUEST'],
  ['anyone', 'UOUTSIDER'],
  ['unstated', 'UMEMBER'],
])('/%s is refused to %s, and no run is made', async (skill, as) => {
  const { app } = await setUp();
  await expect(app.start(skill, { as })).rejects.toMatchObject({ code: 'denied' });
  expect(await app.runs.list({ limit: 1 })).toEqual([]);
});

test('"everyone" needs no role, and a skill with no permissions is for admins', async () => {
  const { app } = await setUp();
  const runs = [
    await app.run('anyone', { as: 'UNOBODY' }),
    await app.run('unstated', { as: 'UADMIN1' }),
  ];
  expect(runs.map(({ status }) => status)).toEqual(['completed', 'completed']);
});

test('requires_role keeps a tool from someone who may run the skill', async () => {
  const { app } = await setUp([
    { name: 'admins-only', applies_to: ['echo'], requires_role: ['admin'] },
  ]);
  expect((await app.run('team')).status).toBe('denied');
  expect((await app.run('team', { as: 'ULEAD' })).status).toBe('completed');
});
