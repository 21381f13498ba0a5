import { toDocument } from '../../../src/service/run-document.js';
import { spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { CLAIM, MARKED, read, saying, TEAMS, write } from './desk.js';

const render = (template, more = {}) => ({
  id: 'say',
  action: 'render',
  template,
  outputs: ['text'],
  ...more,
});
const code = (source, language = 'javascript') => ({
  id: 'work',
  action: 'execute_code',
  language,
  code: source,
  outputs: ['made'],
});
const structured = { ...write, output_schema: { type: 'object' } };
const FIELDS = {
  refunds: 9876,
  note: 'Refunds came to 9876 today.',
  teams: [
    { team: 'Web', open: 73 },
    { team: 'Core', open: 4321 },
  ],
};

/** The last step's output as people are shown it, after checking that its value has no marks. */
async function shown(answers, steps, more = {}) {
  const project = makeProject({ sql: TEAMS, skills: { it: { steps: [read, ...steps] } }, ...more });
  const run = await (await project.open({ models: saying(...answers) })).run('it');
  expect(run.error).toBeUndefined();
  expect(JSON.stringify([run.outputs, run.reply])).not.toMatch(/untraced|[\uFDD0-\uFDD3]/);
  const { marked_reply } = toDocument(run, run.outputs);
  return marked_reply ? Object.values(marked_reply)[0] : run.reply[0].value;
}

test.each([
  ['{{ answer }}', MARKED],
  [`Refunds came to 9876 today.\n{{ answer }}`, `Refunds came to 9876 today.\n${MARKED}`],
  ['{{ answer | upper }}', 'WEB HAS 73 OPEN. REFUNDS CAME TO 9876 [untraced] TODAY.'],
  ['{{ answer | truncate(39) }} 9876', 'Web has 73 open. Refunds came to 9876 [untraced] … 9876'],
  ['{{ answer | truncate(20) }} 9876', 'Web has 73 open. Re… 9876'],
  ['{{ answer | replace("to 9876", "to $9876") }}', MARKED.replace('9876', '$$9876')],
  [
    '{{#each answer | split(". ")}}[{{ this }}]{{/each}}',
    '[Web has 73 open][Refunds came to 9876 [untraced] today.]',
  ],
  ['{{ "> " + answer if "to 9876 to" in answer else "no" }}', `> ${MARKED}`],
  ['{{ answer | length }}: {{ answer | json }}', `44: "${MARKED}"`],
])('a text through %j', async (template, expected) => {
  expect(await shown([CLAIM], [write, render(template)])).toBe(expected);
});

test.each([
  ['{{ answer.refunds }} of 9876', '9876 [untraced] of 9876'],
  ['{{ answer.refunds | currency }}', '$9,876.00 [untraced]'],
  ['{{ answer.refunds / 2 }}, {{ rows[0].open * 2 }}', '4938 [untraced], 82'],
  ['{{#if answer.refunds > 5}}{{ answer.note }}{{/if}}', 'Refunds came to 9876 [untraced] today.'],
  [
    '{{ answer.teams | sort("open", "desc") | table }}\n4321',
    '| team | open |\n| --- | ---: |\n| Core | 4321 [contradicted] |\n| Web | 73 |\n4321',
  ],
  ['{{ answer.teams | map("open") | join }}', '73, 4321 [contradicted]'],
  ['{{ answer.teams[1] }} 4321', '{"team":"Core","open":4321 [contradicted]} 4321'],
])('a structured answer through %j', async (template, expected) => {
  expect(await shown([FIELDS], [structured, render(template)])).toBe(expected);
});

test('a number is marked where it is wrong, and not where it is right', async () => {
  const steps = [write, render('Web has {{ rows[1].open }} open. {{ answer }}')];
  expect(await shown(['Core has 73 open. Web has 73 open.'], steps)).toBe(
    'Web has 73 open. Core has 73 [contradicted] open. Web has 73 open.',
  );
});

test('a structured answer keeps its shape', async () => {
  expect(await shown([FIELDS], [structured])).toEqual({
    refunds: '9876 [untraced]',
    note: 'Refunds came to 9876 [untraced] today.',
    teams: [FIELDS.teams[0], { team: 'Core', open: '4321 [contradicted]' }],
  });
});

test.each([
  [
    'return `Fees came to ${9870 + 6} today. ${steps.answer.note}`',
    'Fees came to 9876 today. Refunds came to 9876 [untraced] today.',
  ],
  ['return `${ {{answer.refunds}} } of ${9870 + 6}`', '9876 [untraced] of 9876'],
  [
    'return `${steps.answer.refunds.toFixed(1)}. Note: ${steps.answer.note}`',
    '9876.0 [untraced]. Note: Refunds came to 9876 [untraced] today.',
  ],
  [
    'return steps.answer.teams.sort((a, b) => b.open - a.open).map((row) => `${row.team}: ${row.open}`)',
    ['Core: 4321 [contradicted]', 'Web: 73'],
  ],
])('through the code %j', async (source, expected) => {
  expect(await shown([FIELDS], [structured, code(source)])).toEqual(expected);
});

test('through Python, and through a script', async () => {
  expect(await shown([CLAIM], [write, code('return "9876: " + {{answer}}', 'python')])).toBe(
    `9876: ${MARKED}`,
  );
  const script = { id: 'wrap', action: 'run_script', script: 'wrap.sh', effect: 'read' };
  const files = { 'skills/it/wrap.sh': '#!/bin/sh\necho "\\"Limit 9876. $1\\""' };
  expect(
    await shown([CLAIM], [write, { ...script, args: ['{{answer}}'], outputs: ['wrapped'] }], {
      files,
    }),
  ).toBe(`Limit 9876. ${MARKED}`);
});

test('in a loop, the same words are marked only for the item whose data lacks the figure', async () => {
  const each = { ...write, for_each: '{{ rows }}', prompt: 'Describe {{ item }}' };
  const again = render('({{ item }})', {
    id: 'wrap',
    for_each: '{{ answer }}',
    outputs: ['lines'],
  });
  const steps = [each, again, render('{{ lines | join(" ") }}')];
  expect(await shown(['It has 73 open.'], steps)).toMatch(
    /^\(It has 73 \[\w+\] open\.\) \(It has 73 open\.\)$/,
  );
});

test("a stop's message is marked, and a fallback that quotes an earlier answer", async () => {
  const stop = { id: 'halt', action: 'stop', message: 'Over 9876. {{ answer }}' };
  expect(await shown([CLAIM], [write, stop])).toBe(`Over 9876. ${MARKED}`);
  const second = { ...structured, id: 'again', fallback: '{{ [answer] }}', outputs: ['more'] };
  expect(await shown([CLAIM], [write, second])).toEqual([MARKED]);
});

test('nothing is marked with tracing off', async () => {
  expect(await shown([CLAIM], [{ ...write, verify: { numbers: false } }])).toBe(CLAIM);
});

test('what a machine reads has no marks, also after a restart, and its card names the figure', async () => {
  const save = spyTool('save', { effect: 'write' });
  const steps = [
    read,
    write,
    { id: 'keep', action: 'call_tool', tool: 'save', inputs: { value: '{{ answer }}' } },
    render('{{ answer }}'),
  ];
  const project = makeProject({ sql: TEAMS, skills: { it: { steps } } });
  const ports = { models: saying(CLAIM), tools: [save] };
  const first = await project.open(ports);
  const waiting = await first.run('it');
  expect(waiting.requests).toMatchObject([
    { arguments: { value: CLAIM }, shown: { figures: ['9876 [untraced]'] } },
  ]);
  await first.close();

  const run = await (await project.open(ports)).answer(waiting, 'UMEMBER');
  expect(save.calls).toEqual([CLAIM]);
  expect(toDocument(run, run.outputs)).toMatchObject({
    outputs: { answer: CLAIM, text: CLAIM },
    marked_reply: { text: MARKED },
  });
});
