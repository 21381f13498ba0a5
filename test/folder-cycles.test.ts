import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './support/cli.js';
import { makeProject } from './support/project.js';

/** For each folder, the folders beside it that its files import, types included. */
function importsBetweenFolders(src: string) {
  const imports = new Map<string, Set<string>>();
  const files = readdirSync(src, { recursive: true, encoding: 'utf8' });
  for (const file of files.filter((name) => name.endsWith('.ts'))) {
    const source = readFileSync(join(src, file), 'utf8');
    for (const [, path] of source.matchAll(/(?:from |import\()'(\.[^']*)'/g)) {
      const [from, to] = [file, join(dirname(file), path)].map((one) =>
        one.split('/').slice(0, -1),
      );
      const fork = from.findIndex((name, depth) => name !== to[depth]);
      if (fork === -1 || fork === to.length) continue;
      const [importer, imported] = [from, to].map((one) => one.slice(0, fork + 1).join('/'));
      imports.set(importer, (imports.get(importer) ?? new Set()).add(imported));
    }
  }
  return imports;
}

function foldersInCycles(src: string) {
  const imports = importsBetweenFolders(src);
  const importsItself = (folder: string) => {
    const reached = new Set(imports.get(folder));
    for (const next of reached) imports.get(next)?.forEach((one) => reached.add(one));
    return reached.has(folder);
  };
  return [...imports.keys()].filter(importsItself).sort();
}

test('no two folders of src/ import each other, directly or through others', () => {
  expect(foldersInCycles(`${root}src`)).toEqual([]);
});

test('a cycle is found through a third folder, a subfolder, a type and a lazy import', () => {
  const { folder } = makeProject({
    files: {
      'features/a/one.ts': "import type { B } from '../b/one.js';",
      'features/b/deep/two.ts': "await import('../../c/one.js');",
      'features/c/two.ts': "export { a } from '../a/two.js';",
      'features/d/one.ts': "import { a } from '../a/one.js';",
    },
  });
  expect(foldersInCycles(folder)).toEqual(['features/a', 'features/b', 'features/c']);
});
