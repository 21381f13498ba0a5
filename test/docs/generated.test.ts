import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const writeDocs = (...args) =>
  spawnSync(process.execPath, [`${root}scripts/write-docs.js`, ...args], { encoding: 'utf8' });

test('the generated parts of the manual are current', () => {
  const { status, stderr } = writeDocs('--check');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('a stale page is named, and is then written again', () => {
  const project = makeProject();
  const docs = project.path('docs');
  cpSync(`${root}docs`, docs, { recursive: true });
  const edits = [
    ['reference/cli.md', '`--no-reload`'],
    ['reference/configuration.md', '`yaml_depth`'],
    ['reference/tools.md', '`missing_fonts`'],
  ];
  const read = (folder) => edits.map(([page]) => readFileSync(`${folder}/${page}`, 'utf8'));
  for (const [at, text] of read(docs).entries())
    project.write(`docs/${edits[at][0]}`, text.replace(edits[at][1], '`gone`'));

  const { status, stderr } = writeDocs('--check', '--docs', docs);
  expect(status).toBe(1);
  expect(stderr.match(/reference\/\S+/g).toSorted()).toEqual(edits.map(([page]) => page));

  writeDocs('--docs', docs);
  expect(read(docs)).toEqual(read(`${root}docs`));
});
