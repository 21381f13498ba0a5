import fc from 'fast-check';
import { acceptBlocks, acceptView } from '../../src/authoring/playground/stand-in/block-kit.js';
import { pingTargets } from '../../src/authoring/playground/stand-in/pings.js';
import { endStatuses, liveStatuses } from '../../src/core/run.js';
import type { RunView } from '../../src/service/run-view.js';
import type { Outgoing } from '../../src/slack/delivery/outgoing.js';
import { planMessages } from '../../src/slack/delivery/plan.js';
import { approvalsMessage, requestCard } from '../../src/slack/views/card.js';
import { checklistMessage } from '../../src/slack/views/checklist.js';
import { formView } from '../../src/slack/views/form.js';
import { homeView } from '../../src/slack/views/home/index.js';
import { menuMessage, usageMessage } from '../../src/slack/views/menu.js';
import { detailsView } from '../../src/slack/views/request-modals.js';
import { escape, type Message } from '../../src/slack/views/text.js';
import type { Delivery } from '../../src/store/delivery/outbox.js';
import { eventually } from '../support/cli.js';
import { input, nodesOf, request, run, skill, step, wordsOf } from './samples.js';
import { startWorkspace } from './workspace.js';

const seeded = { seed: 20_261_225, numRuns: 200 };

const mentions = ['<!channel>', '<!here|here>', '<@U01OTHER>', '<!subteam^S01>', '@here', '<', '>'];
const links = [
  '<https://a.test|bank>',
  '[bank](https://a.test/x)',
  '[a]: https://a.test\n',
  '[a] ',
];
const encoded = ['&', '&amp;', '&lt;!channel&gt;', ':tada:', '😀', '매출', '\\', '<div>'];
const markup = ['\n', '\n\n', ' ', '*', '**', '_', '`', '```\n', '~~', '# ', '> ', '---\n'];
const layout = ['- ', '  - ', '0. ', '- [ ] ', '| a | b |\n|---|---|\n', '| 1 | |\n'];
const fragments = fc.constantFrom(...mentions, ...links, ...encoded, ...markup, ...layout);
const shortText = fc
  .array(fc.oneof(fragments, fragments, fc.string({ unit: 'binary', maxLength: 5 })), {
    maxLength: 12,
  })
  .map((parts) => parts.join(''));
const text = fc.oneof(
  shortText,
  fc.tuple(shortText, fc.nat(400)).map(([part, times]) => part.repeat(times)),
);
const copies = <T>(item: fc.Arbitrary<T>, most: number) =>
  fc.tuple(item, fc.integer({ min: 1, max: most })).map(([one, n]) => Array<T>(n).fill(one));

const cell = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
const row = fc.dictionary(shortText, cell, { maxKeys: 25, size: 'max', noNullPrototype: true });
const error = fc.record({
  code: fc.constant('failed' as const),
  message: text,
  fix: text,
  step: fc.constant('s'),
});
const origin = fc.constantFrom('live', 'sample', 'fallback');
const steps = copies(
  fc.record({
    description: text,
    fact: text,
    error,
    origin,
    durationMs: fc.nat(),
    status: fc.constantFrom('pending', 'running', 'waiting', 'done', 'skipped', 'failed'),
  }),
  250,
).map((all) => all.map((details) => step('s', details)));
const runs = fc
  .record({
    status: fc.oneof(fc.constant('completed'), fc.constantFrom(...liveStatuses, ...endStatuses)),
    inputs: fc.dictionary(shortText, text, { maxKeys: 3 }),
    reply: fc.array(fc.record({ name: shortText, value: fc.oneof(cell, row, copies(row, 40)) }), {
      maxLength: 3,
    }),
    labels: fc.subarray<'sample' | 'fallback'>(['sample', 'fallback']),
    confidential: fc.boolean(),
    error,
    steps,
  })
  .map((details) => run(details));

