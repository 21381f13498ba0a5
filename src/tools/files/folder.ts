import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { SkillrailError } from '../../core/errors.js';
import { fileError, ifPresent } from './errors.js';

/** The one folder that file tools may touch. */
export class Folder {
  constructor(private readonly root: string | undefined) {}

  /** Resolves a path, existing or not, through symlinks. Throws `denied` if it is outside. */
  async locate(path: string): Promise<string> {
    if (!this.root) {
      throw new SkillrailError('not_configured', 'No folder is configured for the file tools.', {
        fix: 'Set "files" in the config to the folder that skills may use.',
      });
    }
    // These are refused even inside the folder, because a policy would not match such a path.
    if (isAbsolute(path)) throw refusal(path, 'is an absolute path');
    if (path.split(/[/\\]/).includes('..')) throw refusal(path, 'has ".." in it');

    const [root, real] = await Promise.all([
      followLinks(this.root),
      followLinks(join(this.root, path)),
    ]).catch((cause: unknown) => {
      throw fileError(cause, path);
    });
    if (relative(root, real).split(sep)[0] === '..') {
      throw refusal(path, 'leads out of the files folder, through a link');
    }
    return real;
  }
}

async function followLinks(path: string): Promise<string> {
  const real = await ifPresent(realpath(path));
  return real ?? join(await followLinks(dirname(path)), basename(path));
}

function refusal(path: string, fault: string): SkillrailError {
  return new SkillrailError('denied', `"${path}" ${fault}.`, {
    fix: 'Name a file from inside the folder that "files" sets in the config, such as reports/june.csv.',
  });
}
