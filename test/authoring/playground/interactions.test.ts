import { WebClient } from '@slack/web-api';
import { WebSocket } from 'ws';
import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import {
  actions,
  button,
  input,
  modal,
  option,
  outcomeOf,
  section,
  startWorkspace,
} from './workspace.js';

describe('commands', () => {
  test('reach the app with mentions in id form, and only the sender sees the acknowledgement', async () => {
    const { ana, ben, general, connect } = await startWorkspace();
    await connect((app) =>
      app.command('/report', ({ ack, command }) => ack(`${command.user_id}: ${command.text}`)),
    );
    await ana.command('/report @ben #general a<b');
    expect(ana.ephemerals().map(textOf)).toEqual([
      `UANA: <@UBEN|ben> <#${general}|general> a&lt;b`,
    ]);
    expect(ben.everything()).toEqual([]);
  });

  test('exist only when the manifest has them, and never for outsiders', async () => {
    const { slack, ana } = await startWorkspace();
    await ana.command('/reprot');
    await slack.as('UOUT').command('/report', 'partners');
    expect(textOf(ana.ephemerals()[0])).toBe(
      '/reprot is not a valid command. Did you mean "/report"?',
    );
    expect(textOf(slack.as('UOUT').ephemerals()[0])).toBe('/report is not a valid command.');
  });

  test('fail in front of the user when the app is away or slow', async () => {
    const { ana, clock, connect } = await startWorkspace();
    await ana.command('/report');
    await connect((app) => app.command('/report', async () => clock.advance(3000)));
    await ana.command('/report');
    expect(ana.ephemerals().map(textOf)).toEqual([
      expect.stringContaining('dispatch_failed'),
      expect.stringContaining('operation_timeout'),
    ]);
  });

  test('record an acknowledgement that Slack would refuse', async () => {
    const { slack, ana, connect } = await startWorkspace();
    await connect((app) =>
      app.command('/report', ({ ack }) => ack({ text: 'x', blocks: [section('')] })),
    );
    await ana.command('/report');
    expect(slack.refusals).toMatchObject([{ method: 'ack', error: 'invalid_blocks' }]);
    expect(textOf(ana.ephemerals()[0])).toContain('invalid_blocks');
  });
});

/** A workspace whose app acknowledges `/report`, and a way to get that command's payload. */
async function withCommand(listen = (_app) => {}) {
  const workspace = await startWorkspace();
  let payload;
  await workspace.connect((app) => {
    app.command('/report', async ({ ack, command }) => {
      payload = command;
      await ack();
    });
    listen(app);
  });
  const run = async (channel?) => {
    await workspace.ana.command('/report', channel);
    return payload;
  };
  const open = async (view) =>
    workspace.client.views.open({ trigger_id: (await run()).trigger_id, view });
  return { ...workspace, run, open };
}

describe('response URLs', () => {
  const respond = async (url) =>
    (await fetch(url, { method: 'POST', body: '{"text":"hi"}' })).json();

  test('work five times, also where the bot cannot post', async () => {
    const { ana, run } = await withCommand();
    const { response_url } = await run('secret');
    for (let use = 0; use < 5; use++) await respond(response_url);
    expect(await respond(response_url)).toMatchObject({ error: 'used_url' });
    expect(ana.ephemerals()).toHaveLength(5);
  });

  test('last thirty minutes', async () => {
    const { clock, run } = await withCommand();
    const { response_url } = await run();
    clock.advance(30 * 60_000);
    expect(await respond(response_url)).toEqual({ ok: true });
    clock.advance(1);
    expect(await respond(response_url)).toMatchObject({ error: 'expired_url' });
  });

  test('replace or delete the clicked message', async () => {
    const { slack, client, ana, ben, connect } = await startWorkspace();
    await connect((app) =>
      app.action(/Approve|Dismiss/, async ({ ack, respond, body, action }) => {
        await ack();
        await respond(
          action.value
            ? { replace_original: true, text: `${action.value} by ${body.user.id}` }
            : { delete_original: true },
        );
      }),
    );
    await client.chat.postMessage({
      channel: 'UANA',
      text: 'Decide',
      blocks: [actions(button('Approve', { value: 'r1' }), button('Dismiss'))],
    });
    const [card] = ana.dm();
    await expect(ben.click(card, 'Approve')).rejects.toThrow('ben cannot see');
    await expect(ana.click(card, 'Reject')).rejects.toThrow('It has "Approve" and "Dismiss"');
    await ana.click(card, 'Approve');
    await slack.until(() => textOf(slack.latest(card)) === 'r1 by UANA');
    await ana.click(card, 'Dismiss');
    await slack.until(() => ana.dm().length === 0);
  });
});

