import { startPlayground } from '../../src/authoring/playground/start.js';
import { openPage, sendMessage } from '../support/browser.js';
import { onCleanup } from '../support/project.js';

const PHONE = { width: 390, height: 844 };
const DESKTOP = { width: 1280, height: 800 };

/** A person at the project's playground, who checks what they see at both widths. */
export async function startTour(project) {
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const page = await openPage(playground.slack.pageUrl, DESKTOP);
  // A whole run may lie between a click and what it shows.
  page.setDefaultTimeout(100_000);
  const messages = page.getByRole('log', { name: 'Messages' });
  const thread = page.getByRole('region', { name: 'Thread' });
  const modal = page.getByRole('dialog');

  return {
    slack: playground.slack,
    page,
    messages,
    thread,
    modal,
    sees: (text, where = messages) => where.getByText(text).last().waitFor(),
    click: (name, where = messages) => where.getByRole('button', { name }).last().click(),
    visit: async (user, place) => {
      await page.getByLabel('Acting as').selectOption(user);
      await page.getByRole('navigation').getByRole('button', { name: place }).click();
    },
    type: (text) => sendMessage(page, `${text} `),
    expectToFit: async (name) => {
      for (const size of [PHONE, DESKTOP]) {
        await page.setViewportSize(size);
        expect({ name, ...size, misfits: await page.evaluate(findMisfits) }).toMatchObject({
          misfits: [],
        });
        if (process.env.SCREENSHOTS) await save(page, size, name);
      }
    },
  };
}

/** With the window made tall enough to show all that would scroll. */
async function save(page, { width, height }, name) {
  const hidden = await page.evaluate(() => {
    const open = ['dialog[open] .blocks', '#thread:not([hidden]) .scroller', '#channel'];
    const pane = open.map((selector) => document.querySelector(selector)).find(Boolean);
    return pane.scrollHeight - pane.clientHeight;
  });
  await page.setViewportSize({ width, height: height + hidden });
  await page.mouse.move(0, 0);
  const path = `${process.env.SCREENSHOTS}/${name}-${width}.png`;
  await page.screenshot({ path, animations: 'disabled' });
  await page.setViewportSize({ width, height });
}

/** Runs in the page. As in Slack, only a file's preview may scroll sideways. */
export function findMisfits() {
  const misfits = [];
  for (const element of document.querySelectorAll(':is([role=log], dialog[open]) *')) {
    if (!element.checkVisibility() || element.parentElement.closest('.file pre')) continue;
    const { left, right } = element.getBoundingClientRect();
    const pane = element.closest('[role=log], dialog').getBoundingClientRect();
    const mayScroll = element.matches('.file pre, input, textarea');
    const isOutside = left < pane.left - 1 || right > Math.min(pane.right, innerWidth) + 1;
    const isTooWide = !mayScroll && element.scrollWidth > element.clientWidth + 1;
    const isCutOff =
      getComputedStyle(element).overflowY === 'hidden' &&
      element.scrollHeight > element.clientHeight + 1;
    if (isOutside || isTooWide || isCutOff)
      misfits.push(
        `${element.localName}.${element.className}: ${element.textContent.slice(0, 60)}`,
      );
  }
  return misfits;
}
