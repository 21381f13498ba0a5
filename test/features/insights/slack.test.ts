import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { OPERATOR } from '../../../src/core/people.js';
import { startWorkspace } from '../../slack/workspace.js';
import { eventually } from '../../support/cli.js';
import { HOUR, rule } from '../../support/fakes.js';

const skills = {
  hello: 'steps: [{ id: say, action: render, template: Hello }]',
  spare: 'steps: [{ id: say, action: render, template: Hello }]',
};

async function afterOneRun(options = {}) {
  const workspace = await startWorkspace({ skills, ...options });
  await workspace.member.command('/hello');
  await workspace.ended(workspace.member);
  const ask = async (user, words = '') => {
    await user.command(`/skillrail insights ${words}`);
    return textOf(user.ephemerals().at(-1));
  };
  return { ...workspace, ask };
}

test('an admin alone sees the table, and the chart comes by DM, even in a pause, and changes no figure', async () => {
  const { slack, member, second, admin, ask, bot, runs } = await afterOneRun();
  const inChannel = member.messages().length;

  await bot().app.pauses.pause(null, { id: 'U01ADMIN', via: 'slack' });
  const first = await ask(admin, 'by user');
  expect(first).toMatch(
    /^Usage by user, .*\n\$0\.00 spent, and 1 run, of which 0 failed\. A chart follows/,
  );
  expect(first).toMatch(/member\W+\$0\.00\W+1\W+0%/);
  const chart = await slack.until(() => admin.files()[0], 40_000);
  expect(chart.title).toMatch(/^Runs by user, \d{4}-/);
  expect(Buffer.from(chart.content).subarray(1, 4).toString()).toBe('PNG');
  expect(admin.dm()).toHaveLength(1);
  expect([member.files(), second.files(), member.ephemerals()]).toEqual([[], [], []]);
  expect(member.messages()).toHaveLength(inChannel);

  const drawing = await eventually(async () =>
    (await runs()).find(({ skill, status }) => skill.name !== 'hello' && status === 'completed'),
  );
  const { steps } = await bot().app.audit.show(drawing.id, OPERATOR);
  expect(steps.map(({ tool }) => tool)).toEqual(['chart_render', 'slack_upload_file']);
  expect(steps[0].arguments.data).toEqual([{ label: 'member', value: 1 }]);
  expect(await ask(admin, 'by user')).toBe(first);
  expect(slack.refusals).toEqual([]);
});

test('anyone else is refused, which is audited, and nothing is drawn', async () => {
  const { member, ask, bot, runs } = await afterOneRun();
  expect(await ask(member)).toMatch(/^Only admins can see insights\./);
  const { records } = await bot().app.audit.search({ status: 'denied' }, OPERATOR);
  expect(records).toMatchObject([{ user_id: 'U01MEMBER', refused: { action: 'insights' } }]);
  expect(await runs()).toHaveLength(1);
});

test('a policy that stops the chart is obeyed, and the admin is told', async () => {
  const { slack, admin, ask } = await afterOneRun({
    policies: [rule('no-files', 'slack_upload_file', 'REQUIRE_APPROVAL')],
  });
  await ask(admin);
  expect(textOf(await slack.until(() => admin.dm()[0], 40_000))).toMatch(
    /Denied\nThe call needs a person/,
  );
  expect(admin.files()).toEqual([]);
});

test('the words are read as people type them, and a mistake names its fix', async () => {
  const { admin, ask, clock, runs } = await afterOneRun();
  clock.jump(3 * 24 * HOUR);
  const noChart = 'chart=wait';
  for (const [words, answer] of [
    ['Models 7d', /^Usage by model, [^]*\(no model\)/],
    [
      'by=day skill=/hello user=@member since 4d',
      /^Usage by day, for \/hello and U01MEMBER, .*\n.* 1 run/,
    ],
    ['1d unused=2', /Nothing ran\.\nUnused for 2 days\n.*\/hello · not run for 3 days[^]*/],
    ['user=member', /Nothing ran\. A user is found by Slack user id or email/],
    ['by team', /^"by" cannot be "team"\. Use skill, user, model or day\.$/],
    ['sinse=7d', /Did you mean "since"\?$/],
    ['7d 30d', /^"since" is given twice\./],
    ['skill=helo', /Did you mean "hello"\?$/],
  ])
    expect(await ask(admin, `${words} ${noChart}`)).toMatch(answer);
  expect(await runs()).toHaveLength(1);
});
