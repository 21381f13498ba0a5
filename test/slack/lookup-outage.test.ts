import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, skillrail } from '../support/cli.js';
import { spyModel, spyTool } from '../support/fakes.js';
import { startShop } from './shop.js';
import { startWorkspace } from './workspace.js';

const MINUTE = 60_000;
const WAITING = 'Waiting for Slack to say what your roles are. Your request is saved';
const says = (template) =>
  `steps: [{ id: a, action: render, template: '${template}', outputs: [text] }]`;
const skills = {
  hello: says('Hello'),
  guarded: `permissions: [admin]\n${says('Secret')}`,
  trip: `inputs: [{ name: city, type: string }]\n${says('Off to {{ inputs.city }}')}`,
};

/** With whatever was cached gone, lookups of people fail until the returned function is called. */
function troubleLookups({ slack, clock }, fault = { kind: 'outage' }) {
  clock.jump(MINUTE);
  return slack.faults.inject({ method: 'users.info', ...fault });
}

async function sees({ slack }, user, words) {
  const found = () => user.everything().find((it) => textOf(it).includes(words));
  await slack.until(found, 45_000).catch(() => {});
  expect(user.everything().map(textOf)).toContainEqual(expect.stringContaining(words));
  return found();
}

const heldIn = ({ project, config }) =>
  project.query('SELECT data FROM held_requests', config.state.slice(project.folder.length));

describe('a command', () => {
  test.each([
    { kind: 'outage' },
    { kind: 'rate_limit', retryAfterSeconds: 30 },
    { kind: 'lost_reply' },
  ])('waits through %o, shows nothing, and then runs or is refused', async (fault) => {
    const workspace = await startWorkspace({ skills });
    const { member, other, clock, ended, runs, bot } = workspace;
    const end = troubleLookups(workspace, fault);
    await Promise.all([member.command('/hello'), other.command('/guarded')]);
    for (const user of [member, other]) await sees(workspace, user, WAITING);
    expect([await runs(), member.messages()]).toEqual([[], []]);
    end();
    clock.jump(MINUTE);
    expect((await ended(member)).text).toContain('Hello');
    await sees(workspace, other, '/guarded is for the role admin');
    await eventually(() => heldIn(workspace).length === 0);
    const { records } = await bot().app.audit.search({}, { id: 'operator', via: 'cli' });
    expect(records.filter(({ status }) => status === 'denied')).toHaveLength(1);
  });

  test('outlives a kill, as do a refusal, a form and a mention', async () => {
    const workspace = await startWorkspace({ skills });
    const { slack, member, other, admin, second, stop, restart, spawnBot, runs } = workspace;
    await admin.command('/trip');
    await stop();
    const end = slack.faults.inject({ kind: 'outage', method: 'users.info' });
    const kill = await spawnBot();
    second.say('@Skillrail hello');
    await Promise.all([
      member.command('/hello'),
      other.command('/guarded'),
      admin.submit({ City: 'Lisbon' }),
    ]);
    for (const user of [member, other, second]) await sees(workspace, user, WAITING);
    expect(textOf(admin.modal())).toContain(WAITING);
    await kill();
    end();
    await restart();
    await sees(workspace, member, 'Hello');
    await sees(workspace, other, '/guarded is for the role admin');
    await sees(workspace, admin, 'Off to Lisbon');
    await slack.until(() => second.ephemerals().some((it) => textOf(it).includes('/hello')));
    await eventually(() => heldIn(workspace).length === 0);
    expect(textOf(admin.modal())).toContain('Done.');
    const names = (await runs()).map(({ skill }) => skill.name);
    expect(names.sort()).toEqual(['hello', 'skillrail-suggest', 'trip']);
  });

  test('is left for the next start by a bot that stops, with no secret in what is kept', async () => {
    const workspace = await startWorkspace({ skills });
    const { member, stop, restart } = workspace;
    const end = troubleLookups(workspace);
    await member.command(`/trip ghp_${'a1B2'.repeat(9)}`);
    await stop();
    await sees(workspace, member, 'Skillrail is restarting');
    expect(heldIn(workspace)).toEqual([{ data: expect.not.stringContaining('a1B2') }]);
    end();
    await restart();
    await sees(workspace, member, 'Off to');
  });

  test('fails, naming the cause, when the trouble outlasts the limit', async () => {
    const workspace = await startWorkspace({ skills });
    const { member, clock, runs } = workspace;
    troubleLookups(workspace);
    await member.command('/hello');
    clock.jump(15 * MINUTE);
    const told = await sees(workspace, member, 'There was no answer in 15m');
    expect(textOf(told)).toMatch(/503[^]*limits\.lookup_time/);
    await eventually(() => heldIn(workspace).length === 0);
    expect(await runs()).toEqual([]);
  });

  test('that failed while nothing could be said is reported once Slack is back, and not run', async () => {
    const workspace = await startWorkspace({ skills });
    const { slack, member, clock, runs, errors } = workspace;
    const end = slack.faults.inject({ kind: 'outage' });
    await member.command('/hello');
    clock.jump(15 * MINUTE);
    await eventually(() => errors.length > 0);
    errors.length = 0;
    end();
    await sees(workspace, member, 'could not finish with your /hello command');
    expect(await runs()).toEqual([]);
  });

  test('opens its form once Slack answers', async () => {
    const workspace = await startWorkspace({ skills });
    const { slack, member } = workspace;
    const end = troubleLookups(workspace);
    await member.command('/trip');
    expect(textOf(await slack.until(() => member.modal()))).toContain('Checking your roles');
    end();
    await slack.until(() => textOf(member.modal()).includes('City'));
  });

  test('on the command line says what it waits for, and fails at the limit', async () => {
    const { slack, project } = await startWorkspace({ skills });
    const env = { SLACK_BOT_TOKEN: slack.botToken, SLACK_API_URL: slack.apiUrl };
    const run = () => skillrail(project, 'run hello --as U01MEMBER --json', env);
    slack.faults.inject({ kind: 'outage', method: 'users.info', times: 2 });
    expect(await run()).toMatchObject({
      json: { status: 'completed' },
      stderr: expect.stringContaining('Waiting for Slack'),
    });
    slack.faults.inject({ kind: 'outage', method: 'users.info' });
    project.writeConfig({ limits: { lookup_time: 1 } });
    expect(await run()).toMatchObject({
      code: 1,
      json: { status: 'failed', error_code: 'unverified' },
    });
  });
});

