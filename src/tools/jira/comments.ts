import { Type, type Static } from 'typebox';
import { path, type HttpClient } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';
import { textOfField } from './document.js';
import { MaybeUser } from './issue.js';

const Page = Type.Object({
  comments: Type.Array(
    Type.Object({
      id: Type.String(),
      author: MaybeUser,
      body: Type.Unknown(),
      created: Type.String(),
      visibility: Type.Optional(Type.Unknown()),
      jsdPublic: Type.Optional(Type.Boolean()),
    }),
  ),
  total: Type.Integer(),
});

export const Comment = Type.Object({
  id: Type.String(),
  author: NullableString,
  text: Type.String(),
  created_at: Type.String(),
});
export type Comment = Static<typeof Comment>;

/** Who may read a comment: `agents` for Service Management's internal note, `group` for a group or a role. */
type Audience = 'everyone' | 'agents' | 'group';

/** Yields an issue's comments, newest first. */
export async function* commentsOn(
  http: HttpClient,
  key: string,
): AsyncGenerator<Comment & { audience: Audience }> {
  for (let startAt = 0; ;) {
    const reply = await http.read({
      path: path`/rest/api/3/issue/${key}/comment`,
      query: { startAt, maxResults: 100, orderBy: '-created' },
    });
    const { comments, total } = reply.json(Page);
    for (const { id, author, body, created, visibility, jsdPublic = true } of comments) {
      yield {
        id,
        author: author?.displayName ?? null,
        text: textOfField(body),
        created_at: new Date(created).toISOString(),
        audience: visibility ? 'group' : jsdPublic ? 'everyone' : 'agents',
      };
    }
    startAt += comments.length;
    if (comments.length === 0 || startAt >= total) return;
  }
}
