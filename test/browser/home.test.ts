import { startPlayground } from '../../src/authoring/playground/start.js';
import { openPage, sendMessage } from '../support/browser.js';
import { eventually } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';

test('from App Home, an admin pauses a skill, approves its request, and resumes it', async () => {
  const playground = await startPlayground(shippedProject().loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, { width: 1360, height: 900 });
  const home = page.getByRole('region', { name: 'App Home' });
  const dialog = page.getByRole('dialog');
  async function visit(user: string, place: string) {
    await page.getByLabel('Acting as').selectOption(user);
    await page.getByRole('navigation').getByRole('button', { name: place }).click();
  }
  async function capture(name: string) {
    if (!process.env.SCREENSHOTS) return;
    for (const size of [
      { width: 390, height: 1500 },
      { width: 1100, height: 1200 },
    ]) {
      await page.setViewportSize(size);
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/${name}-${size.width}.png`,
        animations: 'disabled',
      });
    }
  }

  await visit('U0MEMBER', 'general');
  const command = '/customer-data-export region=asia personal_data=email';
  await sendMessage(page, command);
  await page.getByText(/Waiting for Sample Admin or Second Admin to approve/).waitFor();

  await visit('U0ADMIN', 'App Home');
  await home.getByRole('button', { name: 'Pause skills' }).click();
  await dialog.getByLabel('What to pause').selectOption({ label: '/customer-data-export' });
  await dialog.getByLabel('Reason').fill('INC-42: it exports the wrong region');
  await capture('home-pause');
  await dialog.getByRole('button', { name: 'Pause', exact: true }).click();
  await home.getByText('1 run held').waitFor();
  await capture('home-admin');

  await home.getByRole('button', { name: 'Review' }).click();
  await dialog.getByText(/signed_up_on, email\s+FROM customers/).waitFor();
  await capture('home-review');
  await dialog.getByRole('button', { name: 'Approve' }).click();
  await dialog.getByText('Approved by Sample Admin').waitFor();
  await dialog.getByRole('button', { name: 'Close', exact: true }).click();
  await home.getByText('Nothing is waiting for your decision.').waitFor();

  await visit('U0MEMBER', 'App Home');
  await home.getByText('By Sample Admin: INC-42: it exports the wrong region').waitFor();
  await capture('home-member');
  expect(await home.getByRole('button', { name: /Pause|Resume/ }).count()).toBe(0);
  expect(playground.slack.as('U0MEMBER').files()).toEqual([]);
  await visit('U0MEMBER', 'general');
  await page.getByText(/customer-data-export for .* · Paused/).waitFor();
  await capture('paused-run');

  await visit('U0ADMIN', 'App Home');
  await home.getByRole('button', { name: 'Resume' }).click();
  const confirmation = page.getByRole('alertdialog');
  await confirmation.getByText('1 held run will go on').waitFor();
  await capture('home-resume');
  // The bot may draw App Home again while the question is open.
  const admin = playground.slack.as('U0ADMIN');
  const { hash } = admin.home();
  await admin.openHome();
  await eventually(() => admin.home().hash !== hash);
  await confirmation.getByRole('button', { name: 'Resume' }).click();
  await home.getByText('1 run held').waitFor({ state: 'hidden' });
  await visit('U0MEMBER', 'Skillrail');
  await page.getByRole('link', { name: /^Download customers-/ }).waitFor();
  // The playground enforces Slack's rate limits, and a 429 is only waited out.
  expect(playground.slack.refusals.filter(({ error }) => error !== 'ratelimited')).toEqual([]);
}, 120_000);
