import { startBot } from '../../src/app/bot.js';
import { sendSigned, startWorkspace, type Workspace } from './workspace.js';

const signingSecret = 'a-secret-for-tests';
const skills = { hello: `steps: [{ id: say, action: render, template: Hello, outputs: [text] }]` };

function sendCommand(
  workspace: Workspace,
  { secret = signingSecret, ageSeconds = 0, text = '' } = {},
) {
  const { slack } = workspace;
  const body = new URLSearchParams({
    command: '/hello',
    text,
    user_id: 'U01MEMBER',
    channel_id: slack.channel('general').id,
    team_id: 'T01',
    trigger_id: '1.2.abc',
    response_url: `${slack.url}/unused`,
  }).toString();
  return sendSigned(workspace, body, 'application/x-www-form-urlencoded', secret, ageSeconds);
}

test('a signed command is saved before it is answered, and a repeat makes no second run', async () => {
  const workspace = await startWorkspace({ skills, signingSecret });
  expect((await sendCommand(workspace)).status).toBe(200);
  expect(await workspace.runs()).toHaveLength(1);
  expect((await sendCommand(workspace)).status).toBe(200);
  expect((await workspace.ended(workspace.member)).text).toContain('Hello');
  expect(await workspace.runs()).toHaveLength(1);
});

test('a mistake is explained in the answer itself', async () => {
  const workspace = await startWorkspace({ skills, signingSecret });
  const response = await sendCommand(workspace, { text: 'to=me' });
  expect(await response.json()).toMatchObject({
    text: expect.stringContaining('has no input "to"'),
  });
});

test('a wrong signature, an old one and a GET start nothing', async () => {
  const workspace = await startWorkspace({ skills, signingSecret });
  expect((await sendCommand(workspace, { secret: 'guess' })).status).toBe(401);
  expect((await sendCommand(workspace, { ageSeconds: 600 })).status).toBe(401);
  expect((await fetch(`${workspace.bot().url}/slack/events`)).status).toBe(404);
  expect(await workspace.runs()).toEqual([]);
});

test.each([
  [{ botToken: 'xoxb-wrong' }, 'Slack refused SLACK_BOT_TOKEN (invalid_auth).'],
  [{ appToken: 'xapp-wrong' }, 'Slack refused SLACK_APP_TOKEN (invalid_auth).'],
  [{ appToken: undefined }, 'Slack has no way to reach the bot.'],
])('starting with %o names what is wrong', async (wrong, message) => {
  const { config, settings, stop } = await startWorkspace({ skills });
  await stop();
  const starting = startBot(config, { ...settings, ...wrong }, { host: '127.0.0.1', port: 0 });
  await expect(starting).rejects.toMatchObject({ code: 'not_configured', message });
});
