import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { root } from './support/cli.js';
import { makeProject } from './support/project.js';

test('the linter refuses imports that cross the layers the wrong way', () => {
  const allowed = {
    'src/engine/a.ts': '../gateway/gateway.js',
    'src/app.ts': './tools/index.js',
    'src/store/a.ts': 'kysely',
    'src/slack/a.ts': '@slack/bolt',
  };
  const refused = {
    'src/engine/b.ts': '../tools/index.js',
    'src/engine/steps/c.ts': '../../models/index.js',
    'src/gateway/a.ts': '../engine/worker.js',
    'src/cli/a.ts': '../tools/index.js',
    'src/bot.ts': './models/index.js',
    'src/service/a.ts': 'kysely',
    'src/service/b.ts': '../app.js',
    'src/tools/slack/a.ts': '@slack/web-api',
  };
  const sources = Object.entries({ ...allowed, ...refused }).map(([file, from]) => [
    file,
    `export { x } from '${from}';\n`,
  ]);
  const files = {
    ...Object.fromEntries(sources),
    '.oxlintrc.json': readFileSync(`${root}.oxlintrc.json`, 'utf8'),
  };
  const oxlint = `${root}node_modules/oxlint/bin/oxlint`;
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format', 'json'], {
    cwd: makeProject({ files }).folder,
  });

  const flagged = JSON.parse(stdout).diagnostics.filter(({ code }) =>
    code.includes('no-restricted-imports'),
  );
  expect(new Set(flagged.map(({ filename }) => filename))).toEqual(new Set(Object.keys(refused)));
});
