import { LLMock } from '@copilotkit/aimock';
import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { fake } from '../../gateway/masking/corpus/fakes.js';
import { startWorkspace } from '../../slack/workspace.js';
import { allow, rule, spyTool } from '../../support/fakes.js';
import { onCleanup } from '../../support/project.js';

const says = (template = 'Done.') =>
  `steps: [{ id: say, action: render, template: "${template}" }]`;

const skills = {
  'sales-report': `
description: Sales for a week, by region
inputs:
  - { name: week, label: Week, type: integer, default: 0, options: [{ label: This week, value: 0 }, { label: Last week, value: 1 }] }
  - { name: region, label: Region, required: true, options: [America, South America, Europe] }
${says('Private wording for {{inputs.region}}')}`,
  refunds: `
description: 환불요청 목록을 정리합니다
inputs:
  - { name: period, label: 기간, options: [{ label: 지난 주, value: last }, { label: 이번 주, value: this }] }
  - { name: since, type: date }
  - { name: note, type: text }
${says()}`,
  restart: `
description: Restart a deployment
inputs: [{ name: deployment, required: true }]
steps: [{ id: go, action: bounce, inputs: { value: "{{inputs.deployment}}" } }]`,
  'clear-cache': `disable-model-invocation: false\nsteps: [{ id: go, action: bounce }]`,
  uptime: says(),
  salaries: `disable-model-invocation: true\n${says()}`,
  'sales-inner': `user-invocable: false\n${says()}`,
  'sales-payroll': `permissions: [admin]\n${says()}`,
};

async function start({ config = {}, policies = [], modelUrl } = {}) {
  const bounce = spyTool('bounce', { effect: 'write' });
  const workspace = await startWorkspace({
    skills,
    tools: [bounce],
    policies: [allow('bounce'), ...policies],
    config,
    modelUrl,
  });
  const { slack, member, runs } = workspace;
  const answers = (user = member) =>
    user.everything().filter(({ bot_id }) => bot_id === slack.botId);
  const answerTo = async (act, user = member) => {
    const before = answers(user).length;
    await act();
    return slack.until(() => answers(user)[before]);
  };
  return {
    ...workspace,
    bounce,
    answers,
    answerTo,
    ask: (words, user = member) => answerTo(() => user.say(`@Skillrail ${words}`), user),
    started: async () => (await runs()).filter(({ skill }) => skill.name in skills),
  };
}

async function startWithModel(picks, { config = {}, policies = [] } = {}) {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  const suggestions = picks.map(([skill, inputs = {}]) => ({
    skill,
    inputs: Object.entries(inputs).map(([name, value]) => ({ name, value })),
  }));
  mock.onMessage('Their words', { content: JSON.stringify({ suggestions }) });
  await mock.start();
  onCleanup(() => mock.stop());
  const model = { provider: 'anthropic', model: 'claude-sonnet-5-5', api_key: 'for-the-mock' };
  const workspace = await start({
    config: { models: { default: { ...model, base_url: mock.url } }, ...config },
    policies,
    modelUrl: mock.url,
  });
  const prompts = () => mock.getRequests().map(({ body }) => body.messages.at(-1).content);
  return { ...workspace, mock, prompts };
}

const namesIn = (answer) => textOf(answer).match(/(?<=^\/)[\w-]+/gm) ?? [];

const listedIn = (answer) => (textOf(answer).match(/(?<=^\*\/)[\w-]+/gm) ?? []).toSorted();
const OPEN_TO_MEMBERS = ['clear-cache', 'refunds', 'restart', 'salaries', 'sales-report', 'uptime'];

test('asking for help lists the skills that this person may run, and asks no model', async () => {
  const { ask, answerTo, member, admin, prompts } = await startWithModel([['uptime']]);
  for (const words of [
    '',
    '?',
    'help',
    'HELP!',
    'hi, can you help me please?',
    'what can you do?',
    'What’s available :wave:',
    'list your skills',
    'how do I use this bot',
    '도움말',
    '도와줘',
    '뭐 할 수 있어?',
    '무엇을 할수있나요',
    '스킬 목록 보여줘',
    '사용법 알려주세요',
  ]) {
    const answer = await ask(words);
    expect([words, textOf(answer).split('\n')[0]]).toEqual([words, 'You can run 6 skills.']);
    expect(listedIn(answer)).toEqual(OPEN_TO_MEMBERS);
  }
  expect(listedIn(await ask('help', admin))).toContain('sales-payroll');
  const byDm = await answerTo(() => member.say('what can you do?', 'dm'));
  expect(listedIn(byDm)).toEqual(OPEN_TO_MEMBERS);
  expect(prompts()).toEqual([]);

  for (const words of ['help me check the uptime', '환불 목록 보여줘'])
    expect(namesIn(await ask(words))).toContain('uptime');
  expect(prompts()).toHaveLength(2);
});