/** Everything that a run sends, with every delivery succeeding. */
function everythingSent(view: RunView, known: Delivery[] = []) {
  const deliveries = new Map(known.map((delivery) => [delivery.key, delivery]));
  const sent = new Map<string, Outgoing>();
  for (;;) {
    const next = planMessages(view, [...deliveries.values()]).find(({ key }) => !sent.has(key));
    if (!next) return [...sent.values()];
    sent.set(next.key, next);
    const { key, address } = next;
    deliveries.set(key, {
      ...deliveries.get(key),
      key,
      status: 'sent',
      channel: address.to,
      id: key,
    });
  }
}

function expectSafe(message: Message, mayPing: string[] = []) {
  acceptBlocks(structuredClone(message.blocks), 'message');
  expect(message.text.length).toBeLessThanOrEqual(4000);
  expect(message.text).not.toMatch(/[<>]/);
  expect(wordsOf(message.blocks).length).toBeLessThan(13_000);
  expect(pingTargets(message, true).filter((id) => !mayPing.includes(id))).toEqual([]);
  const nodes = nodesOf(message.blocks);
  expect(nodes.filter((node) => node.type === 'link' && 'text' in node)).toEqual([]);
  expect(nodes.filter((node) => node.type === 'mrkdwn' && /[<>]/.test(node.text))).toEqual([]);
}

test('escaped text has no markup, splits no entity or character, and keeps its limit', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 60 }), (data, limit) => {
      const escaped = escape(data, limit);
      expect(escaped.length).toBeLessThanOrEqual(limit);
      expect(escaped).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)|@(here|channel|everyone)|\p{Cs}/u);
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test('no run can ping, disguise a link or break a limit', () => {
  fc.assert(
    fc.property(runs, text, (view, posted) => {
      const post: Delivery = {
        key: 'post',
        status: 'queued',
        post: { channel: '#ops', text: posted },
      };
      const sent = everythingSent(view, [post]);
      expect(sent.map(({ key }) => key)).toEqual(expect.arrayContaining(['checklist', 'post']));
      for (const { key, body } of sent) {
        if ('message' in body)
          expectSafe(body.message, key === 'status' ? [view.requester.id] : []);
      }
    }),
    seeded,
  );
});

test('a private run shows no value or error outside the DM', () => {
  const secret = { code: 'failed', message: 'SECRET', fix: 'SECRET', step: 'b' } as const;
  const privacy = fc.constantFrom({ confidential: true }, { replyTo: 'dm' as const });
  fc.assert(
    fc.property(privacy, fc.constantFrom(...endStatuses), (how, status) => {
      const view = run({
        ...how,
        status,
        inputs: { card: 'SECRET' },
        error: secret,
        steps: [step('a', { status: 'failed', error: secret }), step('b')],
        reply: [{ name: 'text', value: 'SECRET '.repeat(5000) }],
      });
      const post: Delivery = { key: 'post', status: 'queued', post: { text: 'SECRET' } };
      const revealing = everythingSent(view, [post]).filter(
        ({ body }) => 'file' in body || JSON.stringify(body).includes('SECRET'),
      );
      expect(new Set(revealing.map(({ address }) => address.to))).toEqual(new Set(['U01ASKER']));
    }),
    seeded,
  );
});

test('a run that may yet ask for approval keeps its inputs out of the channel', () => {
  const inputs = { name: 'Hana' };
  const shown = (status) => wordsOf(checklistMessage(run({ status, inputs })).blocks);
  for (const status of liveStatuses) expect(shown(status)).not.toContain('Hana');
  expect(shown('completed')).toContain('Hana');
});

