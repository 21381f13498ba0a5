import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPlayground } from '../../src/authoring/playground/start.js';
import { loadConfig } from '../../src/catalog/index.js';
import { eventually } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { pageAt } from './manual.js';
import { runCommands } from './shell-examples.js';
import { fileOf } from './yaml-examples.js';

test('the tutorial leads from an empty folder to an approved post', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-tutorial-'));
  onCleanup(() => rmSync(folder, { recursive: true }));
  const { examples, text } = pageAt('docs/tutorial.md');

  let printed = '';
  for (const example of examples.filter(({ notes }) => notes['tested in'])) {
    if (example.language === 'sh') printed += await runCommands(folder, example);
    else writeFileSync(join(folder, fileOf(example)), example.text);
  }
  expect(printed).toMatch(/not sent[^]*Our best days/i);
  expect(printed).toContain('1 passed');

  const { config } = loadConfig(join(folder, 'skillrail.yml'), {});
  const playground = await startPlayground(config, { port: 0 });
  onCleanup(() => playground.stop());
  const [member, lead] = ['U0MEMBER', 'U0LEAD'].map((id) => playground.slack.as(id));
  const posts = () => member.messages('#sales-reports').map((post) => post.text);

  await member.command(/type `(\/best-days .*?)`/.exec(text)[1], '#general');
  const card = await eventually(() => lead.messages('dm')[0]);
  expect(posts()).toEqual([]);
  await lead.click(card, 'Approve');
  await eventually(() => posts().length > 0);
  expect(posts()).toEqual([expect.stringContaining('Our best days')]);
});
