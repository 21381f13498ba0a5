import { WebClient } from '@slack/web-api';
import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { outcomeOf, SCOPES, startWorkspace } from './workspace.js';

const without = (scope) => SCOPES.filter((other) => other !== scope);

describe('access', () => {
  test('needs the right token', async () => {
    const { slack } = await startWorkspace();
    const authWith = (token) =>
      outcomeOf(new WebClient(token, { slackApiUrl: slack.apiUrl }).auth.test());
    expect(await authWith(slack.botToken)).toBe('ok');
    expect(await authWith(undefined)).toBe('not_authed');
    expect(await authWith('xoxb-other')).toBe('invalid_auth');
    expect(await authWith(slack.appToken)).toBe('not_allowed_token_type');
  });

  test('needs the scope', async () => {
    const { client, general } = await startWorkspace({ scopes: ['users:read'] });
    await expect(client.chat.postMessage({ channel: general, text: 'x' })).rejects.toMatchObject({
      data: { error: 'missing_scope', needed: 'chat:write' },
    });
    expect(await outcomeOf(client.conversations.history({ channel: general }))).toBe(
      'missing_scope',
    );
    expect((await client.users.info({ user: 'UANA' })).user.profile).not.toHaveProperty('email');
  });

  test('to a channel needs membership, which the bot can get for public ones', async () => {
    const { slack, client } = await startWorkspace();
    const post = (channel) => outcomeOf(client.chat.postMessage({ channel, text: 'x' }));
    expect([await post('#lobby'), await post('#secret')]).toEqual([
      'not_in_channel',
      'channel_not_found',
    ]);
    await client.conversations.join({ channel: slack.channel('lobby').id });
    expect(await post('#lobby')).toBe('ok');
  });

  test('by chat:write.public covers posts in public channels, and not uploads', async () => {
    const { slack, client } = await startWorkspace({
      scopes: [...without('channels:join'), 'chat:write.public'],
    });
    const lobby = slack.channel('lobby').id;
    expect(await outcomeOf(client.chat.postMessage({ channel: lobby, text: 'x' }))).toBe('ok');
    expect(await outcomeOf(client.chat.postMessage({ channel: '#secret', text: 'x' }))).toBe(
      'channel_not_found',
    );
    expect(
      await outcomeOf(client.filesUploadV2({ channel_id: lobby, filename: 'a.txt', content: 'x' })),
    ).toBe('not_in_channel');
  });
});

describe('messages', () => {
  const metadata = { event_type: 'run', event_payload: { id: 'r1' } };

  test('an update drops omitted blocks, keeps metadata, and takes only ids and short text', async () => {
    const { client, ana } = await startWorkspace();
    const { channel, ts } = await client.chat.postMessage({
      channel: 'UANA',
      text: 'old',
      blocks: [{ type: 'divider' }],
      metadata,
    });
    expect(await outcomeOf(client.chat.update({ channel: 'UANA', ts, text: 'new' }))).toBe(
      'channel_not_found',
    );
    expect(await outcomeOf(client.chat.update({ channel, ts, text: 'x'.repeat(4001) }))).toBe(
      'msg_too_long',
    );
    await client.chat.update({ channel, ts, text: 'new' });
    expect(ana.dm()).toMatchObject([{ text: 'new', metadata }]);
    expect(ana.dm()[0]).not.toHaveProperty('blocks');
  });

  test("ephemerals and people's messages cannot be edited", async () => {
    const { client, ana, general: channel } = await startWorkspace();
    const { message_ts } = await client.chat.postEphemeral({ channel, user: 'UANA', text: 'psst' });
    expect(await outcomeOf(client.chat.update({ channel, ts: message_ts, text: 'x' }))).toBe(
      'message_not_found',
    );
    expect(
      await outcomeOf(client.chat.update({ channel, ts: ana.say('mine').ts, text: 'x' })),
    ).toBe('cant_update_message');
  });

  test('history pages newest first, and replies carry metadata only on request', async () => {
    const { client, ana, general: channel } = await startWorkspace();
    const [one] = ['one', 'two', 'three'].map((text) => ana.say(text));
    await client.chat.postMessage({ channel, thread_ts: one.ts, text: 'reply', metadata });
    const pages = [];
    for await (const page of client.paginate('conversations.history', { channel, limit: 2 }))
      pages.push(page.messages.map(textOf));
    expect(pages).toEqual([['three', 'two'], ['one']]);
    expect((await client.conversations.history({ channel, oldest: one.ts })).messages).toHaveLength(
      2,
    );

    const reply = async (include_all_metadata) =>
      (await client.conversations.replies({ channel, ts: one.ts, include_all_metadata }))
        .messages[1];
    expect((await reply(true)).metadata).toEqual(metadata);
    expect((await reply(false)).metadata).toEqual({ event_type: 'run' });
  });
});

