import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { startPlayground } from '../../../src/authoring/playground/start.js';
import { makeProject, onCleanup } from '../../support/project.js';

test('a skill added to a running playground gets its command, channel and role', async () => {
  const project = makeProject();
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());

  project.writeSkill('announce', {
    permissions: ['herald'],
    steps: [{ id: 'a', action: 'slack_send_message', channel: '#news', text: 'Hear ye' }],
  });
  await playground.reload({ config: project.loadConfig(), env: {} });

  const member = playground.slack.as('U0MEMBER');
  await member.command('/announce');
  const post = await playground.slack.until(() => member.messages('news')[0]);
  expect(textOf(post)).toBe('Hear ye');
});
