import { once } from 'node:events';
import { get } from 'node:http';
import { WebSocket } from 'ws';
import { startWorkspace } from './workspace.js';

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  response.destroy();
  return response.statusCode;
}

const withToken = ({ url, pageUrl }, path) => new URL(path, url).href + new URL(pageUrl).search;

test('no part of the page answers without the token of this playground', async () => {
  const { slack, client, ana, general } = await startWorkspace();
  await client.filesUploadV2({ channel_id: general, filename: 'a.csv', content: 'a,b' });
  const token = new URL(slack.pageUrl).searchParams.get('token');
  const another = new URL((await startWorkspace()).slack.pageUrl).searchParams.get('token');
  const file = new URL(ana.files()[0].url_private).pathname;
  const statusesWith = (given) =>
    Promise.all([
      ...['/', '/archives/C1/p1', '/snapshots/UANA', file].map((path) =>
        statusOf(`${slack.url}${path}?token=${given}`),
      ),
      statusOf(`${slack.url}/page/${given}/main.js`),
      fetch(`${slack.url}/actions/UANA?token=${given}`, {
        method: 'POST',
        body: JSON.stringify({ type: 'say', text: `With ${given}`, channel: general }),
      }).then(({ status }) => status),
    ]);

  expect(await statusesWith('')).toEqual(Array(6).fill(401));
  expect(await statusesWith(another)).toEqual(Array(6).fill(401));
  expect(await statusesWith(token)).toEqual(Array(6).fill(200));
  expect(ana.messages().filter(({ user }) => user === 'UANA')).toMatchObject([
    { text: `With ${token}` },
  ]);
});

test("the Slack API takes no other playground's tokens", async () => {
  const [{ slack }, another] = [await startWorkspace(), await startWorkspace()];
  const errorFor = async (method, token) => {
    const headers = { authorization: `Bearer ${token}` };
    return (await (await fetch(slack.apiUrl + method, { method: 'POST', headers })).json()).error;
  };
  expect(await errorFor('auth.test', another.slack.botToken)).toBe('invalid_auth');
  expect(await errorFor('apps.connections.open', another.slack.appToken)).toBe('invalid_auth');
  expect(await errorFor('auth.test', slack.botToken)).toBeUndefined();
});

test('other sites cannot reach the stand-in through a browser', async () => {
  const { slack } = await startWorkspace();
  const url = withToken(slack, '/snapshots/UANA');
  expect(await statusOf(url, { origin: slack.url })).toBe(200);
  expect(await statusOf(url, { origin: 'https://example.com' })).toBe(403);
  expect(await statusOf(url, { host: `example.com:${new URL(url).port}` })).toBe(403);
});

test('a socket needs a URL from apps.connections.open', async () => {
  const { slack } = await startWorkspace();
  const [error] = await once(
    new WebSocket(`${slack.url.replace('http', 'ws')}/link/guess`),
    'error',
  );
  expect(error.message).toContain('401');
});

test('an uploaded page is only ever a download', async () => {
  const { slack, client, ana, general } = await startWorkspace();
  await client.filesUploadV2({
    channel_id: general,
    filename: 'report.html',
    content: '<h1>Report</h1>',
  });
  const response = await fetch(withToken(slack, ana.files()[0].url_private));
  expect(await response.text()).toBe('<h1>Report</h1>');
  expect(response.headers.get('content-disposition')).toBe('attachment');
});

test('a port that is taken is named, with the fix', async () => {
  const port = Number(new URL((await startWorkspace()).slack.url).port);
  await expect(startWorkspace({ port })).rejects.toMatchObject({
    message: expect.stringContaining(`port ${port}`),
    fix: 'Choose another port.',
  });
});
