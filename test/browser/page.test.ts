import { text as readText } from 'node:stream/consumers';
import { createCanvas } from '@napi-rs/canvas';
import {
  actions,
  button,
  input,
  modal,
  option,
  plain,
  section,
  startWorkspace,
} from '../authoring/playground/workspace.js';
import { launchBrowser } from '../support/browser.js';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

/** The page, open on a fresh workspace. Any script error or outside request fails the test. */
async function openPage(listen = (_app) => {}, viewport = { width: 1360, height: 860 }) {
  const workspace = await startWorkspace();
  await workspace.connect(listen);
  const page = await browser.newPage({ viewport, timezoneId: 'UTC' });
  page.setDefaultTimeout(15_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'request',
    (request) => request.url().startsWith(workspace.slack.url) || problems.push(request.url()),
  );
  await page.goto(workspace.slack.pageUrl);
  await page.getByRole('heading', { name: '#general', exact: true }).waitFor();
  const post = (content) =>
    workspace.client.chat.postMessage({ channel: workspace.general, text: 'fallback', ...content });
  return { ...workspace, page, post, box: page.getByRole('textbox', { name: 'Message' }) };
}

const problems = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  if (problems.length > 0) throw new Error(problems.splice(0).join('\n'));
});

/** A run's line in its channel, laid out as the bot does. */
const runOf = (user_id) => ({
  blocks: [
    {
      type: 'rich_text',
      elements: [
        {
          type: 'rich_text_section',
          elements: [
            { type: 'text', text: '/report for ' },
            { type: 'user', user_id },
          ],
        },
      ],
    },
  ],
});

const weeks = [option('This week', '0'), option('Last week', '1')];
const reportForm = modal([
  input('Week', { type: 'static_select', options: weeks, initial_option: weeks[0] }),
  input(
    'Rows',
    { type: 'number_input', is_decimal_allowed: false, initial_value: '5' },
    { hint: plain('How many products to list') },
  ),
  input('Regions', { type: 'multi_static_select', options: [option('Seoul'), option('Busan')] }),
  input('Format', { type: 'radio_buttons', options: [option('Short'), option('Full')] }),
  input('Extras', {
    type: 'checkboxes',
    options: [option('Chart')],
    initial_options: [option('Chart')],
  }),
  input('Until', { type: 'datepicker' }),
  input('Owner', { type: 'users_select' }),
  input('Where', { type: 'channels_select' }),
  input('Note', { type: 'plain_text_input', multiline: true }, { optional: true }),
]);
const pen = Object.assign(createCanvas(400, 90).getContext('2d'), { fillStyle: 'teal' });
pen.fillRect(20, 11, 340, 28);
pen.fillRect(20, 51, 190, 28);
const chart = pen.canvas.toBuffer('image/png');

