import fc from 'fast-check';
import { readSlackEvent } from '../../../../src/features/alerts/read/slack-event.js';
import { alertOf, edit, fixture, post, section } from './messages.js';

const person = (content) => ({ type: 'message', channel: 'C1', ts: '1.1', user: 'U1', ...content });

describe('what counts as an alert', () => {
  test('an envelope is read as its event', () => {
    expect(readSlackEvent(fixture('envelope-example'))).toEqual({
      kind: 'alert',
      alert: alertOf(fixture('alertmanager-firing')),
      channel: 'C0ALERTS001',
      ts: '1798200120.000119',
      sender: { botId: 'B0ALERTMGR1' },
      edited: false,
    });
  });

  test("a person's own words fire, whatever they say and link to", () => {
    const preview = { from_url: 'https://x.example', title: 'A page' };
    expect(readSlackEvent(person({ text: '[RESOLVED] x', attachments: [preview] }))).toEqual(
      expect.objectContaining({
        sender: { userId: 'U1' },
        alert: expect.objectContaining({ state: 'firing', text: '[RESOLVED] x' }),
      }),
    );
  });

  test('an alert that has replies, as history shows it, is not a reply', () => {
    expect(alertOf(post({ text: 'Down', thread_ts: '1.1' })).text).toBe('Down');
  });

  test('an edit that resolves belongs to the original message and its alert', () => {
    const event = fixture('alertmanager-resolved-by-edit');
    event.message.attachments = [{ title: '[RESOLVED] All is well' }];
    expect(readSlackEvent(event)).toMatchObject({
      ts: '1798200600.000519',
      edited: true,
      sender: { botId: 'B0ALERTMGR2', userId: 'U0ALERTMGR2' },
      alert: {
        state: 'resolved',
        fingerprint: alertOf(fixture('alertmanager-firing')).fingerprint,
      },
    });
  });

  const [firing, resolved] = [fixture('alertmanager-firing'), fixture('alertmanager-resolved')];
  test.each([
    [fixture('noise-human-shares-alert'), /shared copy/],
    [person({ attachments: firing.attachments }), /shared copy/],
    [fixture('noise-own-progress-edit'), /reply in a thread/],
    [fixture('noise-thread-broadcast'), /thread reply/],
    [{ ...firing, thread_ts: '0.5' }, /reply in a thread/],
    [edit(firing, { ...firing, reply_count: 1 }), /edit/],
    [edit(resolved, { ...resolved, reply_count: 1 }), /edit/],
    [edit(resolved, firing), /edit/],
    [{ type: 'message', subtype: 'message_deleted', previous_message: firing }, /deletion/],
    [person({ subtype: 'channel_topic', text: 'CRITICAL alerts' }), /channel_topic/],
    [post(''), /no text/],
    [{ type: 'message', text: 'Down' }, /"channel"/],
    [{ type: 'event_callback', event: { type: 'reaction_added' } }, /not a Slack message/],
  ])('noise %# is ignored, with its reason', (event, reason) => {
    expect(readSlackEvent(event)).toMatchObject({ reason: expect.stringMatching(reason) });
  });
});

