import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from './workspace.js';

const skills = {
  hello: `
steps:
  - { id: greet, description: Greet, action: render, template: 'Hello **{{ context.user.id }}**', outputs: [text] }`,
  trip: `
inputs:
  - { name: city, label: City, type: string, required: true, options: [Seoul, Lisbon], allow_other: true }
  - { name: nights, label: Nights, type: integer, default: 2, max: 14 }
  - { name: leaving, label: Leaving, type: date }
  - { name: buddy, label: Buddy, type: user }
  - { name: tell, label: Tell, type: channel }
  - { name: extras, label: Extras, type: list, options: [bike, car] }
  - { name: refundable, label: Refundable, type: boolean, default: true }
steps:
  - id: plan
    action: render
    template: '{{ inputs.city }} for {{ inputs.nights }}'
    outputs: [text]`,
  payroll: `
permissions: [admin]
steps:
  - { id: pay, action: render, template: Paid, outputs: [text] }`,
  nap: `
steps:
  - { id: sleep, description: Sleep, action: wait, for: 1h }
  - { id: wake, description: Wake, action: render, template: Awake, outputs: [text] }`,
};

test('a skill with no inputs just runs: one line in the channel, the rest in its thread', async () => {
  const { slack, member, ended } = await startWorkspace({ skills });
  await member.command('/hello');
  const { status, thread } = await ended(member);
  expect(textOf(status)).toBe('✅ /hello for <@U01MEMBER> · Completed');
  expect(member.messages()).toHaveLength(1);
  expect(thread.map(textOf)).toEqual([
    expect.stringMatching(/^✅ Greet( · .+)? · \d+(\.\d)?m?s$/),
    expect.stringMatching(/^Hello U01MEMBER\n\$0.00 of \$1.00 · 0 of 100 calls · .*\nRun again$/),
  ]);
  expect(slack.refusals).toEqual([]);
});

test('a bare command opens a form with the right pickers, and errors show on their field', async () => {
  const { member, ended, runs } = await startWorkspace({ skills });
  await member.command('/trip');
  const fields = member
    .modal()!
    .blocks.flatMap((block) => (block.type === 'input' ? block.element : []));
  expect(fields).toMatchObject([
    { type: 'static_select' },
    { type: 'plain_text_input' },
    { type: 'number_input', initial_value: '2' },
    { type: 'datepicker' },
    { type: 'users_select' },
    { type: 'conversations_select' },
    { type: 'multi_static_select' },
    { type: 'checkboxes', initial_options: [{ value: 'true' }] },
  ]);
  expect(await member.submit({ Nights: 15 })).toEqual({
    City: 'city is required.',
    Nights: 'nights must be at most 14.',
  });
  expect(await runs()).toEqual([]);

  const entries = {
    Nights: 3,
    Leaving: '2027-03-01',
    Buddy: 'admin',
    Extras: ['car'],
    Refundable: [],
  };
  expect(await member.submit({ ...entries, City: 'Seoul', 'Or another': 'Porto' })).toEqual({});
  expect((await ended(member)).text).toContain('Porto for 3');
  expect((await runs())[0]?.inputs).toEqual({
    city: 'Porto',
    nights: 3,
    leaving: '2027-03-01',
    buddy: 'U01ADMIN',
    tell: null,
    extras: ['car'],
    refundable: false,
  });
});

test.each(['/trip “São Paulo & co” 5', '/skillrail run trip nights=5 city=‘São Paulo & co’'])(
  '%s skips the form',
  async (line) => {
    const { member, ended } = await startWorkspace({ skills });
    await member.command(line);
    expect((await ended(member)).text).toContain('São Paulo & co for 5');
    expect(member.modal()).toBeUndefined();
  },
);

test('a missing required argument opens the form with the others filled in', async () => {
  const { member, ended } = await startWorkspace({ skills });
  await member.command('/trip nights=9');
  await member.submit({ City: 'Lisbon' });
  expect((await ended(member)).text).toContain('Lisbon for 9');
});

test.each([
  ['/trip Seoul nihgts=2', 'Did you mean "nights"?'],
  ['/trip Seoul many', 'nights must be a whole number'],
  ['/trip help', '/trip city=Seoul|Lisbon|… [nights=number]'],
  ['/skillrail help', '/skillrail run NAME'],
  ['/skillrail hlep', 'Did you mean "help"?'],
  ['/skillrail trip', 'Did you mean "/skillrail run trip"?'],
  ['/skillrail run tirp', 'Did you mean "trip"?'],
  ['/payroll', 'admin'],
])('%s is answered privately, and starts nothing', async (line, words) => {
  const { member, runs } = await startWorkspace({ skills });
  await member.command(line);
  expect(member.ephemerals().map(textOf)).toEqual([expect.stringContaining(words)]);
  expect(await runs()).toEqual([]);
});