test('a command is completed, its form is filled in, and its thread opens', async () => {
  let values;
  const { page, box, client, post, general, slack } = await openPage((app) => {
    app.command('/report', async ({ ack, client, command }) => {
      await ack();
      await client.views.open({ trigger_id: command.trigger_id, view: reportForm });
    });
    app.view('form', async ({ ack, view }) => {
      if (view.state.values.rows.value.value === '13')
        return ack({ response_action: 'errors', errors: { rows: 'Not thirteen.' } });
      values = view.state.values;
      return ack();
    });
  });

  await box.fill('/re');
  expect(await page.getByRole('listbox').getByRole('option').allTextContents()).toEqual([
    '/report [week]Make the weekly report',
    '/restart serviceRestart a service',
  ]);
  for (const key of ['ArrowDown', 'ArrowUp', 'Tab']) await box.press(key);
  expect(await box.inputValue()).toBe('/report ');
  await box.press('Enter');

  const form = page.getByRole('dialog', { name: 'Report' });
  await form.getByLabel('Week').selectOption('Last week');
  await form.getByLabel('Rows').fill('13');
  await form.getByLabel('Busan').check();
  await form.getByLabel('Full').check();
  await form.getByLabel('Until').fill('2026-01-04');
  await form.getByLabel('Owner').selectOption('Ben Sample');
  await form.getByLabel('Where').selectOption('#general');
  await form.getByLabel('Note').fill('첫째 줄\nsecond');
  await form.getByRole('button', { name: 'Run' }).click();
  const error = await form.getByText('Not thirteen.').boundingBox();
  const scrolledArea = await form.locator('#modal-blocks').boundingBox();
  expect(error.y).toBeGreaterThan(scrolledArea.y);
  await form.getByLabel('Rows').fill('3');
  await form.getByRole('button', { name: 'Run' }).click();
  await form.waitFor({ state: 'hidden' });
  expect(values).toMatchObject({
    week: { value: { selected_option: { value: '1' } } },
    rows: { value: { value: '3' } },
    regions: { value: { selected_options: [{ value: 'busan' }] } },
    format: { value: { selected_option: { value: 'full' } } },
    extras: { value: { selected_options: [{ value: 'chart' }] } },
    until: { value: { selected_date: '2026-01-04' } },
    owner: { value: { selected_user: 'UBEN' } },
    where: { value: { selected_channel: general } },
    note: { value: { value: '첫째 줄\nsecond' } },
  });

  const { ts: thread_ts } = await post(runOf('UANA'));
  const steps = await post({ thread_ts, text: ':hourglass_flowing_sand: Query sales' });
  const thread = page.getByRole('region', { name: 'Thread' });
  await thread.getByText('⏳ Query sales').waitFor();
  await client.chat.update({
    channel: general,
    ts: steps.ts,
    text: ':white_check_mark: Query sales · 1,240 rows',
  });
  await thread.getByText('✅ Query sales · 1,240 rows').waitFor();

  await post({
    thread_ts,
    blocks: [
      { type: 'markdown', text: '## Sales\n\n| Product | Total |\n|---|--:|\n| Tea | **$120** |' },
      actions(button('Run again')),
    ],
  });
  await client.filesUploadV2({
    channel_id: general,
    thread_ts,
    filename: 'chart.png',
    title: 'Sales chart',
    file: chart,
  });
  await client.filesUploadV2({
    channel_id: general,
    thread_ts,
    filename: 'sales.csv',
    content: 'product,total\n녹차,120',
  });
  await page.getByRole('button', { name: '4 replies' }).waitFor();
  await thread.getByText('녹차,120').waitFor();
  expect(await thread.getByRole('cell').allTextContents()).toEqual(['Tea', '$120']);
  expect(
    await thread
      .getByRole('img', { name: 'Sales chart' })
      .evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBe(400);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    thread.getByRole('link', { name: 'Download sales.csv' }).click(),
  ]);
  expect(await readText(await download.createReadStream())).toBe('product,total\n녹차,120');
  expect(slack.refusals).toEqual([]);
});

test('another user finds a DM unread, and confirms a button in it', async () => {
  const clickers = [];
  const { page, post } = await openPage((app) =>
    app.action('Reject', async ({ ack, body }) => {
      clickers.push(body.user.id);
      await ack();
    }),
  );
  const confirm = {
    title: plain('Reject it?'),
    text: plain('The run ends.'),
    confirm: plain('Yes'),
    deny: plain('No'),
  };
  await post({
    channel: 'UBEN',
    blocks: [
      { type: 'header', text: plain('Approval needed') },
      {
        type: 'section',
        fields: [
          '*Requester*\n<@UANA>',
          '*Expires*\n<!date^1767600000^{date_short} at {time}|soon>',
        ].map((text) => ({ type: 'mrkdwn', text })),
      },
      section('```SELECT * FROM cards WHERE n &lt; 3```\n&gt; For the _yearly_ audit'),
      actions(
        button('Approve', { style: 'primary' }),
        button('Reject', { style: 'danger', confirm }),
      ),
    ],
  });
  await page.getByLabel('Acting as').selectOption('Ben Sample · Admin');
  await page.getByRole('button', { name: 'Samplebot 1 unread' }).click();
  const card = page.getByRole('article');
  expect(await card.innerText()).toMatch(
    /@Ana Sample\s+Expires\s+Jan 5, 2026 at 8:00\sAM\s+SELECT \* FROM cards WHERE n < 3/,
  );
  const reject = async (answer) => {
    await card.getByRole('button', { name: 'Reject' }).click();
    await page
      .getByRole('alertdialog', { name: 'Reject it?' })
      .getByRole('button', { name: answer })
      .click();
  };
  await reject('No');
  await Promise.all([page.waitForResponse('**/actions/UBEN?*'), reject('Yes')]);
  expect(clickers).toEqual(['UBEN']);
});

