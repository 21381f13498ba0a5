import { readdir, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Type } from 'typebox';
import { matchesWhole } from '../../catalog/pattern.js';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { fileError, ifPresent, notAFile } from './errors.js';
import type { Folder } from './folder.js';
import { Path } from './schemas.js';

const WILDCARD = /[*?]/;

interface Match {
  path: string;
  file: string;
}

export function deleteTool(folder: Folder): Tool {
  return defineTool({
    name: 'file_delete',
    description: 'Deletes the files that match a path, unless more than `limit` do.',
    effect: 'write',
    input: Type.Object({
      path: Type.String({ ...Path, description: 'A file. Its name may have * and ? in it.' }),
      limit: Type.Integer({
        minimum: 1,
        default: 1,
        description: 'If more files match, none is deleted.',
      }),
    }),
    output: Type.Object({ deleted: Type.Array(Type.String()), file_count: Type.Integer() }),
    main: 'deleted',
    examples: [
      {
        input: { path: 'exports/2025-*.csv', limit: 12 },
        output: { deleted: ['exports/2025-12.csv'], file_count: 1 },
      },
    ],
    inspect: ({ path }) => locateParent(folder, path).then(() => ({})),
    async run({ path, limit }, { signal }) {
      const matches = await findMatches(folder, path);
      if (matches.length > limit) {
        throw new SkillrailError(
          'failed',
          `${count(matches.length, 'file')} match, which is more than the limit of ${limit}. Nothing was deleted.`,
          { fix: 'Narrow "path", or raise "limit".' },
        );
      }
      signal.throwIfAborted();
      await unlinkAll(matches);
      return { deleted: matches.map((match) => match.path), file_count: matches.length };
    },
    async recover({ path }) {
      // A pattern's original matches are unknown by now, and it may match newer files.
      if (WILDCARD.test(path)) return 'unknown';
      // A file that exists may have been created after the delete.
      const isThere = (await findMatches(folder, path)).length > 0;
      return isThere ? 'unknown' : { deleted: [path], file_count: 1 };
    },
    fact: ({ file_count }) => `${count(file_count, 'file')} deleted`,
  });
}

async function locateParent(folder: Folder, path: string): Promise<string> {
  await folder.locate(path);
  if (path.endsWith('/') || basename(path) === '.') throw notAFile(path);
  if (WILDCARD.test(dirname(path))) {
    throw invalidInput(
      `"${path}" has * or ? in a folder's name.`,
      "Use them only in the file's name, as in exports/*.csv.",
    );
  }
  return folder.locate(dirname(path));
}

/** Matches files, never folders. A matching symlink is deleted, not its target. */
async function findMatches(folder: Folder, path: string): Promise<Match[]> {
  const parent = await locateParent(folder, path);
  const pattern = basename(path);
  const entries = await ifPresent(readdir(parent, { withFileTypes: true })).catch(
    (cause: unknown) => {
      throw fileError(cause, path);
    },
  );
  const named = (entries ?? []).filter(({ name }) => fitsPattern(name, pattern));
  if (!WILDCARD.test(pattern) && named[0]?.isDirectory()) throw notAFile(path);
  return named
    .flatMap((entry) => (entry.isDirectory() ? [] : entry.name))
    .sort()
    .map((name) => ({ path: join(dirname(path), name), file: join(parent, name) }));
}

/** As in a shell, a wildcard skips hidden files. */
function fitsPattern(name: string, pattern: string): boolean {
  if (!WILDCARD.test(pattern)) return name === pattern;
  if (name.startsWith('.') && !pattern.startsWith('.')) return false;
  const literal = pattern.replace(/[.+^$|()[\]{}\\]/g, '\\$&');
  return matchesWhole(literal.replaceAll('?', '.').replaceAll('*', '.*'), name);
}

async function unlinkAll(matches: Match[]): Promise<void> {
  for (const [done, { path, file }] of matches.entries()) {
    await ifPresent(unlink(file)).catch((cause: unknown) => {
      const { code, message, fix } = fileError(cause, path);
      throw new SkillrailError(code, `${message} ${count(done, 'file')} had been deleted.`, {
        fix,
        uncertain: done > 0,
      });
    });
  }
}
