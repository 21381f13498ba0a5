import { HOUR } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

test('a clock that is set back does not silence Slack', async () => {
  const skills = { hello: 'steps: [{ id: say, action: render, template: Hello }]' };
  const { member, clock, ended } = await startWorkspace({ skills });
  await member.command('/hello');
  await ended(member);

  clock.adjust(-HOUR);
  await member.command('/hello', 'reports');
  expect((await ended(member, 'reports')).text).toContain('Hello');
});
