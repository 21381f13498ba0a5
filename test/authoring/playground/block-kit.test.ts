import { actions, button, option, outcomeOf, plain, section, startWorkspace } from './workspace.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(String(index)));
const x = (length) => 'x'.repeat(length);
const markdown = (text) => ({ type: 'markdown', text });
const table = (rows, columns) => ({
  type: 'table',
  rows: times(rows, () => times(columns, (text) => ({ type: 'raw_text', text }))),
});
const select = (more) => ({ type: 'static_select', options: [option('One')], ...more });

async function poster() {
  const { slack, client, general } = await startWorkspace();
  const post = (blocks, more = {}) =>
    outcomeOf(client.chat.postMessage({ channel: general, text: 'fallback', blocks, ...more }));
  return { slack, post };
}

test.each([
  ['blocks', 50, (n) => times(n, () => ({ type: 'divider' }))],
  ['section characters', 3000, (n) => [section(x(n))]],
  ['fields', 10, (n) => [{ type: 'section', fields: times(n, plain) }]],
  ['field characters', 2000, (n) => [{ type: 'section', fields: [plain(x(n))] }]],
  ['header characters', 150, (n) => [{ type: 'header', text: plain(x(n)) }]],
  ['context elements', 10, (n) => [{ type: 'context', elements: times(n, plain) }]],
  ['buttons', 25, (n) => [actions(...times(n, button))]],
  ['button characters', 75, (n) => [actions(button(x(n)))]],
  ['button value characters', 2000, (n) => [actions(button('Go', { value: x(n) }))]],
  ['options', 100, (n) => [actions(select({ options: times(n, option) }))]],
  ['markdown characters in all', 12_000, (n) => [markdown(x(6000)), markdown(x(n - 6000))]],
  ['tables', 1, (n) => times(n, () => table(1, 1))],
  ['table rows', 100, (n) => [table(n, 1)]],
  ['table columns', 20, (n) => [table(1, n)]],
])('%s: %d are taken, and one more is refused', async (_what, limit, blocksOf) => {
  const { post } = await poster();
  expect([await post(blocksOf(limit)), await post(blocksOf(limit + 1))]).toEqual([
    'ok',
    'invalid_blocks',
  ]);
});

test.each([
  [[{ type: 'banner' }], 'unsupported type: banner [json-pointer:/blocks/0]'],
  [[section('')], 'fewer than 1 characters [json-pointer:/blocks/0/text/text]'],
  [[section('x', { emoji: true })], 'invalid additional property: emoji'],
  [[{ type: 'section' }], "required property 'text'"],
  [times(2, () => ({ type: 'divider', block_id: 'a' })), 'block_id "a" is used twice'],
  [[actions(button('Go'), button('Go'))], 'action_id "Go" is used twice'],
  [[actions(select({ initial_option: option('Other', 'one') }))], 'not exactly one of the options'],
])('a malformed block is refused with its cause (%#)', async (blocks, cause) => {
  const { slack, post } = await poster();
  expect(await post(blocks)).toBe('invalid_blocks');
  expect(slack.refusals[0].details.join()).toContain(cause);
});

test('rich text has a total length, and cannot be replaced by other blocks', async () => {
  const { client, general: channel } = await startWorkspace();
  const rich = (text) => ({
    type: 'rich_text',
    elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }],
  });
  const post = (blocks) => client.chat.postMessage({ channel, text: 'x', blocks });
  expect(await outcomeOf(post([rich(x(6000)), rich(x(5341))]))).toBe('msg_blocks_too_long');
  const { ts } = await post([rich(x(9000))]);
  const update = (blocks) => client.chat.update({ channel, ts, text: 'x', blocks });
  expect(await outcomeOf(update([section('new')]))).toBe('block_mismatch');
  expect((await update([rich('new')])).ok).toBe(true);
});

test('a message with markdown has a total length too', async () => {
  const { post } = await poster();
  expect(await post([markdown(x(12_000)), section(x(1001))])).toBe('msg_blocks_too_long');
});

test.each([
  [
    'brackets in verbatim text',
    [section('<!channel> <@UBEN> <!subteam^S1|leads>', { verbatim: true })],
    {},
    ['channel', 'UBEN', 'S1'],
  ],
  ['a bare name', [section('hey @here')], {}, ['here']],
  ['a bare name in verbatim text', [section('hey @here', { verbatim: true })], {}, []],
  ['escaped brackets and dates', [section('&lt;!channel&gt; <!date^1^{date}|then>')], {}, []],
  ['plain text', [{ type: 'header', text: plain('<!channel> @here') }], {}, []],
  ['markdown', [markdown('`<@UBEN>` @everyone')], {}, ['UBEN', 'everyone']],
  ['the fallback text', [section('calm')], { text: '<!here> @channel' }, ['here']],
  ['link_names', undefined, { text: '@channel', link_names: true }, ['channel']],
])('pings from %s', async (_what, blocks, more, targets) => {
  const { slack, post } = await poster();
  expect(await post(blocks, more)).toBe('ok');
  expect(slack.pings.map((ping) => ping.target)).toEqual(targets);
});

test('an edit keeps the ids of unchanged blocks, even of identical ones, and changes the others', async () => {
  const { client, general } = await startWorkspace();
  const twins = times(2, () => actions(button('Go', { action_id: 'go' })));
  const message = { channel: general, text: 'fallback' };
  const posted = await client.chat.postMessage({ ...message, blocks: [section('one'), ...twins] });
  const edited = await client.chat.update({
    ...message,
    ts: posted.ts,
    blocks: [section('two'), section('more'), ...twins],
  });

  const [before, after] = [posted, edited].map((it) => it.message.blocks.map((b) => b.block_id));
  expect(after.slice(2)).toEqual(before.slice(1));
  expect(new Set([...before, ...after]).size).toBe(5);
});