describe('with no model', () => {
  test('a mention gets a private answer, and only the click starts a run, once', async () => {
    const { ask, answerTo, member, other, started, ended } = await start();
    const answer = await ask('how were sales in south america last week?');
    expect(namesIn(answer)).toEqual(['sales-report']);
    expect(textOf(answer)).toContain('Week: Last week\nRegion: South America');
    expect(textOf(answer)).toContain(
      'No model was used, only text search: no model is configured.',
    );
    expect(other.everything()).toHaveLength(1);
    expect(await started()).toEqual([]);

    await member.click(answer, 'Run /sales-report');
    expect((await ended(member)).text).toContain('Private wording for South America');
    const again = await answerTo(() => member.click(answer, 'Run /sales-report'));
    expect(textOf(again)).toContain('already started');
    expect(await started()).toMatchObject([
      { requester: { id: member.id }, inputs: { week: 1, region: 'South America' } },
    ]);
  });

  test("someone else's click starts nothing", async () => {
    const { ask, answerTo, other, started } = await start();
    const { visibleTo: _, ...leaked } = await ask('sales in Europe');
    for (const label of ['Run /sales-report', 'Change inputs']) {
      const refusal = await answerTo(() => other.click(leaked, label), other);
      expect(textOf(refusal)).toContain('made for someone else');
    }
    expect(other.modal()).toBeUndefined();
    expect(await started()).toEqual([]);
  });

  test.each(['sales last week', 'sales last week in Europe or America'])(
    '"%s" leaves the region to a form that has the rest',
    async (words) => {
      const { ask, member, slack, started } = await start();
      const answer = await ask(words);
      expect(textOf(answer)).toContain('Region: to fill in');
      await member.click(answer, 'Fill in /sales-report');
      await slack.until(() => member.modal());
      expect(await member.submit({ Region: 'Europe' })).toEqual({});
      expect(await started()).toMatchObject([{ inputs: { week: 1, region: 'Europe' } }]);
    },
  );

  test('a DM in Korean is understood past its particles and spacing', async () => {
    const { answerTo, member } = await start();
    const answer = await answerTo(() => member.say('지난주의 환불을 2026-03-02부터 보여줘', 'dm'));
    expect(member.dm()).toContain(answer);
    expect(namesIn(answer)).toEqual(['refunds']);
    expect(textOf(answer)).toContain('기간: 지난 주\nSince: 2026-03-02');
  });

  test('the shortcut reads an alert that has no text, and the run reports under it', async () => {
    const { answerTo, member, slack, bounce } = await start();
    const alert = slack.postAsBot('alerts', {
      botId: 'B01MONITOR',
      username: 'Monitor',
      attachments: [{ title: 'Needs a restart', text: 'deployment=checkout' }],
    });
    const answer = await answerTo(() => member.useShortcut(alert, 'Suggest a skill'));
    expect(answer.visibleTo).toBe(member.id);
    await member.click(answer, 'Run /restart');
    await slack.until(() => textOf(member.thread(alert)[0]).includes('Completed'));
    expect(bounce.calls).toEqual(['checkout']);
  });

  test('the shortcut works where the bot is not a member', async () => {
    const { answerTo, member } = await start();
    const message = member.say('what is our uptime?', 'secret');
    const answer = await answerTo(() => member.useShortcut(message, 'Suggest a skill'));
    expect(namesIn(answer)).toEqual(['uptime']);
  });

  test('with no match, it lists the skills that this person may run', async () => {
    const { ask, slack } = await start();
    for (const words of ['can you order a pizza for me?', '감사합니다']) {
      const answer = await ask(words);
      expect(textOf(answer)).toMatch(/^No skill that you may run matches that. You can run 6/);
      expect(listedIn(answer)).toEqual(OPEN_TO_MEMBERS);
    }
    expect(textOf(await ask('sales', slack.as('U01GUEST')))).toBe(
      'There is no skill that you may run. Ask an admin to give you a role.',
    );
  });

  test('long words are cut and say so, and a value too long for a button is asked for', async () => {
    const { ask } = await start();
    const text = textOf(await ask(`환불 note=${'x'.repeat(5000)}`));
    expect(text).toContain('Note: to fill in');
    expect(text).toContain('Only the first 4,000 characters were read.');
  });

  test('repeats, bots, outsiders, plain replies and its own answers get no answer', async () => {
    const { answerTo, answers, ask, member, slack, restart, stop, callsTo } = await start();
    await ask('uptime');
    const dm = await answerTo(() => member.say('uptime', 'dm'));
    await restart();
    await slack.until(() => slack.connected);
    member.say('uptime', 'dm', dm);
    slack.as('U01OUTSIDER').say('@Skillrail uptime', 'partners');
    const text = `<@${slack.botUserId}> uptime`;
    slack.postAsBot('general', { botId: 'B01OTHER', username: 'Other', text });
    await slack.repeatEvents();
    // Stopping waits for every request in hand.
    await stop();
    expect(answers()).toHaveLength(2);
    expect(callsTo('chat.postEphemeral')).toHaveLength(1);
  });

  test.each(['general', 'dm'])('a mention in a thread of %s is answered there', async (channel) => {
    const { answerTo, member, slack } = await start();
    const parent = slack.postAsBot(channel === 'dm' ? member.conversations().at(-1).id : channel, {
      botId: 'B01OTHER',
      username: 'Other',
      text: 'Hello',
    });
    const answer = await answerTo(() => member.say('@Skillrail uptime', channel, parent));
    expect(answer.thread_ts).toBe(parent.ts);
  });
});

