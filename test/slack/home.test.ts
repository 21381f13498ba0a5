import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { eventually } from '../support/cli.js';
import { HOUR, spyTool } from '../support/fakes.js';
import { cli } from '../support/project.js';
import { format1 } from '../support/released-states.js';
import { startWorkspace } from './workspace.js';

const says = 'steps: [{ id: say, action: render, template: Hello }]';
const pays = (oversight) => `
inputs: [{ name: iban, default: DE00-PRIVATE }]
steps: [{ id: send, action: pay, value: "{{inputs.iban}}", ${oversight} }]`;
const skills = {
  hello: says,
  payroll: `permissions: [admin]\n${says}`,
  refund: pays('approval: { summary: "Pay {{inputs.iban}}" }'),
  tip: pays(''),
  memo: pays('review: true'),
  broken: 'steps: [{ id: fetch, action: fail }]',
};

async function start({ config, ...options } = {}) {
  const pay = spyTool('pay', { effect: 'write' });
  const answer = () => Promise.reject(new SkillrailError('failed', 'It quoted DE00-PRIVATE.'));
  const roles = { admin: ['U01ADMIN', 'U01SECOND'] };
  const workspace = await startWorkspace({
    skills,
    tools: [pay, spyTool('fail', { answer })],
    config: { roles, ...config },
    ...options,
  });
  const { slack, bot } = workspace;
  const shows = (surface, words) =>
    slack.until(() => textOf(surface()).includes(words) && surface());
  return {
    ...workspace,
    pay,
    shows,
    /** The text of a freshly drawn Home tab. */
    open: async (user) => {
      const before = user.home();
      await user.openHome();
      return textOf(await slack.until(() => user.home() !== before && user.home()));
    },
    /** Takes a run to its end or its first wait, with nothing of it in a channel. */
    run: async (skill, as = 'U01MEMBER') => {
      const { runs, worker } = bot().app;
      const request = { skill, inputs: {}, actor: cli(as), dedupeKey: crypto.randomUUID() };
      const { id } = await runs.start(request);
      await worker.settle(id);
      return runs.view(id);
    },
  };
}