test('an upload keeps its bytes, shows in its thread, and completes once', async () => {
  const { client, ana, general } = await startWorkspace();
  const parent = ana.say('chart please');
  const content = Buffer.from([0x89, 0x50, 0x00, 0xff, 0x0d, 0x0a]);
  await client.filesUploadV2({
    channel_id: general,
    thread_ts: parent.ts,
    filename: 'chart.png',
    file: content,
  });
  const [file] = ana.files();
  expect([...file.content]).toEqual([...content]);
  expect(ana.thread(parent)).toMatchObject([
    { files: [{ name: 'chart.png', mimetype: 'image/png' }] },
  ]);
  expect(await outcomeOf(client.files.completeUploadExternal({ files: [{ id: file.id }] }))).toBe(
    'file_not_found',
  );
});

test('the directory tells guests, outsiders, leavers and groups apart', async () => {
  const { slack, client } = await startWorkspace();
  const info = async (user) => (await client.users.info({ user })).user;
  expect(await info('UGUEST')).toMatchObject({ is_restricted: true, deleted: false });
  expect(await info('UGONE')).toMatchObject({ is_restricted: false, deleted: true });
  expect((await info('UOUT')).team_id).not.toBe((await client.auth.test()).team_id);
  expect((await client.users.lookupByEmail({ email: 'ANA@example.com' })).user.id).toBe('UANA');
  slack.changeGroup('leads', { members: ['UANA'] });
  const [leads] = (await client.usergroups.list()).usergroups;
  expect((await client.usergroups.users.list({ usergroup: leads.id })).users).toEqual(['UANA']);
});

test('the bot can list every public channel, and no private one that it is outside', async () => {
  const { client, general } = await startWorkspace();
  const { channels } = await client.conversations.list({ types: 'public_channel,private_channel' });
  expect(channels).toMatchObject([
    { name: 'general', is_member: true, is_ext_shared: false },
    { name: 'lobby', is_member: false },
    { name: 'partners', is_ext_shared: true },
  ]);
  expect((await client.conversations.members({ channel: general, limit: 2 })).members).toEqual([
    'UANA',
    'UBEN',
  ]);
});

describe('faults', () => {
  test('a 429 hits one method for as many calls as asked', async () => {
    const { slack, client, general } = await startWorkspace();
    const post = () => client.chat.postMessage({ channel: general, text: 'x' });
    slack.faults.inject({
      kind: 'rate_limit',
      method: 'chat.postMessage',
      times: 1,
      retryAfterSeconds: 7,
    });
    expect(await outcomeOf(client.auth.test())).toBe('ok');
    await expect(post()).rejects.toMatchObject({ retryAfter: 7 });
    expect(await outcomeOf(post())).toBe('ok');
    expect(slack.refusals).toEqual([]);
  });

  test('an outage applies nothing, and a lost reply applies the call', async () => {
    const { slack, client, ana, general } = await startWorkspace();
    const post = (text) => client.chat.postMessage({ channel: general, text });
    const end = slack.faults.inject({ kind: 'outage' });
    await expect(post('during')).rejects.toMatchObject({ statusCode: 503 });
    end();
    slack.faults.inject({ kind: 'lost_reply' });
    await expect(post('lost')).rejects.toMatchObject({ code: 'slack_webapi_request_error' });
    expect(ana.messages().map(textOf)).toEqual(['lost']);
  });

  test('real rate limits count posts by channel, and updates across channels', async () => {
    const { client, clock, general } = await startWorkspace({ rateLimits: true });
    const post = (channel) => client.chat.postMessage({ channel, text: 'x' });
    const posted = [
      await post(general),
      await post('#general'),
      await post(general),
      await post('UANA'),
    ];
    await expect(post(general)).rejects.toMatchObject({ retryAfter: 3 });
    const update = ({ channel, ts }) => client.chat.update({ channel, ts, text: 'y' });
    for (let call = 0; call < 50; call++) await update(posted[0]);
    await expect(update(posted[3])).rejects.toMatchObject({ retryAfter: 60 });
    clock.advance(60_000);
    expect(await outcomeOf(update(posted[3]))).toBe('ok');
  });
});

test('a wait that times out names what Slack refused', async () => {
  const { slack, client, ana } = await startWorkspace();
  await outcomeOf(client.chat.postMessage({ channel: '#lobby', text: 'x' }));
  await expect(slack.until(() => ana.messages('lobby')[0], 1)).rejects.toThrow(
    'Slack refused chat.postMessage: not_in_channel: #lobby',
  );
});
