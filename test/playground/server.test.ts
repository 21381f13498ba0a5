import { once } from 'node:events';
import { get } from 'node:http';
import { WebSocket } from 'ws';
import { startWorkspace } from './workspace.js';

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  response.destroy();
  return response.statusCode;
}

test('other sites cannot reach the stand-in through a browser', async () => {
  const { slack } = await startWorkspace();
  const url = `${slack.url}/snapshots/UANA`;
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
  const { client, ana, general } = await startWorkspace();
  await client.filesUploadV2({
    channel_id: general,
    filename: 'report.html',
    content: '<h1>Report</h1>',
  });
  const response = await fetch(ana.files()[0].url_private);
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
