import { join, sep } from 'node:path';
import { isFolder } from '../../catalog/files/discover.js';
import type { Config } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { ProjectFiles } from './project-files.js';

/** The first folder under this config key that is not in `node_modules`. */
export function folderFor(
  key: 'skills' | 'policies',
  files: ProjectFiles,
  readConfig: () => Config,
): string {
  const listed = (): string | undefined =>
    readConfig()[key].find((path) => isFolder(path) && !path.split(sep).includes('node_modules'));
  // The default folder counts only once it exists.
  if (!listed()) files.addFolder(join(files.folder, key));
  const folder = listed();
  if (folder) return folder;
  throw new SkillrailError('invalid_input', `The config lists no folder of your own for ${key}.`, {
    fix: `Add ./${key} under "${key}" in it, and run this again.`,
  });
}