describe('the text', () => {
  test.each([
    ['*Service:* _pay_api_ ~old~ `a*b*`', 'Service: pay_api old a*b*'],
    ['*Service*: *<https://x.example|pay-api>*', 'Service: pay-api'],
    ['*Service:*\npay-api', 'Service: pay-api'],
    ['&gt; a &lt;b&gt; &amp;lt; &amp;#42;', 'a <b> &lt; &#42;'],
    [
      '<https://x.example/_a_/?b&amp;c> <!here> <@U1> <#C1|ops>',
      'https://x.example/_a_/?b&c @here @U1 #ops',
    ],
    ['logs-*,app-* count(*), sum(*) 2 * 3 * 4 __name__ a_b_c', undefined],
  ])('%j', (text, plain) => {
    expect(alertOf(post(text)).text).toBe(plain ?? text);
  });

  test('comes from every part of a message, once, and never from its buttons', () => {
    const words = (...elements) => ({ type: 'rich_text_section', elements });
    const list = {
      type: 'rich_text_list',
      elements: [
        words({ type: 'text', text: 'Service: ' }, { type: 'link', url: 'u', text: 'pay' }),
      ],
    };
    const button = { type: 'button', text: { type: 'plain_text', text: 'Resolve' } };
    const message = post({
      text: 'Heading',
      blocks: [
        { type: 'header', text: { type: 'plain_text', text: 'Heading' } },
        {
          ...section('Body'),
          fields: [{ type: 'mrkdwn', text: '*Env*\nprod' }],
          accessory: button,
        },
        { type: 'table', rows: [[{ type: 'raw_text', text: 'Cell' }]] },
      ],
      attachments: [
        {
          pretext: 'Before',
          title: 'Title',
          fallback: 'Title',
          blocks: [{ type: 'rich_text', elements: [list] }],
          fields: [{ title: 'Team', value: '*core*' }],
          footer: 'After',
        },
        { fallback: 'Only a fallback' },
      ],
    });
    expect(alertOf(message).text).toBe(
      'Heading\nBody\nEnv: prod\nCell\nBefore\nTitle\nService: pay\nTeam: core\nAfter\nOnly a fallback',
    );
  });
});

describe('any shape', () => {
  const senders = ['Cron', 'Grafana', 'Datadog', 'PagerDuty', 'Opsgenie', 'Sentry'];
  const fragments = [
    ...'* _ ~ ` ``` < > | & : = # " , . 1 a é ( [ \n \t'.split(' '),
    ' ',
    ' on ',
    ' | ',
    '<http:',
    'a_',
    ' _a',
    ' *a',
    'a=b ',
    '1,',
    '1:',
    ':a:',
    'Labels:\n- a = b\n',
  ];
  const openings = ['', '[FIRING:1] ', 'Triggered: ', 'A closed alert #1 ', 'CloudWatch Alarm | '];

  test('a fixture with any part replaced by any value is read without throwing', () => {
    const names = [
      'sentry-issue',
      'opsgenie-created',
      'alertmanager-resolved-by-edit',
      'grafana-firing',
    ];
    const slots = (node) =>
      Object.entries(node).flatMap(([key, child]) => [
        [node, key],
        ...(child && typeof child === 'object' ? slots(child) : []),
      ]);
    const junk = fc.oneof(fc.jsonValue(), fc.string({ unit: fc.constantFrom(...fragments) }));
    fc.assert(
      fc.property(
        fc.constantFrom(...names),
        fc.array(fc.tuple(fc.nat(), junk)),
        (name, changes) => {
          const event = fixture(name);
          const places = slots(event);
          for (const [index, value] of changes) {
            const [node, key] = places[index % places.length];
            node[key] = value;
          }
          expect(['alert', 'ignored']).toContain(readSlackEvent(event).kind);
        },
      ),
      { seed: 4, numRuns: 1500 },
    );
  });

  // At this length, a search that restarts at every character outlasts the test's time limit.
  test('a very long run of any marks is read to its end', () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...senders),
        fc.constantFrom(...openings),
        fc.string({ unit: fc.constantFrom(...fragments), minLength: 1, maxLength: 3 }),
        (sender, opening, unit) => {
          const title = `${opening}${unit.repeat(200_000 / unit.length)} end`;
          expect(alertOf(post({ attachments: [{ title }] }, sender)).text).toMatch(/end$/);
        },
      ),
      { seed: 4, numRuns: 100 },
    );
  });

  test('blocks nested without end do not hide the rest', () => {
    let block = {};
    for (let depth = 0; depth < 50_000; depth++) block = { elements: [block] };
    expect(alertOf(post({ blocks: [block, section('Down')] })).text).toBe('Down');
  });
});