test('updates leave a draft and a half-filled form alone', async () => {
  const note = input('Note', { type: 'plain_text_input' });
  const { page, box, post, client, ana } = await openPage((app) =>
    app.command('/report', async ({ ack, client, command }) => {
      await ack();
      await client.views.open({ trigger_id: command.trigger_id, view: modal([note]) });
    }),
  );
  await box.fill('half a thou');
  await post({ text: 'Interruption' });
  await page.getByText('Interruption').waitFor();
  await page.keyboard.type('ght');
  expect(await box.inputValue()).toBe('half a thought');

  await ana.command('/report');
  await page.getByLabel('Note').fill('keep me');
  await client.views.update({
    view_id: ana.modal().id,
    view: modal([section('New'), { ...note, hint: plain('A new hint') }]),
  });
  await page.getByText('A new hint').waitFor();
  expect(await page.getByLabel('Note').inputValue()).toBe('keep me');
});

test('a permalink opens its thread', async () => {
  const { page, post, client } = await openPage();
  const { channel, ts } = await post({ channel: '#partners', text: 'Parent' });
  const reply = await post({ channel, thread_ts: ts, text: 'The answer' });
  const { permalink } = await client.chat.getPermalink({ channel, message_ts: reply.ts });
  await post({ text: `See <${permalink}|the run>` });
  await page.getByRole('link', { name: 'the run' }).click();
  expect(await page.getByRole('region', { name: 'Thread' }).innerText()).toMatch(
    /Parent.*The answer/s,
  );
});

test('markup in a message stays text, wherever it is written', async () => {
  const { page, post } = await openPage();
  const html = '<img src=x onerror=alert(1)>';
  const url = 'javascript:alert(1)';
  await post({
    blocks: [
      section(`${html} <${url}|one>`),
      { type: 'header', text: plain(html) },
      {
        type: 'markdown',
        text: `${html}\n\n[two](${url}) &lt;b&gt; ![three](https://example.com/a.png)`,
      },
      { type: 'table', rows: [[{ type: 'raw_text', text: html }]] },
      {
        type: 'rich_text',
        elements: [{ type: 'rich_text_section', elements: [{ type: 'link', url, text: html }] }],
      },
      { type: 'image', image_url: 'https://example.com/b.png', alt_text: html },
    ],
    attachments: [{ title: html, title_link: url, color: 'danger' }],
  });
  const body = page.getByRole('article').locator('> .blocks');
  const shown = await body.innerText();
  expect(shown.split(html).length - 1).toBe(7);
  expect(shown).toContain('two <b> three');
  expect(await body.locator('img, b').count()).toBe(0);
  expect(await body.getByRole('link').allTextContents()).toEqual(['three']);
});

test('on a phone, the menu reaches App Home and the outage switch', async () => {
  const { page, client } = await openPage(
    (app) =>
      app.event('app_home_opened', async ({ client, event }) => {
        const blocks = [
          { ...section('*Weekly report*\nSales against last week'), accessory: button('Run') },
        ];
        await client.views.publish({ user_id: event.user, view: { type: 'home', blocks } });
      }),
    { width: 390, height: 760 },
  );
  await page.getByRole('button', { name: 'Menu' }).click();
  await page.getByRole('button', { name: 'App Home' }).click();
  await page
    .getByRole('region', { name: 'App Home' })
    .getByRole('button', { name: 'Run' })
    .waitFor();

  await page.getByRole('button', { name: 'Menu' }).click();
  await page.getByText('Simulate trouble').click();
  await page.getByLabel('Outage').click();
  await page.getByRole('status').getByText('Outage').waitFor();
  await expect(client.auth.test()).rejects.toMatchObject({ statusCode: 503 });
});