describe('modals', () => {
  test('need a trigger id that is fresh and unused', async () => {
    const { client, clock, run } = await withCommand();
    const open = (trigger_id) => outcomeOf(client.views.open({ trigger_id, view: modal([]) }));
    const [first, second] = [await run(), await run()];
    clock.advance(3000);
    expect(await open(first.trigger_id)).toBe('ok');
    expect(await open(first.trigger_id)).toBe('exchanged_trigger_id');
    clock.advance(1);
    expect(await open(second.trigger_id)).toBe('expired_trigger_id');
    expect(await open('made-up')).toBe('invalid_trigger_id');
  });

  test('stack three deep and refuse a stale hash', async () => {
    const { client, ana, run, open } = await withCommand();
    const { view } = await open(modal([]));
    const push = async () =>
      outcomeOf(client.views.push({ trigger_id: (await run()).trigger_id, view: modal([]) }));
    const update = () =>
      outcomeOf(client.views.update({ view_id: view.id, hash: view.hash, view: modal([]) }));
    expect([await push(), await push(), await push()]).toEqual(['ok', 'ok', 'push_limit_reached']);
    expect([await update(), await update()]).toEqual(['ok', 'hash_conflict']);
    await ana.closeModal({ all: true });
    expect(await update()).toBe('not_found');
  });

  test.each([
    [
      'inputs and no submit',
      modal([input('Note', { type: 'plain_text_input' })], { submit: undefined }),
      'must define submit',
    ],
    [
      'a long title',
      modal([], { title: { type: 'plain_text', text: 'x'.repeat(25) } }),
      '24 characters',
    ],
    ['a markdown block', modal([{ type: 'markdown', text: 'x' }]), 'cannot hold a markdown block'],
    [
      '101 blocks',
      modal(Array.from({ length: 101 }, () => ({ type: 'divider' }))),
      'no more than 100',
    ],
  ])('are refused with %s', async (_what, view, detail) => {
    const { slack, open } = await withCommand();
    expect(await outcomeOf(open(view))).toBe('invalid_arguments');
    expect(slack.refusals[0].details.join()).toContain(detail);
  });

  test("are checked by Slack's form, then by the app, and submit Slack's state", async () => {
    const submitted = [];
    const { ana, general, open } = await withCommand((app) =>
      app.view('form', ({ ack, view }) => {
        submitted.push(view.state.values);
        return submitted.length === 1
          ? ack({ response_action: 'errors', errors: { rows: 'Unlucky.' } })
          : ack();
      }),
    );
    const weeks = [option('This week', '0'), option('Last week', '1')];
    await open(
      modal([
        input('Week', { type: 'static_select', options: weeks, initial_option: weeks[1] }),
        input('Rows', { type: 'number_input', is_decimal_allowed: false, max_value: '50' }),
        input('People', { type: 'multi_users_select' }),
        input('Where', { type: 'conversations_select' }),
        input('Note', { type: 'plain_text_input' }, { optional: true }),
      ]),
    );
    expect(await ana.submit({ Rows: 51, where: '#general' })).toEqual({
      Rows: 'Enter 50 or less.',
      People: 'Please complete this required field.',
    });
    expect(submitted).toEqual([]);
    expect(await ana.submit({ Rows: 13, People: ['ben'] })).toEqual({ Rows: 'Unlucky.' });
    expect(await ana.submit({ Rows: 12 })).toEqual({});
    expect(ana.modal()).toBeUndefined();
    expect(submitted[1]).toEqual({
      week: { value: { type: 'static_select', selected_option: weeks[1] } },
      rows: { value: { type: 'number_input', value: '12' } },
      people: { value: { type: 'multi_users_select', selected_users: ['UBEN'] } },
      where: { value: { type: 'conversations_select', selected_conversation: general } },
      note: { value: { type: 'plain_text_input', value: null } },
    });
  });
});

