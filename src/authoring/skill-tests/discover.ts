import { basename, dirname, join, sep } from 'node:path';
import { isFolder, isTests, publicEntries, TESTS, YAML } from '../../catalog/files/discover.js';
import type { Catalog, Config, Pack } from '../../catalog/index.js';

export interface TestFile {
  kind: 'skill' | 'policy';
  /** The skill's name, or the policy file's. */
  name: string;
  path: string;
  /** The file came with a pack, and so expects its author's policies and config. */
  ofPack?: boolean;
}

/** Finds test files by name, so that tests whose skill has moved are not silently skipped. */
export function findTestFiles(config: Config, catalog: Catalog): TestFile[] {
  return [
    ...config.skills.flatMap((root) => skillTests(root, catalog)),
    ...config.packs.flatMap((pack) => packTests(pack, catalog)),
    ...[...new Set(config.policies.flatMap(policyTests))].map((path): TestFile => ({
      kind: 'policy',
      name: subjectOf(path),
      path,
    })),
  ];
}

function skillTests(root: string, { skillNames }: Catalog): TestFile[] {
  const nameAt = (stem: string, otherwise: string): string =>
    [...skillNames].find(([file]) => file.replace(YAML, '') === stem)?.[1] ?? otherwise;
  return publicEntries(root).flatMap((entry) => {
    const [paths, name] = isFolder(entry)
      ? [publicEntries(entry), nameAt(join(entry, 'skill'), basename(entry))]
      : [[entry], nameAt(entry.replace(TESTS, ''), subjectOf(entry))];
    return paths.filter(isTests).map((path): TestFile => ({ kind: 'skill', name, path }));
  });
}

/** The tests of the skills that the project takes from a pack and does not replace. */
function packTests({ folder, only }: Pack, catalog: Catalog): TestFile[] {
  const taken = [...catalog.skillNames]
    .filter(([file, name]) => file.startsWith(folder + sep) && (only?.includes(name) ?? true))
    .map(([, name]) => name);
  return skillTests(folder, catalog)
    .filter(({ name }) => taken.includes(name))
    .map((file) => ({ ...file, ofPack: true }));
}

/** The test files under a policy folder, or beside a policy file. */
function policyTests(path: string): string[] {
  if (!isFolder(path)) {
    const name = basename(path).replace(YAML, '');
    return publicEntries(dirname(path)).filter(
      (entry) => isTests(entry) && subjectOf(entry) === name,
    );
  }
  return publicEntries(path).flatMap((entry) =>
    isFolder(entry) ? policyTests(entry) : [entry].filter(isTests),
  );
}

function subjectOf(path: string): string {
  return basename(path).replace(TESTS, '') || basename(dirname(path));
}
