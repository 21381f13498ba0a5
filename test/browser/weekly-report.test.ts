import { openPlaygroundPage } from '../support/browser.js';
import { shippedProject, weekInSampleData } from '../support/shipped.js';

test('typing the command and submitting its form gives a thread with the report and the chart', async () => {
  const project = shippedProject();
  const page = await openPlaygroundPage(project, { width: 1560, height: 1330 });

  const composer = page.getByRole('textbox', { name: 'Message' });
  await composer.pressSequentially('/week');
  await composer.press('Tab');
  await composer.press('Enter');
  const form = page.getByRole('dialog');
  await form.getByLabel('Week', { exact: true }).selectOption('Last week');
  await form.getByRole('button', { name: 'Run' }).click();

  const thread = page.getByRole('region', { name: 'Thread' });
  await thread.getByRole('button', { name: 'Run again' }).waitFor();
  const chartWidth = await thread
    .getByRole('img')
    .last()
    .evaluate((image) => image.decode().then(() => image.naturalWidth));
  await thread.getByText(/✅ Add the chart/).waitFor();
  // This is how the README's picture is made.
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  const text = await thread.innerText();
  const week = weekInSampleData(project, 1);
  expect(chartWidth).toBeGreaterThan(500);
  for (const expected of [
    week.total,
    `${week.orders} orders`,
    ...week.top,
    'written without a model',
  ])
    expect(text).toContain(expected);
  expect(text).toMatch(/sample data/i);
});
