import { text as readText } from 'node:stream/consumers';
import { startPlayground } from '../../src/authoring/playground/start.js';
import { launchBrowser, sendMessage } from '../support/browser.js';
import { onCleanup } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';

const DESKTOP = { width: 1360, height: 900 };

test('an export of personal data is approved in a DM and arrives as a CSV; another is rejected', async () => {
  const project = shippedProject();
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const browser = await launchBrowser();
  onCleanup(() => browser.close());
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.goto(playground.slack.pageUrl);
  const messages = page.getByRole('log', { name: 'Messages' });
  const form = page.getByRole('dialog');

  async function visit(user: string, place: string) {
    await page.getByLabel('Acting as').selectOption(user);
    await page.getByRole('navigation').getByRole('button', { name: place }).click();
  }

  await visit('U0MEMBER', 'general');
  await sendMessage(page, '/customer-data-export region=asia personal_data=email,phone');
  await page.getByText(/Waiting for Sample Admin or Second Admin to approve/).waitFor();

  await visit('U0ADMIN', 'Skillrail');
  await messages.getByText(/signed_up_on, email, phone\s+FROM customers/).waitFor();
  await messages.getByRole('button', { name: 'Details' }).click();
  await form.getByText('Make the CSV file').waitFor();
  await form.getByRole('button', { name: 'Close', exact: true }).click();
  await messages.getByRole('button', { name: 'Approve' }).click();
  await messages.getByText('✅ Done. Only the requester sees the details').waitFor();

  await visit('U0MEMBER', 'Skillrail');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    messages.getByRole('link', { name: /^Download customers-/ }).click(),
  ]);
  const [heading, ...rows] = (await readText(await download.createReadStream())).trim().split('\n');
  const asia = project.query(
    "SELECT email FROM customers WHERE region = 'asia' ORDER BY id",
    'data/sample.db',
  );
  expect(heading).toContain('id,name,region,plan,signed_up_on,email,phone');
  expect(rows).toEqual(asia.map(({ email }) => expect.stringContaining(email)));

  await visit('U0MEMBER', 'general');
  await sendMessage(page, '/customer-data-export personal_data=birth_date');
  await visit('U0ADMIN2', 'Skillrail');
  await messages.getByText(/signed_up_on, birth_date/).waitFor();
  await messages.getByRole('button', { name: 'Reject' }).click();
  await form.getByLabel('Reason').fill('Birth dates are not needed for a campaign.');
  await form.getByRole('button', { name: 'Reject' }).click();

  await visit('U0MEMBER', 'Skillrail');
  await messages.getByText(/rejected by Second Admin: Birth dates are not needed/).waitFor();
  expect(playground.slack.as('U0MEMBER').files()).toHaveLength(1);
  expect(playground.slack.as('U0ADMIN').files()).toEqual([]);
  // The playground enforces Slack's rate limits, and a 429 is only waited out.
  expect(playground.slack.refusals.filter(({ error }) => error !== 'ratelimited')).toEqual([]);
}, 120_000);
