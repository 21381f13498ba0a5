import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import type { Site } from '../atlassian/site.js';
import { HttpError, path, type Connection } from '../http/index.js';
import { callDigest } from '../shared/call-id.js';
import { connector } from './connector.js';
import { diagnose, isRefusal } from './diagnose.js';
import { noSuchPage, pageTitled, pageUrl, Saved, spaceIdOf, SpaceKey, type Page } from './pages.js';
import { Markdown, toStorage } from './to-storage.js';

const ACTIONS = ['created', 'updated'] as const;

const Input = Type.Object({
  space: SpaceKey,
  title: Type.String({
    pattern: '\\S',
    maxLength: 255,
    description: 'It names the page within its space.',
  }),
  text: Markdown,
  mode: Type.Enum(['create', 'update', 'upsert'], {
    default: 'create',
    description:
      'create needs the title to be free, update replaces the whole page, and upsert does whichever fits.',
  }),
  parent_id: Type.Optional(
    Type.String({
      pattern: '^\\d+$',
      description: "The page to put a new one under. By default, the space's home page.",
    }),
  ),
});

const Published = Type.Object({
  url: Type.String(),
  page_id: Type.String(),
  version: Type.Integer(),
  action: Type.Enum([...ACTIONS]),
});

type Input = Static<typeof Input>;
type Published = Static<typeof Published>;
type Action = Published['action'];
type Call = Connection<Site>;

export const publish = connector.tool({
  name: 'confluence_publish',
  description: 'Creates a Confluence page from Markdown, or replaces its content.',
  effect: 'write',
  input: Input,
  output: Published,
  main: 'url',
  examples: [
    {
      input: { space: 'ENG', title: 'Releases', text: 'We ship on **Tuesdays**.', mode: 'upsert' },
      output: {
        url: 'https://example.atlassian.net/wiki/pages/viewpage.action?pageId=98311',
        page_id: '98311',
        version: 1,
        action: 'created',
      },
    },
  ],
  // The title is never marked, because later calls look the page up by it.
  prose: () => ({ marked: ['text'], legend: 'text', named: { title: 'the title' } }),
  async run(input, call) {
    try {
      return await save(input, call);
    } catch (error) {
      if (
        error instanceof HttpError &&
        error.status === 400 &&
        /already exists/i.test(error.detail)
      ) {
        throw new SkillrailError('conflict', `The title is taken in ${input.space}.`, {
          fix: 'Choose another. The page that has it may be new, archived, or hidden from the credentials in connectors.confluence.',
        });
      }
      throw isRefusal(error) ? await diagnose(call.http, input, error) : error;
    }
  },
  // A missing anchor is inconclusive: the page may have been edited, renamed or deleted since.
  async recover({ space, title }, call) {
    const page = await pageTitled(call.http, await spaceIdOf(call.http, space), title.trim());
    return (page && alreadyPublished(page, call)) ?? 'unknown';
  },
  fact: ({ action, version }) => `${action}, version ${version}`,
});

async function save(
  { space, text, mode, parent_id, ...input }: Input,
  call: Call,
): Promise<Published> {
  const { http } = call;
  const title = input.title.trim();
  const spaceId = await spaceIdOf(http, space);
  const page = await pageTitled(http, spaceId, title);
  const earlier = page && alreadyPublished(page, call);
  if (earlier) return earlier;
  if (!page && mode === 'update') throw noSuchPage(space, title);
  if (page && mode === 'create') {
    throw new SkillrailError('conflict', `${space} already has a page "${title}".`, {
      fix: 'Choose another title, or replace the page with the mode update or upsert.',
    });
  }

  const action = page ? 'updated' : 'created';
  const value = (await toStorage(text)) + anchor(markerOf(call, action));
  const content = { status: 'current', title, body: { representation: 'storage', value } };
  const reply = await http.write(
    page
      ? {
          method: 'PUT',
          path: path`/wiki/api/v2/pages/${page.id}`,
          json: { ...content, id: page.id, version: { number: page.version.number + 1 } },
        }
      : { path: path`/wiki/api/v2/pages`, json: { ...content, spaceId, parentId: parent_id } },
  );
  return receipt(reply.json(Saved), action, call);
}

function alreadyPublished(page: Page, call: Call): Published | undefined {
  const action = ACTIONS.find((one) => page.body.storage.value.includes(markerOf(call, one)));
  return action && receipt(page, action, call);
}

function markerOf(call: Call, action: Action): string {
  return `skillrail-${action}-${callDigest(call)}`;
}

/** An invisible marker for recovery. Confluence rewrites markup, so content cannot be compared. */
function anchor(name: string): string {
  return `<p><ac:structured-macro ac:name="anchor"><ac:parameter ac:name="">${name}</ac:parameter></ac:structured-macro></p>`;
}

function receipt({ id, version }: Saved, action: Action, { settings }: Call): Published {
  return { url: pageUrl(settings, id), page_id: id, version: version.number, action };
}