describe('with a model', () => {
  test('it sees masked words and only what it may of the skills, and the call is audited', async () => {
    const { ask, prompts, bot, runs, member, started } = await startWithModel([
      ['refunds', { note: 'for <EMAIL_1>' }],
    ]);
    const answer = await ask(`money back to kim@example.org ${fake.github}`);
    expect(textOf(answer)).toContain('Note: for kim@example.org');
    expect(textOf(answer)).not.toContain('No model');

    expect(prompts()).toHaveLength(1);
    const [prompt] = prompts();
    const shown = JSON.parse(/^\[.*\]$/m.exec(prompt)[0]);
    expect(shown.map(({ name }) => name).sort()).toEqual([
      'clear-cache',
      'refunds',
      'sales-report',
      'uptime',
    ]);
    for (const skill of shown)
      expect(Object.keys(skill)).toEqual(['name', 'description', 'inputs']);
    expect(prompt).toContain('"money back to <EMAIL_1>');
    expect(prompt).not.toContain(fake.github);

    const [run] = await runs();
    const record = await bot().app.audit.show(run.id, { id: 'U01ADMIN', via: 'slack' });
    expect(record).toMatchObject({
      user_id: member.id,
      skill_name: 'skillrail-suggest',
      steps: [{ tool: 'ai_analyze' }],
      total_api_calls: 1,
    });
    expect(JSON.stringify(record)).not.toContain(fake.github);
    expect(await started()).toEqual([]);
  });

  test('skills that it was not shown are dropped, and a wrong input is asked for', async () => {
    const { ask } = await startWithModel([
      ['invented'],
      ['restart', { deployment: 'checkout' }],
      ['salaries'],
      ['sales-payroll'],
      ['sales-inner'],
      ['sales-report', { week: '99', region: 'europe', colour: 'red' }],
      ['sales-report', { region: 'America' }],
    ]);
    const answer = await ask('how is business?');
    expect(namesIn(answer)).toEqual(['sales-report']);
    expect(textOf(answer)).toContain('Week: to fill in\nRegion: Europe\nFill in /sales-report');
  });

  test('of three places, one is kept for a skill that only text search may find', async () => {
    const { ask } = await startWithModel([
      ['uptime'],
      ['clear-cache'],
      ['refunds'],
      ['sales-report'],
    ]);
    expect(namesIn(await ask('anything'))).toEqual(['uptime', 'clear-cache', 'refunds']);
    const answer = await ask('restart it');
    expect(namesIn(answer)).toEqual(['uptime', 'clear-cache', 'restart']);
    expect(textOf(answer)).toContain('Found by text search, without a model.');
  });

  test('what it writes pings nobody', async () => {
    const { answerTo, member, slack } = await startWithModel([['refunds', { note: '<!channel>' }]]);
    const answer = await answerTo(() => member.say('refunds', 'dm'));
    expect(textOf(answer)).toContain('Note: <!channel>');
    expect(slack.pings).toEqual([]);
  });

  test.each([
    ['the call was not allowed', { policies: [rule('no', 'ai_analyze', 'DENY')] }],
    ['the call was not allowed', { policies: [rule('ask', 'ai_analyze', 'REQUIRE_APPROVAL')] }],
    ['masking blocked the call', { config: { masking: { block: ['prod-\\d'] } } }],
    ['the budget could not cover the call', { config: { limits: { suggestion_cost_usd: 0.001 } } }],
  ])('text search answers, and nobody is asked, when %s (%#)', async (why, options) => {
    const { ask, prompts, bot, runs } = await startWithModel([['refunds']], options);
    const answer = await ask('uptime of prod-1');
    expect(namesIn(answer)).toEqual(['uptime']);
    expect(textOf(answer)).toContain(`No model was used, only text search: ${why}.`);
    expect(prompts()).toEqual([]);
    expect(await bot().app.runs.awaiting()).toEqual([]);
    expect(await runs()).toMatchObject([{ requests: [] }]);
  });

  test.each([
    ['is down', (mock) => mock.nextRequestError(500, { message: 'Down' })],
    ['rambles', (mock) => mock.clearFixtures().onMessage('Their words', { content: 'Well…' })],
  ])('text search answers when the model %s', async (_, spoil) => {
    const { ask, mock } = await startWithModel([['refunds']]);
    spoil(mock);
    const answer = await ask('uptime');
    expect(namesIn(answer)).toEqual(['uptime']);
    expect(textOf(answer)).toContain('No model was used');
  });
});
