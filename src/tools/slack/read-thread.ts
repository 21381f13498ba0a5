import { Type } from 'typebox';
import { invalidInput } from '../../core/errors.js';
import type { ThreadQuery } from '../../core/threads.js';
import { defineTool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { limitArgument } from '../shared/schemas.js';

const LINK = /^\/archives\/([CDG][A-Z0-9]+)\/p(\d+)(\d{6})$/;

export const readThread = defineTool({
  name: 'slack_read_thread',
  description: 'Reads a Slack thread, if the requester can see it.',
  effect: 'read',
  input: Type.Object(
    {
      permalink: Type.String({
        description: 'What "Copy link" gives for any message in the thread.',
      }),
      limit: limitArgument('messages', { maximum: 1000, default: 200 }),
    },
    { additionalProperties: false },
  ),
  output: Type.Object({
    messages: Type.Array(
      Type.Object({ author: Type.String(), text: Type.String(), at: Type.String() }),
      {
        description: 'From the first, in order.',
      },
    ),
    truncated: Type.Boolean({ description: 'True when limit left the last ones out.' }),
    private: Type.Optional(Type.Boolean({ description: 'True for a private channel or a DM.' })),
  }),
  main: 'messages',
  examples: [
    {
      input: {
        permalink: 'https://example.slack.com/archives/C01TEAM/p1767603600000100',
        limit: 200,
      },
      output: {
        messages: [
          { author: 'Sample Lead', text: 'We ship on Tuesday.', at: '2026-01-05T09:00:00.000Z' },
        ],
        truncated: false,
      },
    },
  ],
  run: async ({ permalink, limit }, context) =>
    context.readThread({ ...threadAt(permalink), limit }),
  source: (output, { permalink }) => ({
    channel: LINK.exec(URL.parse(permalink)?.pathname ?? '')?.[1] ?? '',
    isPrivate: output.private ?? false,
  }),
  fact: ({ messages, truncated }) =>
    count(messages.length, 'message') + (truncated ? ' (truncated)' : ''),
});

/** Parses the link, and never fetches it. */
function threadAt(permalink: string): Omit<ThreadQuery, 'limit'> {
  const url = URL.parse(permalink);
  const [, channel, seconds, micros] = LINK.exec(url?.pathname ?? '') ?? [];
  if (channel) return { channel, ts: url?.searchParams.get('thread_ts') ?? `${seconds}.${micros}` };
  throw invalidInput(
    '"permalink" is not a link to a Slack message.',
    'Choose "Copy link" in the menu of a message in the thread.',
  );
}
