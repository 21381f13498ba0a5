import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from './workspace.js';

const steps = '\nsteps:\n  - { id: done, action: render, template: Done, outputs: [text] }';
const skills = {
  check: `
inputs:
  - { name: services, type: list, required: true }
  - { name: namespace, default: main }${steps}`,
  ask: `
inputs:
  - { name: question, type: text, required: true }
  - { name: limit, type: integer, default: 10 }${steps}`,
  sales: `
inputs:
  - name: week
    type: integer
    default: 0
    max: 52
    allow_other: true
    options: [{ label: This week, value: 0 }, { label: Last week, value: 1 }]${steps}`,
};

test('a command runs with the values that were meant', async () => {
  const { member, runs } = await startWorkspace({ skills });
  const question = "what's sold where status=paid: R&D's share?";
  const cases = {
    '/check pay —namespace=prod': { services: ['pay'], namespace: 'prod' },
    '/check cart --namespace=prod': { services: ['cart'], namespace: 'prod' },
    '/check services=pay, cart': { services: ['pay', 'cart'], namespace: 'main' },
    '/check services: pay': { services: ['pay'], namespace: 'main' },
    '/skillrail check ｐａｙ、ｗｅｂ': { services: ['pay', 'web'], namespace: 'main' },
    '/skillrail ｒｕｎ `check` a namespace = b': { services: ['a'], namespace: 'b' },
    [`/ask ${question}`]: { question, limit: 10 },
    '/sales last week': { week: 1 },
  };
  for (const line of Object.keys(cases)) await member.command(line);
  expect(member.ephemerals().map(textOf)).toEqual([]);
  expect((await runs()).map(({ inputs }) => inputs).reverse()).toEqual(Object.values(cases));
});

test('a command that asks for help, or is unclear, says what to type and runs nothing', async () => {
  const { member, runs } = await startWorkspace({ skills });
  const cases = {
    '/check --help': '/check services=a,b [namespace=text]',
    '/ask —help': '/ask question=text',
    '/ask -h': '/ask question=text',
    '/skillrail --help': '/skillrail run NAME',
    '/skillrail run check ？': '/skillrail run check services=a,b',
    '/check pay --namspace prod': 'Did you mean "namespace"?',
    '/check services=pay cart': 'namespace=cart',
  };
  for (const line of Object.keys(cases)) await member.command(line);
  expect(member.ephemerals().map(textOf)).toEqual(
    Object.values(cases).map((words) => expect.stringContaining(words)),
  );
  expect(await runs()).toEqual([]);
});

test('a form that opens for a missing input says which typed value it could not take', async () => {
  const { member } = await startWorkspace({ skills });
  await member.command('/ask limit=many');
  expect(textOf(member.modal())).toContain('limit must be a whole number');
});

test('an invalid entry under "Or another" shows on that field, and an invisible one is none', async () => {
  const { member, runs } = await startWorkspace({ skills });
  await member.command('/sales');
  for (const [entry, problem] of [
    ['soon', 'week must be a whole number, such as 12.'],
    ['99', 'week must be at most 52.'],
  ]) {
    expect(await member.submit({ 'Or another': entry })).toEqual({ 'Or another': problem });
  }
  expect(await runs()).toEqual([]);
  await member.submit({ Week: 'Last week', 'Or another': '\u200b' });
  expect((await runs())[0]?.inputs).toEqual({ week: 1 });
});

test.each([
  ['/check pay, cart —namespace=prod', 'Services: pay, cart\nNamespace: prod\nRun /check'],
  [
    'please check services: pay, cart --namespace prod',
    'Services: pay, cart\nNamespace: prod\nRun',
  ],
  ['check services=pay namspace=prod', 'Services: pay\nNamespace: to fill in\nFill in /check'],
  ['check services=a namespace=b namespace=c', 'Namespace: to fill in\nFill in /check'],
  ["ask what's a=b: c?", "Question: what's a=b: c?\nLimit: 10\nRun /ask"],
])('a DM is read as a command is: %s', async (words, offer) => {
  const { slack, member } = await startWorkspace({ skills });
  member.say(words, 'dm');
  expect(textOf(await slack.until(() => member.messages('dm')[1], 30_000))).toContain(offer);
});
