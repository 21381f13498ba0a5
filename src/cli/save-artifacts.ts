import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { RunView } from '../service/run-view.js';
import { say } from '../terminal/output.js';
import type { ReadSession } from './session.js';

export async function saveArtifacts(
  { app }: ReadSession,
  run: RunView,
  folder: string,
): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw new SkillrailError('invalid_input', `Cannot save in ${folder}: ${messageOf(cause)}.`, {
      fix: 'Give --save a folder.',
      cause,
    });
  });
  for (const artifact of run.artifacts) {
    say(
      `Saved ${await writeNew(join(folder, basename(artifact.name)), await app.runs.download(artifact))}`,
    );
  }
}

/** Never overwrites: a number is added to a name that is taken. */
async function writeNew(path: string, content: Uint8Array): Promise<string> {
  const { dir, name, ext } = parse(path);
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? path : join(dir, `${name}-${copy}${ext}`);
    try {
      await writeFile(candidate, content, { flag: 'wx' });
      return candidate;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