test('a field with dispatch_action can reshape its modal, which keeps what was entered', async () => {
  const week = input(
    'Week',
    { type: 'static_select', options: [option('Last'), option('Other')] },
    { dispatch_action: true },
  );
  const { slack, ana, open } = await withCommand((app) => {
    app.action('value', async ({ ack, body, client }) => {
      await ack();
      await client.views.update({
        view_id: body.view.id,
        view: modal([week, input('Which', { type: 'plain_text_input' })]),
      });
    });
    app.view('form', ({ ack, view: { state } }) => {
      const summary = `${state.values.week.value.selected_option.value} ${state.values.which.value.value}`;
      return ack({ response_action: 'push', view: modal([section(summary)]) });
    });
  });
  await open(modal([week]));
  await ana.choose(ana.modal(), 'Week', 'Other');
  await slack.until(() => textOf(ana.modal()).includes('Which'));
  await ana.submit({ Which: '7' });
  expect(textOf(ana.modal())).toContain('other 7');
  await ana.closeModal();
  expect(textOf(ana.modal())).toContain('Which');
});

describe('events', () => {
  test('one that is not acknowledged is sent again under the same id', async () => {
    const { slack, ana, clock } = await startWorkspace();
    const { url } = await new WebClient(slack.appToken, {
      slackApiUrl: slack.apiUrl,
    }).apps.connections.open();
    const frames = [];
    new WebSocket(url).on('message', (data: Buffer) => frames.push(JSON.parse(data.toString())));
    await slack.until(() => slack.connected);
    ana.say('anyone?');
    clock.advance(3000);
    await slack.until(() => frames.length === 3);
    expect(frames).toMatchObject([
      { type: 'hello' },
      { retry_attempt: 0 },
      { retry_attempt: 1, payload: { event_id: frames[1].payload.event_id } },
    ]);
  });

  test('opening Home lets the app publish it for that person', async () => {
    const { slack, ana, ben, connect } = await startWorkspace();
    await connect((app) =>
      app.event('app_home_opened', async ({ client, event }) => {
        await client.views.publish({
          user_id: event.user,
          view: { type: 'home', blocks: [section(`Hi ${event.user}`)] },
        });
      }),
    );
    await ana.openHome();
    expect(textOf(await slack.until(() => ana.home()))).toBe('Hi UANA');
    expect(ben.home()).toBeUndefined();
  });

  test('messages arrive only from subscribed conversations that the bot is in', async () => {
    const { slack, ana, connect } = await startWorkspace();
    const events = [];
    await connect((app) => app.event('message', async ({ event }) => void events.push(event)));
    ana.say('not a member', 'lobby');
    ana.say('not subscribed', 'dm');
    const alert = slack.postAsBot('general', {
      botId: 'BALERT',
      username: 'Alerts',
      attachments: [{ title: 'Disk full' }],
    });
    ana.say('on it', 'general', alert);
    await slack.until(() => events.length >= 3);
    expect(events).toMatchObject([
      { subtype: 'bot_message', bot_id: 'BALERT', attachments: [{ title: 'Disk full' }] },
      { user: 'UANA', text: 'on it', thread_ts: alert.ts },
      { subtype: 'message_changed', message: { ts: alert.ts, reply_count: 1 } },
    ]);
  });

  test('the app reconnects after its socket is dropped', async () => {
    const { slack, run } = await withCommand();
    slack.dropSocket();
    expect(slack.connected).toBe(false);
    await slack.until(() => slack.connected);
    expect(await run()).toMatchObject({ command: '/report' });
  });
});
