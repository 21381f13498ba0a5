import { startPlayground } from '../../src/authoring/playground/start.js';
import { openPage, sendMessage } from '../support/browser.js';
import { makeProject, onCleanup } from '../support/project.js';

const say = (template, more = {}) => ({
  ...more,
  steps: [{ id: 'a', action: 'render', template }],
});

test("the pane follows one's own run, and not a thread that the bot starts for another", async () => {
  const skills = {
    mine: say('For me', { inputs: [{ name: 'topic', required: true }] }),
    theirs: say('For the admin'),
  };
  const playground = await startPlayground(makeProject({ skills }).loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, { width: 1360, height: 800 });
  const thread = page.getByRole('region', { name: 'Thread' });
  await page.getByLabel('Acting as').selectOption('U0MEMBER');
  await sendMessage(page, '/mine ');
  const form = page.getByRole('dialog');
  await form.getByLabel('topic').fill('tea');

  await playground.slack.as('U0ADMIN').command('/theirs');
  await page.getByRole('log', { name: 'Messages' }).getByText('2 replies').waitFor();
  expect(await page.locator('#thread').isHidden()).toBe(true);

  await form.getByRole('button', { name: 'Run' }).click();
  await thread.getByText('For me', { exact: true }).waitFor();
  expect(await thread.textContent()).not.toContain('For the admin');
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/following.png` });
});
