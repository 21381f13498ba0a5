import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { root, skillrail } from '../support/cli.js';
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

const SERVING = /node_modules\/(@slack|prom-client)\/|^src\/(http|mcp|slack\/listeners)\//;

async function filesLoadedBy(args: string) {
  const project = makeProject({ files: RECORDER });
  const { code } = await skillrail(project, args, { NODE_OPTIONS: '--import ./register.mjs' });
  expect(code).toBe(0);
  const urls = readFileSync(project.path('loaded.txt'), 'utf8').split('\n');
  return urls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
}

/** The bundle names each of its sources in a comment. */
const sourcesIn = (file) => readFileSync(file, 'utf8').match(/(?<=^\/\/ )src\/\S+\.ts$/gm) ?? [];

async function modulesLoadedBy(args: string) {
  const files = await filesLoadedBy(args);
  return files.flatMap((file) => (file.startsWith(`${root}dist/`) ? sourcesIn(file) : file));
}

test("a feature's command that writes loads neither Slack's libraries nor the HTTP server", async () => {
  const loaded = await modulesLoadedBy('prune');
  expect(loaded).toContain('src/gateway/gateway.ts');
  expect(loaded.filter((path) => SERVING.test(path))).toEqual([]);
});

test('a command that only reads does not load the gateway either', async () => {
  const loaded = await modulesLoadedBy('pauses');
  expect(loaded).toContain('src/app/reader.ts');
  expect(loaded.filter((path) => SERVING.test(path) || path.endsWith('/gateway.ts'))).toEqual([]);
});

test('a command loads the bundle, and not a file for each of its modules', async () => {
  expect((await filesLoadedBy('validate')).length).toBeLessThan(300);
});
