import { Type } from 'typebox';
import { NullableString } from '../shared/schemas.js';
import { connector } from './connector.js';
import { readText } from './file-text.js';
import { chooseRepository, OptionalRepository } from './repository.js';

export const getFile = connector.tool({
  name: 'github_get_file',
  description: 'Reads one text file from a repository.',
  effect: 'read',
  input: Type.Object({
    repository: OptionalRepository,
    path: Type.String({ minLength: 1, description: "From the repository's root." }),
    ref: Type.Optional(
      Type.String({ description: 'A branch, a tag or a commit. By default the default branch.' }),
    ),
  }),
  output: Type.Object({
    content: NullableString,
    omitted: Type.Union(NullableString.anyOf, { description: 'Why it has no content.' }),
  }),
  main: 'content',
  examples: [
    {
      input: { repository: 'acme/checkout', path: 'docs/pitfalls.md' },
      output: { content: '- 2025-11-03: Give every outside call a time limit.\n', omitted: null },
    },
  ],
  async run(input, { http, settings }) {
    const repository = chooseRepository(input, settings);
    const { content, omitted = null } = await readText(http, repository, input.path, input.ref);
    return { content, omitted };
  },
  fact: ({ omitted }) => omitted ?? 'read',
});
