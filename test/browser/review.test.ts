import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startPlayground } from '../../src/authoring/playground/start.js';
import { openPage, sendMessage } from '../support/browser.js';
import { makeProject, onCleanup } from '../support/project.js';
import { startWriter } from '../support/writer.js';

const steps = [
  {
    id: 'write',
    description: 'Write the notes',
    action: 'ai_generate',
    prompt: 'Write release notes.',
    outputs: ['notes'],
  },
  {
    id: 'post',
    description: 'Post them',
    action: 'slack_send_message',
    channel: '#releases',
    text: '## Release notes\n\n{{ notes }}',
    review: true,
  },
];

test('a draft is revised from a form, and the revision is what is posted', async () => {
  const { models } = await startWriter({
    'release notes':
      'We are thrilled to announce that exports are faster, and that search knows Korean.',
    'a list': '- Exports are **faster**\n- Search knows Korean',
  });
  const project = makeProject({
    config: { models },
    skills: { notes: { permissions: ['everyone'], steps } },
  });
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, { width: 1360, height: 1000 });
  const messages = page.getByRole('log', { name: 'Messages' });
  const form = page.getByRole('dialog');
  const visit = (place: string) =>
    page.getByRole('navigation').getByRole('button', { name: place }).click();

  await page.getByLabel('Acting as').selectOption('U0MEMBER');
  await visit('general');
  await sendMessage(page, '/notes ');
  await messages.getByText('Waiting for review').waitFor();

  await visit('Skillrail');
  await messages.getByText('We are thrilled').waitFor();
  await messages.getByRole('button', { name: 'Revise' }).click();
  await form.getByLabel('What should change?').fill('Make it a list.');
  await form.getByRole('button', { name: 'Revise' }).click();
  await messages.getByText('Revision asked for by Sample Member: Make it a list.').waitFor();
  await messages.getByText('Draft #2, round 2').waitFor();
  const member = playground.slack.as('U0MEMBER');
  expect(member.messages('releases')).toEqual([]);

  await messages.getByRole('button', { name: 'Send' }).click();
  await visit('releases');
  await messages.getByRole('listitem').getByText('Search knows Korean').waitFor();
  expect(member.messages('releases').map(textOf)).toEqual([
    expect.not.stringContaining('thrilled'),
  ]);
  expect(playground.slack.refusals.filter(({ error }) => error !== 'ratelimited')).toEqual([]);
}, 120_000);
