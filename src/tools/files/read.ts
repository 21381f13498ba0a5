import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { defineTool, type Tool, type ToolContext } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { assertSizeFits, fileError, notAFile } from './errors.js';
import type { Folder } from './folder.js';
import { Content, Path } from './schemas.js';

export function readTool(folder: Folder): Tool {
  return defineTool({
    name: 'file_read',
    description: 'Reads a file in the files folder, as text or as a file to pass on.',
    effect: 'read',
    input: Type.Object({
      path: Path,
      as: Type.Optional(
        Type.Union([Type.Literal('text'), Type.Literal('file')], {
          default: 'text',
          description: '"file" keeps the bytes as they are, for an upload or a script.',
        }),
      ),
    }),
    output: Type.Object({ content: Content }),
    main: 'content',
    examples: [{ input: { path: 'notes/june.md' }, output: { content: '# June\n' } }],
    inspect: ({ path }) => folder.locate(path).then(() => ({})),
    async run({ path, as }, context) {
      const bytes = await readWhole(await folder.locate(path), path, context);
      return {
        content:
          as === 'file'
            ? context.artifacts.save(basename(path), 'application/octet-stream', bytes)
            : toText(bytes, path),
      };
    },
    fact: ({ content }) =>
      count(typeof content === 'string' ? Buffer.byteLength(content) : content.bytes, 'byte'),
  });
}

async function readWhole(file: string, path: string, context: ToolContext): Promise<Uint8Array> {
  try {
    const stats = await stat(file);
    if (!stats.isFile()) throw notAFile(path);
    assertSizeFits(path, stats.size, context.limits);
    return await readFile(file, { signal: context.signal });
  } catch (cause) {
    throw fileError(cause, path);
  }
}

/** Decodes UTF-8, dropping any BOM and converting line ends to `\n`. */
function toText(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n');
  } catch (cause) {
    throw new SkillrailError('invalid_input', `"${path}" is not UTF-8 text.`, {
      fix: 'Save it again with the encoding UTF-8, or read it with "as: file".',
      cause,
    });
  }
}