test("a reviewer's reply is taken as feedback by the next process", async () => {
  const { models, requests } = spyModel();
  const draft = `steps: [{ id: a, action: ai_generate, prompt: Hi, max_tokens: 100, review: {} }]`;
  const workspace = await startWorkspace({ skills: { draft }, models });
  const { slack, member, restart } = workspace;
  await member.command('/draft');
  const card = await slack.until(() => member.dm()[0]);
  const end = troubleLookups(workspace);
  member.say('Shorter, please', 'dm', card);
  await eventually(() => heldIn(workspace).length > 0);
  await restart();
  end();
  await eventually(() => requests.length > 1 && heldIn(workspace).length === 0);
  expect(requests.map((request) => JSON.stringify(request).includes('Shorter'))).toEqual([
    false,
    true,
  ]);
});

describe('a click', () => {
  test.each(['the same process', 'the next'])(
    'on Approve counts in %s once Slack answers',
    async (who) => {
      const shop = await startShop();
      const { member, admin, cardOf, notes, runs, restart } = shop;
      await member.command('/refund later');
      const card = await cardOf(admin);
      await sees(shop, member, 'Waiting for admin or second');
      const end = troubleLookups(shop);
      await admin.click(card, 'Approve');
      await sees(shop, admin, WAITING);
      if (who === 'the next') await restart();
      expect((await runs())[0].requests[0].votes).toEqual([]);
      end();
      await sees(shop, member, 'Run again');
      expect(notes()).toEqual(['later']);
    },
  );

  test("on Cancel needs no lookup for one's own run", async () => {
    const shop = await startShop();
    await shop.member.command('/refund never');
    const checklist = await sees(shop, shop.member, 'Waiting for admin or second');
    troubleLookups(shop);
    await shop.member.click(checklist, 'Cancel');
    await eventually(async () => (await shop.runs())[0].status === 'cancelled');
    expect(shop.member.ephemerals()).toEqual([]);
  });

  test('on Run again starts one run, however long it waited', async () => {
    const workspace = await startWorkspace({ skills });
    const { member, ended, runs, restart, clock } = workspace;
    await member.command('/hello');
    const { result } = await ended(member);
    const end = troubleLookups(workspace);
    await member.click(result, 'Run again');
    await member.click(result, 'Run again');
    await restart();
    clock.jump(MINUTE);
    end();
    await eventually(() => heldIn(workspace).length === 0);
    expect(await runs()).toHaveLength(2);
  });
});

test('App Home says what it waits for, and fills in once Slack answers', async () => {
  const workspace = await startWorkspace({ skills });
  const { slack, member } = workspace;
  const end = troubleLookups(workspace);
  await member.openHome();
  await slack.until(() => textOf(member.home()).includes('Waiting for Slack'));
  expect(textOf(member.home())).not.toContain('/hello');
  end();
  await slack.until(() => textOf(member.home()).includes('/hello'));
});

test('a run says what it waits for, and goes on', async () => {
  let end;
  const trouble = spyTool('trouble', {
    answer: () => ((end = troubleLookups(workspace)), { value: 1 }),
  });
  const steps = 'steps: [{ id: a, action: trouble }, { id: b, action: wait, for: 1s }]';
  const workspace = await startWorkspace({ skills: { slow: steps }, tools: [trouble] });
  await workspace.member.command('/slow');
  await sees(workspace, workspace.member, 'waiting: Slack has not said who may do this');
  end();
  expect(textOf((await workspace.ended(workspace.member)).status)).toContain('Completed');
});
