import { readFileSync } from 'node:fs';
import { skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const RECORDER = {
  'register.mjs': "(await import('node:module')).register('./hooks.mjs', import.meta.url);",
  'hooks.mjs': `
    import { appendFileSync } from 'node:fs';
    export function load(url, context, next) {
      appendFileSync(new URL('./loaded.txt', import.meta.url), url + '\\n');
      return next(url, context);
    }`,
};

const SERVING = /node_modules\/(@slack|prom-client)\/|\/dist\/(http|mcp|slack\/listeners)\//;

async function modulesLoadedBy(args: string) {
  const project = makeProject({ files: RECORDER });
  const { code } = await skillrail(project, args, { NODE_OPTIONS: '--import ./register.mjs' });
  expect(code).toBe(0);
  return readFileSync(project.path('loaded.txt'), 'utf8').split('\n');
}

test("a feature's command that writes loads neither Slack's libraries nor the HTTP server", async () => {
  const loaded = await modulesLoadedBy('prune');
  expect(loaded).toContainEqual(expect.stringContaining('/dist/gateway/gateway.js'));
  expect(loaded.filter((url) => SERVING.test(url))).toEqual([]);
});

test('a command that only reads does not load the gateway either', async () => {
  const loaded = await modulesLoadedBy('pauses');
  expect(loaded).toContainEqual(expect.stringContaining('/dist/app/reader.js'));
  expect(loaded.filter((url) => SERVING.test(url) || url.endsWith('/gateway.js'))).toEqual([]);
});
