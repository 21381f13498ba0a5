import { createEmulator } from 'emulate';
import { onCleanup } from '../../support/project.js';
import { failureOf, openTool, SECRET } from '../http/fake-service.js';

/** A GitHub that this project did not write, with a pull request of one commit. */
async function startEmulate() {
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    seed: {
      tokens: { [SECRET]: { login: 'acme' } },
      github: {
        users: [{ login: 'acme' }],
        repos: [{ owner: 'acme', name: 'shop', auto_init: true }],
      },
    },
  });
  onCleanup(() => emulator.close());
  const url = `http://127.0.0.1:${new URL(emulator.url).port}`;
  async function api(method, path, json?) {
    const reply = await fetch(`${url}/repos/acme/shop${path}`, {
      method,
      headers: { authorization: `Bearer ${SECRET}`, 'content-type': 'application/json' },
      body: JSON.stringify(json),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return reply.json();
  }

  const { sha: base } = await api('GET', '/commits/main');
  await api('POST', '/git/refs', { ref: 'refs/heads/feature/tax', sha: base });
  const { commit } = await api('PUT', '/contents/src/tax.js', {
    message: 'Add a tax rate\n\nFor Korea.',
    branch: 'feature/tax',
    content: Buffer.from('// 세율\n').toString('base64'),
  });
  const pull = await api('POST', '/pulls', { title: 'Tax', head: 'feature/tax', base: 'main' });
  const github = { url, token: SECRET, repository: 'acme/shop' };
  const tool = (name) => openTool(name, { github });
  return { api, tool, head: commit.sha, pr_number: pull.number };
}

test('a pull request, a file and a comparison are read', async () => {
  const { tool, head, pr_number } = await startEmulate();
  expect(await tool('github_get_pr').call({ pr_number })).toMatchObject({
    pr_title: 'Tax',
    author: 'acme',
    head_sha: head,
  });
  expect((await failureOf(tool('github_get_pr').call({ pr_number: 99 }))).code).toBe('not_found');

  const path = 'src/tax.js';
  const file = tool('github_get_file');
  expect((await file.call({ path, ref: head })).content).toBe('// 세율\n');
  expect((await file.call({ path })).content).toBeNull();

  expect(await tool('github_compare').call({ base: 'main', head: 'feature/tax' })).toMatchObject({
    status: 'ahead',
    commits: [{ sha: head, title: 'Add a tax rate' }],
    files: [{ path, status: 'added' }],
  });
});

test('check runs are read, over two pages', async () => {
  const { api, tool, head } = await startEmulate();
  const ask = () => tool('github_get_checks').call({ ref: 'feature/tax', statuses: false });
  expect((await ask()).state).toBe('none');
  for (let number = 0; number < 101; number++) {
    const conclusion = number === 50 ? 'failure' : 'success';
    const run = { name: `test ${number}`, head_sha: head, status: 'completed', conclusion };
    await api('POST', '/check-runs', run);
  }
  expect(await ask()).toMatchObject({ sha: head, fact: '101 checks: failure' });
});

test('a review is posted, and found again by its marker', async () => {
  const { api, tool, pr_number } = await startEmulate();
  const { call, recover } = tool('github_post_review');
  const input = { pr_number, comments: [{ severity: 'Major', message: 'It may hang.' }] };
  expect(await recover(input)).toBe('unknown');
  const { review_id, review_url } = await call(input);
  expect(await recover(input)).toEqual({ review_id, review_url });
  expect(await api('GET', `/pulls/${pr_number}/reviews`)).toMatchObject([
    { state: 'COMMENTED', body: expect.stringContaining('It may hang.') },
  ]);
});
