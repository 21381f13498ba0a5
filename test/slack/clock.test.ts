import { HOUR, jumpingClock, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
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

test.each([
  ['is set forward', 'adjust', 'completed'],
  ['really moves on', 'jump', 'limit_exceeded'],
])('when the clock %s an hour during a call', async (_case, move, status) => {
  const clock = jumpingClock();
  const tools = [spyTool('work', { answer: () => ({ value: clock[move](HOUR) }) })];
  const steps = ['first', 'second'].map((id) => ({ id, action: 'work' }));
  const app = await makeProject({ skills: { job: { steps } } }).open({ clock, tools });
  expect((await app.run('job')).status).toBe(status);
});
