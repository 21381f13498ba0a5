import { allow } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { connectors as wikiConnectors, wiki } from '../../tools/confluence/wiki.js';
import { fakeService, SECRET } from '../../tools/http/fake-service.js';
import { addedFile, gitHub } from '../../tools/review/fake-github.js';
import { CLAIM, LEGEND, MARKED, read, saying, TEAMS, write } from './desk.js';

/** The body of the one write that the tool makes with these arguments. */
async function published(tool, inputs, answer, connectorsAt) {
  const { url, requests } = await fakeService(answer);
  const project = makeProject({
    sql: TEAMS,
    config: { connectors: connectorsAt(url) },
    skills: { it: { steps: [read, write, { id: 'act', action: 'call_tool', tool, inputs }] } },
    policies: [allow(tool)],
  });
  const run = await (await project.open({ models: saying(CLAIM) })).run('it');
  expect(run.error).toBeUndefined();
  const writes = requests.filter(({ method }) => method === 'POST');
  expect(writes).toHaveLength(1);
  return writes[0].json;
}

test('a Confluence page is marked, and keeps the title that it is found by', async () => {
  const inputs = { space: 'ENG', title: '{{ answer }}', text: 'Cap: 9876\n\n{{ answer }}' };
  const { title, body } = await published('confluence_publish', inputs, wiki([]), wikiConnectors);
  expect(title).toBe(CLAIM);
  expect(JSON.stringify(body).replace(/(<\/?p>|\\n)+/g, '|')).toContain(
    `Cap: 9876|${MARKED}|In the title: 9876 [untraced]|${LEGEND}`,
  );
});

test('a Jira comment is marked', async () => {
  const { body } = await published(
    'jira_add_comment',
    { key: 'SHOP-1', text: '{{ answer }}' },
    { status: 201, json: { id: '1' } },
    (url) => ({ jira: { url, email: 'bot@example.com', token: SECRET } }),
  );
  expect(JSON.stringify(body)).toContain(MARKED);
  expect(JSON.stringify(body)).toContain(LEGEND);
});

test("a review's findings are marked, and stay on their lines", async () => {
  const file = { ...addedFile('cart.js', 'one\ntwo\n'), commentable: [1, 2] };
  const comments = [{ severity: 'Major', path: 'cart.js', line: 2, message: '{{ answer }}' }];
  const review = await published(
    'github_post_review',
    { pr_number: 42, comments },
    gitHub({ files: [file] }).answer,
    (url) => ({ github: { url, token: SECRET, repository: 'acme/shop' } }),
  );
  expect(review.comments).toMatchObject([{ line: 2, body: `**Major**: ${MARKED}` }]);
  expect(review.body).toContain(LEGEND);
});

test('a page to on-call is marked, and keeps its dedup key', async () => {
  const page = await published(
    'pagerduty_create_incident',
    { title: '{{ answer }}', dedup_key: '{{ answer }}' },
    { status: 202, json: { status: 'success' } },
    (url) => ({ pagerduty: { events_url: url, routing_key: SECRET } }),
  );
  expect(page).toMatchObject({
    dedup_key: CLAIM,
    payload: { summary: expect.stringContaining(MARKED), custom_details: { description: LEGEND } },
  });
});
