import { skillrail } from '../support/cli.js';
import { allow } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

test('the command line lists an owed clean-up until another admin settles it', async () => {
  const script = (id) => ({ id, action: 'run_script', script: `${id}.sh` });
  const project = makeProject({
    skills: { access: { steps: [script('grant')], finally: [script('revoke')] } },
    policies: [allow('run_script')],
    files: {
      'skills/access/grant.sh': '#!/bin/sh\n',
      'skills/access/revoke.sh': '#!/bin/sh\nexit 1\n',
    },
  });
  const { code, json } = await skillrail(project, 'run access --as UMEMBER --json');
  expect([code, json.status]).toEqual([4, 'needs_attention']);
  expect(json.owed_cleanups).toEqual([{ step: 'revoke', since: expect.any(String) }]);
  const id = json.run_id;
  expect((await skillrail(project, 'runs list --owed')).stdout).toMatch(/access.*clean-up owed/);
  expect((await skillrail(project, `runs show ${id}`)).stdout).toContain('Clean-up owed: revoke');

  for (const dropping of [`resume ${id} --mark-done --as UMEMBER`, `cancel ${id}`]) {
    expect(await skillrail(project, `runs ${dropping}`)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('admin'),
    });
  }
  const settled = await skillrail(project, `runs resume ${id} --mark-done --as UADMIN1`);
  expect(settled).toMatchObject({ code: 0, stderr: expect.stringContaining('✓ revoke') });
  expect((await skillrail(project, 'runs list --owed --json')).json).toEqual([]);
});
