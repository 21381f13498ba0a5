import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { path, type HttpClient } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';

/** GitHub lists at most this many files of a pull request. */
const MAX_FILES = 3000;

const Pull = Type.Object({
  title: Type.String(),
  body: Type.Optional(NullableString),
  state: Type.String(),
  user: Type.Union([Type.Object({ login: Type.String() }), Type.Null()]),
  head: Type.Object({ sha: Type.String() }),
  changed_files: Type.Integer(),
  html_url: Type.String(),
});

const PullFile = Type.Object({
  filename: Type.String(),
  previous_filename: Type.Optional(Type.String()),
  status: Type.String(),
  additions: Type.Integer(),
  deletions: Type.Integer(),
  patch: Type.Optional(Type.String()),
});
export type PullFile = Static<typeof PullFile>;

export async function readPull(
  http: HttpClient,
  repository: string[],
  number: number,
): Promise<Static<typeof Pull> & { files: PullFile[] }> {
  const pull = (
    await http.read({ path: path`/repos/${repository}/pulls/${number}`, fresh: true })
  ).json(Pull);
  if (pull.changed_files > MAX_FILES) {
    throw new SkillrailError(
      'failed',
      `The pull request changes ${count(pull.changed_files, 'file')}, and GitHub lists only ${count(MAX_FILES, 'file')}.`,
      { fix: 'Split it.' },
    );
  }
  const files: PullFile[] = [];
  const request = {
    path: path`/repos/${repository}/pulls/${number}/files`,
    query: { per_page: 100 },
    fresh: true,
  };
  for await (const page of http.pages(request)) files.push(...page.json(Type.Array(PullFile)));
  return { ...pull, files };
}
