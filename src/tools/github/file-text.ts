import { Type } from 'typebox';
import { count } from '../../core/wording.js';
import { path, type HttpClient } from '../http/index.js';
import type { Source } from '../scanners/scan.js';

const MAX_FILE_BYTES = 200_000;

const Contents = Type.Union([
  Type.Object({ size: Type.Integer(), content: Type.Optional(Type.String()) }),
  Type.Array(Type.Unknown()),
]);

type FileText = Pick<Source, 'content' | 'omitted'>;

export async function readText(
  http: HttpClient,
  repository: string[],
  name: string,
  ref: string | undefined,
): Promise<FileText> {
  const reply = await http.read({
    path: path`/repos/${repository}/contents/${name.split('/')}`,
    query: { ref },
    accept: [404],
  });
  if (reply.status === 404) return without('GitHub did not find it');
  const contents = reply.json(Contents);
  if (Array.isArray(contents)) return without('it is a folder');
  const { size, content } = contents;
  if (content === undefined) return without('it is a link or a submodule');
  if (size > MAX_FILE_BYTES) return without(`it is over ${count(MAX_FILE_BYTES, 'byte')}`);
  const text = Buffer.from(content, 'base64').toString();
  return text.includes('\0') ? without('it is binary') : { content: text };
}

export function without(omitted: string): FileText {
  return { content: null, omitted };
}
