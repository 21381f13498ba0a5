import { startPlayground } from '../../src/authoring/playground/start.js';
import { read, TEAMS, write } from '../core/marks/desk.js';
import { openPage, sendMessage } from '../support/browser.js';
import { makeProject, onCleanup } from '../support/project.js';
import { startWriter } from '../support/writer.js';

const ANSWER = `Web has **73** open. Refunds came to **$9,876** today.

| Team | Open |
| --- | ---: |
| Web | 73 |
| Core | 73 |`;

const post = {
  id: 'post',
  action: 'slack_send_message',
  channel: '#reports',
  text: '## Open tickets (the limit is 73)\n\n{{ answer }}',
  review: true,
};

test('a draft card, its post and the result show the same marks', async () => {
  const { models } = await startWriter({ Describe: ANSWER });
  const project = makeProject({
    sql: TEAMS,
    config: { models },
    skills: {
      tickets: { permissions: ['everyone'], outputs: ['answer'], steps: [read, write, post] },
    },
  });
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, { width: 1360, height: 1000 });
  const messages = page.getByRole('log', { name: 'Messages' });
  const visit = (place: string) =>
    page.getByRole('navigation').getByRole('button', { name: place }).click();
  const expectMarks = async (name: string) => {
    await page.getByText('[untraced] = not found in the data').waitFor();
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/marks-${name}.png` });
    const text = await page.locator('body').innerText();
    expect(text).toContain('Web has 73 open. Refunds came to $9,876 [untraced] today.');
    expect(text).toMatch(/Web\s+73\s+Core\s+73 \[contradicted\]/);
    expect(text).not.toMatch(/limit is 73 \[/);
  };

  await page.getByLabel('Acting as').selectOption('U0MEMBER');
  await visit('general');
  await sendMessage(page, '/tickets ');
  await messages.getByText('Waiting for review').waitFor();
  await visit('Skillrail');
  await expectMarks('draft');

  await messages.getByRole('button', { name: 'Send' }).click();
  await visit('reports');
  await expectMarks('post');

  await visit('general');
  await messages.getByRole('button', { name: /repl(y|ies)/ }).click();
  await expectMarks('result');
}, 120_000);
