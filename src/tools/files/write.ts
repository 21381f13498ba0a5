import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Type, type Static } from 'typebox';
import { sha256 } from '../../core/hash.js';
import { defineTool, type Tool, type ToolContext } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { assertSizeFits, fileError, ifPresent, notAFile } from './errors.js';
import type { Folder } from './folder.js';
import { Content, Path } from './schemas.js';

const Input = Type.Object({ path: Path, content: Content });

interface Write {
  file: string;
  /** The temporary file. Its name is the same on every attempt, so recovery can find it. */
  tempFile: string;
  bytes: Uint8Array;
}

export function writeTool(folder: Folder): Tool {
  const plan = async (
    { path, content }: Static<typeof Input>,
    { artifacts, idempotencyKey, limits }: ToolContext,
  ): Promise<Write> => {
    const file = await folder.locate(path);
    if (path.endsWith('/')) throw notAFile(path);
    const bytes =
      typeof content === 'string' ? Buffer.from(content) : await artifacts.load(content);
    assertSizeFits(path, bytes.length, limits);
    return { file, tempFile: join(dirname(file), `.skillrail-${sha256(idempotencyKey)}`), bytes };
  };

  return defineTool({
    name: 'file_write',
    description: 'Creates or replaces a file in the files folder: all of it, or none.',
    effect: 'write',
    input: Input,
    output: Type.Object({ path: Type.String(), bytes: Type.Integer() }),
    main: 'path',
    examples: [
      {
        input: { path: 'notes/june.md', content: '# June\n' },
        output: { path: 'notes/june.md', bytes: 7 },
      },
    ],
    inspect: ({ path }) => folder.locate(path).then(() => ({})),
    async run(input, context) {
      const write = await plan(input, context);
      await replace(write, input.path, context.signal).catch((cause: unknown) => {
        throw fileError(cause, input.path);
      });
      return { path: input.path, bytes: write.bytes.length };
    },
    async recover(input, context) {
      const { file, tempFile, bytes } = await plan(input, context);
      if (await ifPresent(stat(tempFile))) return 'absent';
      const present = await ifPresent(stat(file));
      const isOurs = present?.size === bytes.length && (await readFile(file)).equals(bytes);
      // Someone may have edited or collected the file since it was written.
      return isOurs ? { path: input.path, bytes: bytes.length } : 'unknown';
    },
    fact: ({ bytes }) => `${count(bytes, 'byte')} written`,
  });
}

async function replace(
  { file, tempFile, bytes }: Write,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  const old = await ifPresent(stat(file));
  if (old && !old.isFile()) throw notAFile(path);
  await mkdir(dirname(file), { recursive: true });
  await rm(tempFile, { force: true });
  try {
    await writeFile(tempFile, bytes, { flag: 'wx', mode: old?.mode, flush: true, signal });
    // The umask may have changed the mode, and a replaced file must keep its own.
    if (old) await chmod(tempFile, old.mode);
    signal.throwIfAborted();
    await rename(tempFile, file);
  } catch (error) {
    await rm(tempFile, { force: true });
    throw error;
  }
}