test('the list and the Home tab offer only what this person may run, and their buttons work', async () => {
  const { slack, member, admin, ended } = await startWorkspace({ skills });
  await admin.command('/skillrail');
  await member.command('/skillrail');
  expect(textOf(admin.ephemerals()[0])).toContain('/payroll');
  expect(textOf(member.ephemerals()[0])).not.toContain('/payroll');
  await member.click(member.ephemerals()[0], 'Run');
  expect((await ended(member)).text).toContain('Hello U01MEMBER');

  await member.openHome();
  const home = await slack.until(() => member.home());
  const [, offered] = textOf(home).split('Your skills');
  expect(offered.match(/(?<=\*\/)\w+/g)).toEqual(['hello', 'nap', 'trip']);
  await member.click(home, 'Run');
  expect((await ended(member, 'dm')).text).toContain('Hello U01MEMBER');
  expect(slack.refusals).toEqual([]);
});

test('Run again runs as whoever clicks, if they may', async () => {
  const { slack, member, admin, ended, runs } = await startWorkspace({ skills });
  await admin.command('/payroll');
  await member.click((await ended(admin)).result, 'Run again');
  expect(textOf(await slack.until(() => member.ephemerals()[0]))).toContain('admin');
  expect(await runs()).toHaveLength(1);

  await admin.command('/trip Seoul 4');
  await slack.until(() => admin.messages().length === 2);
  await member.click((await ended(admin)).result, 'Run again');
  const [again, first] = await runs();
  expect(again).toMatchObject({ requester: { id: 'U01MEMBER' }, inputs: first!.inputs });
});

test('a double click on Run again starts one run, and a later click another', async () => {
  const { slack, member, ended, runs, clock } = await startWorkspace({ skills });
  await member.command('/hello');
  const { result } = await ended(member);
  await Promise.all([1, 2, 3].map(() => member.click(result, 'Run again')));
  await member.click(result, 'Run again');
  expect(await runs()).toHaveLength(2);
  await slack.until(() => member.ephemerals().some((it) => textOf(it).includes('just now')));

  clock.jump(5000);
  await member.click(result, 'Run again');
  expect(await runs()).toHaveLength(3);
});

test('Cancel stops a run for its requester, and not for a bystander', async () => {
  const { slack, member, other, ended } = await startWorkspace({ skills });
  await member.command('/nap');
  const checklist = await slack.until(() =>
    member.everything().find((message) => textOf(message).includes('⏸️ Sleep · waiting until')),
  );
  await other.click(checklist, 'Cancel');
  await slack.until(() => other.ephemerals().length === 1);
  expect(textOf(member.messages()[0])).not.toContain('Cancel');

  await member.click(checklist, 'Cancel');
  expect((await ended(member)).text).toContain('Cancelled by <@U01MEMBER>.');
  expect(textOf(slack.latest(checklist))).not.toContain('Cancel');
  await member.click(checklist, 'Cancel');
  expect(textOf(await slack.until(() => member.ephemerals()[0]))).toMatch(/cancelled|ended/);
});

describe('when Slack is slow to say who someone is', () => {
  test('a command is acknowledged in time, and runs once the answer comes', async () => {
    const { slack, member, ended, hold } = await startWorkspace({ skills });
    const release = hold('users.info');
    await member.command('/hello');
    expect(member.ephemerals().map(textOf)).toEqual([
      expect.stringMatching(/^Waiting for Slack.*is saved/),
    ]);
    release();
    expect((await ended(member)).text).toContain('Hello');
    expect(slack.refusals).toEqual([]);
  });

  test('a placeholder takes the trigger, and becomes the form', async () => {
    const { slack, member, hold } = await startWorkspace({ skills });
    const release = hold('users.info');
    await member.command('/trip');
    expect(textOf(member.modal())).toContain('Checking');
    release();
    await slack.until(() => textOf(member.modal()).includes('Nights'));
    expect(slack.refusals).toEqual([]);
  });

  test('a submission is acknowledged in time, and a refusal gives back what was typed', async () => {
    const { slack, member, ended, hold, restart } = await startWorkspace({ skills });
    await member.command('/trip');
    await restart();
    const release = hold('users.info');
    await member.submit({ City: 'Lisbon', Nights: 99 });
    release();
    await slack.until(() => textOf(member.modal()).includes('nights must be at most 14.'));
    await member.submit({ Nights: 1 });
    expect((await ended(member)).text).toContain('Lisbon for 1');
  });
});
