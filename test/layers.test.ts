import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { root } from './support/cli.js';
import { makeProject } from './support/project.js';

test('the linter refuses imports that cross the layers the wrong way', () => {
  const allowed = {
    'src/engine/a.ts': '../gateway/gateway.js',
    'src/app/a.ts': '../tools/index.js',
    'src/app/b.ts': '../steps/tool/index.js',
    'src/store/a.ts': 'kysely',
    'src/features/pauses/a.ts': 'kysely',
    'src/features/pauses/b.ts': '../../slack/views/text.js',
    'src/store/postgres/a.ts': 'pg-boss',
    'src/slack/a.ts': '@slack/bolt',
    'src/tools/jira/a.ts': '../http/index.js',
  };
  const refused = {
    'src/engine/b.ts': '../tools/index.js',
    'src/engine/steps/c.ts': '../../models/index.js',
    'src/gateway/a.ts': '../engine/worker.js',
    'src/cli/a.ts': '../tools/index.js',
    'src/slack/b.ts': '../models/index.js',
    'src/service/a.ts': 'kysely',
    'src/service/b.ts': '../app/app.js',
    'src/tools/slack/a.ts': '@slack/web-api',
    'src/tools/a.ts': '../http/server.js',
    'src/tools/jira/b.ts': '../../http/server.js',
    'src/slack/views/home/a.ts': '../../../app/app.js',
    'src/core/a.ts': '../app/reload.js',
    'src/index.ts': './tools/index.js',
    'src/http/a.ts': '../slack/index.js',
    'src/slack/c.ts': '../features/pauses/index.js',
    'src/features/pauses/c.ts': '../../app/app.js',
    'src/features/pauses/d.ts': '../../steps/tool/index.js',
    'src/engine/d.ts': 'pg-boss',
    'src/gateway/b.ts': 'kysely/helpers/postgres',
    'src/unlisted/a.ts': '../core/json.js',
  };
  const sources = Object.entries({ ...allowed, ...refused }).map(([file, from]) => [
    file,
    `export { x } from '${from}';\n`,
  ]);
  const files = {
    ...Object.fromEntries(sources),
    'oxlint.config.mjs': readFileSync(`${root}oxlint.config.js`, 'utf8'),
  };
  const oxlint = `${root}node_modules/oxlint/bin/oxlint`;
  const args = [oxlint, '--config', 'oxlint.config.mjs', '--format', 'json'];
  const { stdout } = spawnSync(process.execPath, args, {
    cwd: makeProject({ files }).folder,
  });

  const flagged = JSON.parse(stdout).diagnostics.filter(({ code }) =>
    code.includes('no-restricted-imports'),
  );
  expect(new Set(flagged.map(({ filename }) => filename))).toEqual(new Set(Object.keys(refused)));
});

test('test/ mirrors src/, besides the suites that span it', () => {
  const spanning = 'browser docs examples faults golden install services skills support'.split(' ');
  const foldersIn = (path) =>
    readdirSync(`${root}test/${path}`, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !spanning.includes(entry.name))
      .map(({ name }) => path + name);
  const folders = ['', 'features/', 'steps/'].flatMap(foldersIn);
  expect(folders.filter((folder) => !existsSync(`${root}src/${folder}`))).toEqual([]);
});
