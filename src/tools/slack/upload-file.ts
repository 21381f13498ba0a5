import { extname } from 'node:path';
import { Type, type Static } from 'typebox';
import { Artifact, type Artifacts } from '../../core/artifact.js';
import { invalidInput } from '../../core/errors.js';
import { defineTool } from '../../core/tool.js';
import { delivery, describeDelivery, destination } from './delivery.js';

const MEDIA_TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.json': 'application/json',
  '.md': 'text/markdown',
};

const PROSE_FILE = /^[^.]*$|\.(?:md|markdown|txt)$/i;

const Input = Type.Object(
  {
    file: Type.Optional(
      Type.Object(Artifact.properties, { description: 'A file that an earlier step made.' }),
    ),
    content: Type.Optional(
      Type.String({ minLength: 1, description: 'Text to upload, instead of a file.' }),
    ),
    filename: Type.Optional(
      Type.String({
        minLength: 1,
        description: 'The name to upload under. Required with content.',
      }),
    ),
    title: Type.Optional(Type.String({ description: 'Shown in place of the name.' })),
    comment: Type.Optional(
      Type.String({ description: 'A short message to go with it. Markdown is not converted.' }),
    ),
    ...destination,
  },
  { additionalProperties: false },
);

export const uploadFile = defineTool({
  name: 'slack_upload_file',
  description: 'Uploads a file, or text as a file, to a channel, a person or a thread.',
  effect: 'write',
  input: Input,
  output: Type.Object({ file_id: Type.String({ description: "Slack's id for it." }), ...delivery }),
  main: 'file_id',
  examples: [
    {
      input: { channel: '#sales-reports', content: '# Week 52', filename: 'report.md' },
      output: { file_id: 'F01REPORT', channel: 'C01SALES', sent: true },
    },
  ],
  destination: 'channel',
  recover: 'resend',
  prose: ({ content, filename = '' }) =>
    content && PROSE_FILE.test(filename)
      ? { marked: ['content', 'title', 'comment'], legend: 'content' }
      : { marked: ['title', 'comment'], legend: 'comment', named: { content: 'the file' } },
  async run(input, { artifacts, chat, runId, key }) {
    const receipt = await chat.send(runId, key, {
      channel: input.channel,
      thread: input.thread_ts,
      text: input.comment ?? '',
      title: input.title,
      file: await fileOf(input, artifacts),
    });
    return { file_id: receipt.id, channel: receipt.channel, sent: receipt.sent };
  },
  fact: describeDelivery,
});

async function fileOf(
  { file, content, filename }: Static<typeof Input>,
  artifacts: Artifacts,
): Promise<Artifact> {
  if (file && !content) {
    // Throws if the file belongs to another run.
    await artifacts.load(file);
    return { ...file, name: filename ?? file.name };
  }
  if (!file && content && filename) {
    const mediaType = MEDIA_TYPES[extname(filename).toLowerCase()] ?? 'text/plain';
    return artifacts.save(filename, mediaType, Buffer.from(content));
  }
  const fault = file
    ? 'both file and content'
    : content
      ? 'content but no filename'
      : 'nothing to upload';
  throw invalidInput(
    `slack_upload_file was given ${fault}.`,
    'Give either file, or content with filename.',
  );
}
