import { launchBrowser } from '../support/browser.js';
import { launch } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';

test('a sample alert gets its report, a repeat joins it, a click restarts, and a resolve closes it', async () => {
  const [url] = await launch(shippedProject(), ['playground', '--port', '0']).printed(
    /http:\/\/127\.0\.0\.1:\d+/,
  );
  const browser = await launchBrowser();
  onCleanup(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 1500 } });
  await page.goto(url);
  const click = (name) => page.getByRole('button', { name }).first().click();
  const thread = page.getByRole('region', { name: 'Thread' });

  await click('Errors in staging');
  await click(/\d+ repl/);
  await thread.getByText('The on-call has been paged.').waitFor();
  const report = await thread.innerText();
  for (const expected of [
    '3 × No free database connection',
    'v2.14.0',
    'postgresql.connections',
    'written without a model',
  ])
    expect(report).toContain(expected);
  expect(report).toMatch(/sample data/i);

  await click('Restart checkout-api');
  await click(/^Skillrail/);
  await click('Confirm');
  await click('Errors in staging');
  await click('Staging recovers');
  await click(/\d+ repl/);
  for (const expected of ['Restarted shop/checkout-api in staging', /2 times/, /resolved/i])
    await thread.getByText(expected).first().waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  expect(await page.getByRole('button', { name: /\d+ repl/ }).count()).toBe(1);
});
