import { startPlayground } from '../../src/authoring/playground/start.js';
import { openPage, sendMessage } from '../support/browser.js';
import { makeProject, onCleanup } from '../support/project.js';

test('an admin gets insights in the channel, and their chart as a picture in the DM', async () => {
  const hello = { steps: [{ id: 'say', action: 'render', template: 'Hello' }] };
  const playground = await startPlayground(makeProject({ skills: { hello } }).loadConfig(), {
    port: 0,
  });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, { width: 1360, height: 900 });

  await page.getByLabel('Acting as').selectOption('U0ADMIN');
  await sendMessage(page, '/hello ');
  await page
    .getByText(/Completed/)
    .first()
    .waitFor();
  await sendMessage(page, '/skillrail insights by user');
  const answer = page.getByRole('article').filter({ hasText: 'Only visible to you' });
  expect(await answer.getByRole('table').innerText()).toMatch(/Sample Admin\s+\$0\.00\s+1\s+0%/);

  await page.getByRole('navigation').getByRole('button', { name: 'Skillrail' }).click();
  await page.getByRole('img', { name: /^Runs by user/ }).waitFor({ timeout: 90_000 });
});