const requestsIn = (text) => text.match(/(?<=\*)\w+ #\d+/g) ?? [];

test('each person sees their own requests, runs and skills, and none of their data', async () => {
  const { member, other, admin, second, open, run, bot } = await start();
  for (const skill of ['refund', 'tip', 'memo', 'broken']) await run(skill);
  await run('refund', 'U01ADMIN');
  const pages = await Promise.all([member, other, admin, second].map(open));

  expect(pages.map(requestsIn)).toEqual([
    ['Confirmation #2', 'Draft #3'],
    [],
    ['Approval #1'],
    ['Approval #1', 'Approval #4'],
  ]);
  expect(pages[0].match(/(?<=^\S+ \*)\/\w+\* · .*/gm)).toEqual([
    '/broken* · Failed',
    '/memo* · Waiting for review',
    '/tip* · Waiting for confirmation',
    '/refund* · Waiting for approval',
  ]);
  expect(pages[1]).toContain('You have not run a skill yet.');
  expect(pages.map((page) => /payroll|For admins|Pause skills/.test(page))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect(pages.join()).not.toContain('PRIVATE');
  const refusals = await bot().app.audit.search({ status: 'denied' }, cli('U01ADMIN'));
  expect(refusals.records).toEqual([]);
});

test('a request is decided beneath its exact arguments, and then leaves the page', async () => {
  const { admin, open, run, shows, pay } = await start();
  await run('refund');
  await run('refund');
  expect(await open(admin)).not.toMatch(/^(Approve|Reject)$/m);

  await admin.click(admin.home(), 'Review');
  await admin.click(await shows(() => admin.modal(), 'value: DE00-PRIVATE'), 'Approve');
  await shows(() => admin.modal(), 'Request #1: ✅ Approved by admin.');
  await admin.closeModal();
  await eventually(() => pay.calls.length === 1 && !textOf(admin.home()).includes('#1'));

  await admin.click(admin.home(), 'Review');
  await admin.click(await shows(() => admin.modal(), 'Approval #2'), 'Reject');
  await shows(() => admin.modal(), 'Reason');
  await admin.submit({ Reason: 'Twice.' });
  await shows(() => admin.home(), 'Nothing is waiting for your decision.');
  expect(pay.calls).toHaveLength(1);
});

test('half a quorum leaves the page of whoever gave it, and a closed request offers no answer', async () => {
  const { admin, second, open, run, shows, bot } = await start({
    skills: { refund: pays('approval: { quorum: 2 }') },
  });
  const { id } = await run('refund');
  await bot().app.runs.decide('1', cli('U01ADMIN'), { choice: 'approve' });
  expect([await open(admin), await open(second)].map(requestsIn)).toEqual([[], ['Approval #1']]);

  await bot().app.runs.cancel(id, cli('U01MEMBER'));
  await second.click(second.home(), 'Review');
  expect(textOf(await shows(() => second.modal(), 'Withdrawn'))).not.toMatch(/^Approve$/m);
});

test('an admin pauses a skill; people are told, its run shows it, and it goes on at the resume', async () => {
  const { slack, member, admin, open, shows, pay } = await start();
  await member.command('/refund iban=1');
  const card = await shows(() => admin.dm()[0], 'Approve');
  const reason = '<!channel> *pays* twice';
  const words = `/refund was paused by admin: ${reason}.`;
  await open(admin);
  await admin.click(admin.home(), 'Pause skills');
  await slack.until(() => admin.modal());
  await admin.submit({ 'What to pause': '/refund', Reason: reason });
  await shows(() => admin.home(), '/refund is paused* · 1 run held');

  await shows(() => admin.dm()[0], words);
  await admin.click(card, 'Approve');
  expect(textOf(await shows(() => member.messages()[0], '· Paused'))).toContain(words);
  await member.command('/refund');
  await member.command('/refund iban=2');
  expect(member.ephemerals().map(textOf)).toEqual(Array(2).fill(expect.stringContaining(words)));
  expect(await open(member)).toMatch(/^\*\/refund\* · ⏸️ Paused\nThe refund skill\n(?!Run)/m);
  expect(JSON.stringify(member.home())).toContain(`"plain_text","text":"By admin: ${reason}"`);
  expect([textOf(member.home()).includes('Resume'), pay.calls]).toEqual([false, []]);

  await admin.click(admin.home(), 'Resume');
  await shows(() => admin.home(), 'Resumed /refund.');
  expect(textOf(await shows(() => member.messages()[0], 'Completed'))).not.toContain('paused');
  expect([pay.calls, slack.refusals]).toEqual([['1'], []]);
});

test('admins see spend, failing steps, unused skills, and a proposal that they can take', async () => {
  const { admin, open, run, shows, bot, clock } = await start({
    config: { autonomy: { min_decisions: 1 }, limits: { daily_cost_usd: 5 } },
  });
  clock.jump(31 * 24 * HOUR);
  await run('broken');
  const { id } = await run('refund');
  await bot().app.runs.decide('1', cli('U01SECOND'), { choice: 'approve' });
  await bot().app.worker.settle(id);

  const page = await open(admin);
  expect(page).toContain('$0.00 of $5.00 (0%)');
  expect(page).toContain('/broken · fetch · 1 failure');
  expect(page.match(/\w+(?= · never run)/g)).toEqual(['hello', 'memo', 'payroll', 'tip']);
  await admin.click(admin.home(), 'Promote to review');
  expect(textOf(await shows(() => admin.home(), 'is now: review'))).not.toContain('Promote to');
});

test('a page drawn for an admin gives no power to someone who no longer is one', async () => {
  const { admin, open, run, shows, bot, config, restart } = await start();
  await run('refund');
  await bot().app.pauses.pause('hello', cli('U01SECOND'));
  await open(admin);
  const page = admin.home();
  await admin.click(page, 'Pause skills');
  await shows(() => admin.modal(), 'What to pause');
  config.roles[0].members = ['U01SECOND'];
  await restart();

  await admin.submit({ 'What to pause': 'All skills' });
  await shows(() => admin.modal(), 'Only admins can pause skills.');
  await admin.closeModal();
  for (const [label, words] of [
    ['Resume', 'Only admins can resume skills.'],
    ['Pause skills', 'Only admins can pause skills.'],
    ['Review', 'needs the role admin'],
  ]) {
    await admin.click(page, label);
    expect(textOf(await shows(() => admin.home(), words))).not.toContain('For admins');
  }
  expect(await bot().app.store.pauses.list()).toMatchObject([{ skill: 'hello' }]);
});

test('a run is cancelled from the page', async () => {
  const { member, open, run, shows, runs } = await start();
  await run('tip');
  await open(member);
  await member.click(member.home(), 'Cancel');
  await shows(() => member.home(), 'The run is being cancelled.');
  await eventually(async () => (await runs())[0].status === 'cancelled');
  await member.click(member.home(), 'Refresh');
  expect(textOf(await shows(() => member.home(), '/tip* · Cancelled'))).not.toMatch(/^Cancel$/m);
});

test('a part that fails says so, and the rest is drawn', async () => {
  const { member, open, run, project, errors } = await start();
  await run('hello');
  project.query('DROP TABLE deciders', 'data/skillrail.db');
  const page = await open(member);
  expect(page).toMatch(/Waiting for you\n⚠️ This could not be loaded. Something went wrong/);
  expect(page).toMatch(/\/hello\* · Completed[^]*\/refund\*\nThe refund skill\nRun/);
  expect(errors.splice(0)).toHaveLength(1);
});

test('with 200 skills and more of everything than fits, it says what is left out', async () => {
  const names = Array.from({ length: 200 }, (_, n) => `skill-${n}`.padEnd(31, 'x'));
  const long = `description: ${'<&> '.repeat(60)}\n`;
  const { slack, admin, open, run, shows, bot, clock, project } = await start({
    skills: Object.fromEntries(names.map((name) => [name, long + pays('approval: {}')])),
    config: { autonomy: { min_decisions: 1 } },
  });
  const { runs, worker, pauses } = bot().app;
  clock.jump(31 * 24 * HOUR);
  for (const name of names.slice(0, 7)) {
    const { id, requests } = await run(name, 'U01ADMIN');
    await runs.decide(requests[0].id, cli('U01SECOND'), { choice: 'approve' });
    await worker.settle(id);
  }
  const waiting = [];
  for (const name of names.slice(7, 15)) waiting.push(await run(name));
  for (const name of names.slice(100)) await pauses.pause(name, cli('U01ADMIN'), '<'.repeat(300));
  // A run that is only counted is never loaded, so its log can be anything.
  await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
  project.query(`DELETE FROM events WHERE stream = '${waiting.at(-1).id}'`, 'data/skillrail.db');

  const page = await open(admin);
  expect(admin.home().blocks).toHaveLength(100);
  expect(page).toContain('These are the oldest 5 of 8 requests.');
  expect(page.match(/^\d+ more[ a-z]*:/gm)).toEqual([
    '95 more paused:',
    '177 more:',
    '2 more:',
    expect.stringMatching(/^\d+ more skills:/),
  ]);
  await admin.click(admin.home(), 'Pause skills');
  await shows(() => admin.modal(), 'What to pause');
  await admin.submit({ 'What to pause': `/${names[99]}` });
  await shows(() => admin.home(), '96 more paused');
  expect(slack.refusals).toEqual([]);
});

test('a request that was opened in format 1 is listed for its approver alone', async () => {
  const { home } = await format1.copy().open();
  const runsFor = async (id) => (await home.backlog(cli(id), 5)).oldest.map(({ run }) => run.id);
  expect([await runsFor('UMANAGER'), await runsFor('UMEMBER')]).toEqual([
    [format1.runs.waiting],
    [],
  ]);
});

test('with all skills paused, an admin still gets the insights chart', async () => {
  const { slack, admin, run, bot } = await start();
  await run('hello');
  await bot().app.pauses.pause(null, cli('U01ADMIN'));
  await admin.command('/skillrail insights');
  expect((await slack.until(() => admin.files()[0], 45_000)).name).toMatch(/\.png$/);
});