test('no request can ping anyone but its requester, hide a character or break a limit', () => {
  const unseen = ['\u202E', '\u2066', '\u200B', '\u3164', '\u{E0041}', '\r', '\u2028', '\0'];
  const sly = fc.tuple(fc.constantFrom(...unseen), text).map((parts) => parts.join(''));
  const values = fc.dictionary(sly, fc.oneof(sly, copies(sly, 3)), { maxKeys: 3 });
  const requests = fc.record({
    kind: fc.constantFrom('approval', 'confirmation', 'attention'),
    summary: sly,
    cause: sly,
    arguments: values,
    cleanup: copies(fc.record({ step: sly, tool: sly, arguments: values, exact: fc.boolean() }), 2),
    requirements: copies(
      fc.record({ policy: sly, reason: sly, role: fc.constant('admin'), quorum: fc.constant(1) }),
      8,
    ),
  });
  fc.assert(
    fc.property(requests, steps, (details, all) => {
      const asked = request(details);
      const view = run({ requests: [asked], steps: all });
      const reading = { run: view, request: asked, byRequester: false };
      const card = requestCard(reading).asking;
      for (const message of [card, approvalsMessage(Array(9).fill(reading))])
        expectSafe(message, [view.requester.id]);
      acceptView(detailsView(reading), 'modal');
      expect(unseen.filter((character) => wordsOf(card.blocks).includes(character))).toEqual([]);
    }),
    seeded,
  );
});

test('a card spells out a character that would reorder the query', () => {
  const asked = request({ arguments: { query: 'SELECT 1 -- \u202Esdrac MORF', limit: 5 } });
  const reading = { run: run({ requests: [asked] }), request: asked, byRequester: false };
  expect(wordsOf(requestCard(reading).asking.blocks)).toContain(
    'limit: 5\nquery: SELECT 1 -- ⟦U+202E⟧sdrac MORF',
  );
});

test('200 steps fit in one checklist, each with its label and time', () => {
  const many = Array.from({ length: 200 }, (_, n) =>
    step(`s${n}`, {
      description: `${n} ${'long '.repeat(40)}`,
      fact: '1,240 rows',
      durationMs: 1200,
      origin: 'sample',
    }),
  );
  const message = checklistMessage(run({ steps: many }));
  expectSafe(message);
  expect(
    wordsOf(message.blocks).match(/✅ \d+ [^✅]* · 1,240 rows · sample data · 1.2s/g),
  ).toHaveLength(200);
});

test('no skill can make a form, menu or help that Slack refuses', () => {
  const option = fc.record({ label: text, value: fc.oneof(text, fc.integer()) });
  const inputs = fc.array(
    fc.record(
      {
        type: fc.constantFrom(
          'string',
          'text',
          'integer',
          'number',
          'boolean',
          'date',
          'user',
          'channel',
          'list',
        ),
        label: text,
        allowOther: fc.boolean(),
        description: text,
        default: cell,
        options: fc.oneof(fc.array(option, { minLength: 1, maxLength: 3 }), copies(option, 250)),
      },
      { requiredKeys: ['type', 'label', 'allowOther'] },
    ),
    { maxLength: 5 },
  );
  fc.assert(
    fc.property(inputs, text, fc.nat(150), (all, description, others) => {
      const one = skill({
        description,
        emoji: description,
        inputs: all.map((it, n) => input(`in${n}`, it)),
      });
      const skills = Array(others).fill(one);
      const form = acceptView(formView(one, 'C01GENERAL'), 'modal');
      expect(form.blocks.length).toBeGreaterThan(all.length);
      const failed = { problem: description };
      const parts = {
        pauses: failed,
        backlog: failed,
        owing: failed,
        runs: failed,
        isAdmin: true,
        sections: [
          { place: 'top', blocks: failed },
          { place: 'admin', blocks: failed },
        ],
      };
      acceptView(homeView({ ...parts, skills: { value: skills }, notice: description }), 'home');
      expectSafe(menuMessage(skills));
      expectSafe(usageMessage(one, '/report', description));
    }),
    seeded,
  );
});

test('a secret in a file from disk does not reach Slack, as an upload or as a reply', async () => {
  const { project, member, ended } = await startWorkspace({
    config: { files: './files' },
    skills: {
      share: `
outputs: [file]
steps:
  - { id: read, action: file_read, path: app.yml, as: file, outputs: [file] }
  - { id: post, action: slack_upload_file, file: '{{ file }}' }`,
    },
  });
  project.write('files/app.yml', 'port: 80\npassword: sunflower-77\n');
  await member.command('/share');
  await ended(member);
  await eventually(() => member.files().length === 2);
  expect(member.files().map(({ content }) => content.toString())).toEqual(
    Array(2).fill('port: 80\npassword: [secret]\n'),
  );
});
