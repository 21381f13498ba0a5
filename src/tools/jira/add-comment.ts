import { Type, type Static } from 'typebox';
import type { ToolContext } from '../../core/tool.js';
import { browserUrl, type Site } from '../atlassian/site.js';
import { path } from '../http/index.js';
import { callDigest } from '../shared/call-id.js';
import { commentsOn } from './comments.js';
import { connector } from './connector.js';
import { documentOf } from './document.js';
import { IssueKey } from './issue.js';

const Receipt = Type.Object({ comment_id: Type.String(), url: Type.String() });

export const addComment = connector.tool({
  name: 'jira_add_comment',
  description: 'Adds a comment to a Jira issue. In Service Management it is an internal note.',
  effect: 'write',
  input: Type.Object({
    key: IssueKey,
    text: Type.String({
      minLength: 1,
      maxLength: 30_000,
      description: 'The comment, as plain text.',
    }),
    public: Type.Optional(
      Type.Boolean({ description: 'True shows it to the customer, in Service Management.' }),
    ),
  }),
  output: Receipt,
  main: 'comment_id',
  examples: [
    {
      input: { key: 'SHOP-481', text: 'It began with v2.14.0.' },
      output: {
        comment_id: '10042',
        url: 'https://example.atlassian.net/browse/SHOP-481?focusedCommentId=10042',
      },
    },
  ],
  prose: () => ({ marked: ['text'], legend: 'text' }),
  async run({ key, text, public: isPublic }, call) {
    const reply = await call.http.write({
      path: path`/rest/api/3/issue/${key}/comment`,
      json: {
        body: documentOf(`${text}\n${markerOf(call)}`),
        // Without this property Service Management shows the comment to the customer.
        properties: [{ key: 'sd.public.comment', value: { internal: !isPublic } }],
      },
    });
    return receipt(call.settings, key, reply.json(Type.Object({ id: Type.String() })).id);
  },
  // Jira does not deduplicate comments, and a missing one may still be in flight.
  async recover({ key }, call) {
    for await (const { id, text } of commentsOn(call.http, key)) {
      if (text.includes(markerOf(call))) return receipt(call.settings, key, id);
    }
    return 'unknown';
  },
  fact: (_, { key }) => `commented on ${key}`,
});

function markerOf(call: ToolContext): string {
  return `[skillrail ${callDigest(call)}]`;
}

function receipt(site: Site, key: string, id: string): Static<typeof Receipt> {
  return { comment_id: id, url: browserUrl(site, `/browse/${key}?focusedCommentId=${id}`) };
}
