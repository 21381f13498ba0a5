import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';
import { Source } from '../scanners/scan.js';
import { inBatches } from '../shared/batches.js';
import { NullableString } from '../shared/schemas.js';
import { connector } from './connector.js';
import { readText, without } from './file-text.js';
import { readPull, type PullFile } from './pull.js';
import { chooseRepository, OptionalRepository, PullNumber } from './repository.js';

const MAX_FILES_READ = 100;
const CONCURRENCY = 10;

const ChangedFile = Type.Object({
  ...Source.properties,
  status: Type.String({ description: 'added, modified, removed, renamed and so on.' }),
  additions: Type.Integer(),
  deletions: Type.Integer(),
});

export const getPr = connector.tool({
  name: 'github_get_pr',
  description: 'Reads a pull request: its description, its diff and the new text of its files.',
  effect: 'read',
  input: Type.Object({ repository: OptionalRepository, pr_number: PullNumber }),
  output: Type.Object({
    repository: Type.String(),
    pr_title: Type.String(),
    pr_description: Type.String(),
    author: NullableString,
    state: Type.String({ description: 'open or closed.' }),
    url: Type.String(),
    head_sha: Type.String(),
    changed_files: Type.Array(ChangedFile),
    diff: Type.String(),
    not_in_diff: Type.Array(Type.String(), {
      description: 'Files with no patch from GitHub: binary, too large, empty or only renamed.',
    }),
  }),
  main: 'diff',
  examples: [
    {
      input: { repository: 'acme/checkout', pr_number: 42 },
      output: {
        repository: 'acme/checkout',
        pr_title: 'Add a tax rate',
        pr_description: '',
        author: 'sample-author',
        state: 'open',
        url: 'https://github.example.com/acme/checkout/pull/42',
        head_sha: '9fceb02d0ae598e95dc970b74767f19372d61af8',
        changed_files: [
          {
            path: 'tax.js',
            status: 'added',
            additions: 1,
            deletions: 0,
            content: 'export const rate = 0.1;\n',
          },
        ],
        diff: 'diff --git a/tax.js b/tax.js\n--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+export const rate = 0.1;\n',
        not_in_diff: [],
      },
    },
  ],
  async run(input, { http, settings }) {
    const repository = chooseRepository(input, settings);
    const { files, head, ...pull } = await readPull(http, repository, input.pr_number);
    const kept = files.filter(({ status }) => status !== 'removed');
    const toRead = new Set(kept.slice(0, MAX_FILES_READ));

    const withText = async (file: PullFile): Promise<Static<typeof ChangedFile>> => {
      const { filename, status, additions, deletions } = file;
      const text = toRead.has(file)
        ? await readText(http, repository, filename, head.sha)
        : without(
            status === 'removed' ? 'it was removed' : `only ${MAX_FILES_READ} files are read`,
          );
      return { path: filename, status, additions, deletions, ...text };
    };

    return {
      repository: repository.join('/'),
      pr_title: pull.title,
      pr_description: pull.body ?? '',
      author: pull.user?.login ?? null,
      state: pull.state,
      url: pull.html_url,
      head_sha: head.sha,
      changed_files: await inBatches(files, CONCURRENCY, withText),
      diff: files.map(diffOf).join(''),
      not_in_diff: kept.filter(({ patch }) => !patch).map(({ filename }) => filename),
    };
  },
  fact: ({ changed_files, not_in_diff: { length } }) =>
    count(changed_files.length, 'file') + (length > 0 ? `, ${length} not in the diff` : ''),
});

/** Builds the diff per file, because GitHub refuses to return a large diff whole. */
function diffOf({ filename, previous_filename = filename, status, patch }: PullFile): string {
  const [before, after] = [quoted(`a/${previous_filename}`), quoted(`b/${filename}`)];
  return [
    `diff --git ${before} ${after}`,
    `--- ${status === 'added' ? '/dev/null' : before}`,
    `+++ ${status === 'removed' ? '/dev/null' : after}`,
    `${patch || '(GitHub does not show this change.)'}\n`,
  ].join('\n');
}

/** Quotes a file name, so that it cannot inject lines into the diff. */
function quoted(name: string): string {
  return /["\\\p{Cc}]/u.test(name) ? JSON.stringify(name) : name;
}
