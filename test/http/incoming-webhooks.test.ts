import { startWorkspace } from '../authoring/playground/workspace.js';

async function post(url, body) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  return [response.status, await response.text()];
}

test("the stand-in stores an incoming webhook's post as a bot's message", async () => {
  const { slack, ana } = await startWorkspace();
  const url = slack.addIncomingWebhook('general', 'BALERTS');
  const attachments = [{ title: 'Down', text: '', color: 'danger' }];
  expect(await post(url, { username: 'Alerts', attachments })).toEqual([200, 'ok']);
  expect(await post(url, {})).toEqual([400, 'no_text']);
  expect(await post(`${url}x`, { text: 'Hi' })).toEqual([404, 'no_service']);

  const messages = ana.messages('general');
  expect(messages).toMatchObject([
    { subtype: 'bot_message', bot_id: 'BALERTS', username: 'Alerts', text: '' },
  ]);
  expect(messages[0].attachments).toEqual([{ id: 1, title: 'Down', color: 'a30200' }]);
});
