import { Type } from 'typebox';
import { Artifact } from '../../core/artifact.js';
import { defineTool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { Markdown, toStorage } from './to-storage.js';

const NAME = 'page.xml';
const MEDIA_TYPE = 'text/xml';

/** Converts locally, so it works without the connector's settings. */
export const confluenceConvert = defineTool({
  name: 'confluence_convert',
  description:
    "Turns Markdown into a file in Confluence's storage format, as confluence_publish does.",
  effect: 'read',
  input: Type.Object({ text: Markdown }, { additionalProperties: false }),
  output: Type.Object({
    file: Type.Object(Artifact.properties, {
      description: 'For the reply, slack_upload_file or file_write.',
    }),
  }),
  main: 'file',
  examples: [
    {
      input: { text: '# Releases' },
      output: { file: { artifact: '0'.repeat(64), name: NAME, media_type: MEDIA_TYPE, bytes: 17 } },
    },
  ],
  prose: () => ({ marked: ['text'], legend: 'text' }),
  async run({ text }, { artifacts }) {
    return { file: artifacts.save(NAME, MEDIA_TYPE, Buffer.from(await toStorage(text))) };
  },
  fact: ({ file }) => count(file.bytes, 'byte'),
});
