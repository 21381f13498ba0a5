import { failureOf, fakeService, httpContract } from '../http/fake-service.js';
import { crashAfterSending } from '../jobs/through-engine.js';
import { connectors, isWrite, open, page, refusal, wiki } from './wiki.js';

const name = 'confluence_publish';
const input = { space: 'ENG', title: 'Releases', text: 'We ship on **Tuesdays**.' };
const STORAGE = '<p>We ship on <strong>Tuesdays</strong>.</p>';

describe.each([
  ['create', () => [], { action: 'created', page_id: '12', version: 1 }],
  ['update', () => [page()], { action: 'updated', page_id: '11', version: 5 }],
])('%s', (mode, pagesBefore, output) => {
  httpContract(name, {
    connectors,
    input: { ...input, mode },
    when: isWrite,
    success: { answer: (request) => wiki(pagesBefore())(request), output },
  });

  test('an upsert does the same, whatever spaces are around the title', async () => {
    const pages = pagesBefore();
    const { call } = await open(name, wiki(pages));
    expect(await call({ ...input, title: ' Releases ', mode: 'upsert' })).toMatchObject(output);
    expect(pages).toMatchObject([
      { title: 'Releases', body: { storage: { value: expect.stringContaining(STORAGE) } } },
    ]);
  });

  test('a crash after sending gives one write', async () => {
    const site = wiki(pagesBefore());
    const { url, requests } = await fakeService((request) => {
      const reply = site(request);
      return isWrite(request) ? 'hang' : reply;
    });
    const run = await crashAfterSending(name, { ...input, mode }, connectors(url), () =>
      requests.some(isWrite),
    );
    expect(run.status).toBe('completed');
    expect(run.outputs.result).toBe(`${url}/wiki/pages/viewpage.action?pageId=${output.page_id}`);
    expect(requests.filter(isWrite)).toHaveLength(1);
  });

  test("the same call again writes nothing, but another run's page is not taken for it", async () => {
    const { call, recover, requests } = await open(name, wiki(pagesBefore()));
    await call({ ...input, mode });
    expect(await call({ ...input, mode })).toMatchObject(output);
    expect(requests.filter(isWrite)).toHaveLength(1);
    expect(await recover(input, { idempotencyKey: 'run2/step/call' })).toBe('unknown');
  });
});

test.each([
  ['create', [], 0],
  ['upsert', [], 0],
  ['update', [page()], 1],
])('after a crash, a lost %s waits for a person', async (mode, pages, left) => {
  const site = wiki(pages);
  let seen = 0;
  const { url } = await fakeService((one) => (isWrite(one) && ++seen === 1 ? 'hang' : site(one)));
  const run = await crashAfterSending(name, { ...input, mode }, connectors(url), () => seen > 0);
  expect([run.status, seen, pages.length]).toEqual(['needs_attention', 1, left]);
});

test.each([
  ['create', []],
  ['upsert', []],
  ['upsert', [page()]],
  ['update', [page()]],
])('a page renamed since its %s is not called absent', async (mode, pages) => {
  const { call, recover } = await open(name, wiki(pages));
  await call({ ...input, mode });
  pages[0].title = 'Release days';
  expect(await recover({ ...input, mode })).toBe('unknown');
});

test('create never replaces a page', async () => {
  const { call, requests } = await open(name, wiki([page()]));
  expect((await failureOf(call(input))).message).toBe('ENG already has a page "Releases".');
  expect(requests.filter(isWrite)).toEqual([]);
});

test('a new page goes under its parent', async () => {
  const { call, requests } = await open(name, wiki([page()]));
  await call({ ...input, title: 'Week 1', parent_id: '11' });
  expect(requests.find(isWrite).json).toMatchObject({ parentId: '11', spaceId: '5' });
});

test.each([
  ['create', [], page(), /title is taken/],
  ['update', [page()], { ...page(), version: { number: 5 } }, /Stale version/],
])("a %s that loses a race leaves the other's page", async (mode, pages, theirs, message) => {
  const site = wiki(pages);
  const { call } = await open(name, (request) => {
    if (isWrite(request)) pages[0] = structuredClone(theirs);
    return site(request);
  });
  const error = await failureOf(call({ ...input, mode }));
  expect(error).toMatchObject({ code: 'conflict', uncertain: false });
  expect(error.message).toMatch(message);
  expect(pages).toEqual([theirs]);
});

describe('a refusal names the broken link', () => {
  const isPages = ({ path }) => path.includes('/pages');
  const never = () => false;

  test.each([
    ['the connection. Confluence answered 401', {}, () => refusal(401, 'No'), 'credentials'],
    ['the space, after the connection passed', { space: 'HR' }, never, 'view the space'],
    [
      'the parent page, after the connection and the space passed',
      { parent_id: '99' },
      never,
      'arguments',
    ],
    [
      'the page, after the connection and the space passed. Confluence shows no page',
      { mode: 'update' },
      never,
      'Check the title',
    ],
    [
      'the page, after the connection and the space passed. Confluence answered 403',
      {},
      (request) => isPages(request) && refusal(403, 'No'),
      'may do',
    ],
    [
      'the permission to write, after the connection, the space and the page passed',
      {},
      (request) => isWrite(request) && refusal(404, 'Not Found'),
      'add and edit pages in ENG',
    ],
  ])('%s', async (link, changes, fault, fix) => {
    const site = wiki();
    const { call, requests } = await open(name, (request) => fault(request) || site(request));
    const error = await failureOf(call({ ...input, ...changes }));
    expect(error.message).toContain(`The broken link is ${link}`);
    expect(error.fix).toContain(fix);
    expect(error.uncertain).toBe(false);
    expect(requests.filter(isWrite).length).toBeLessThanOrEqual(1);
  });

  test('an outage during the tests blames no link', async () => {
    const { call } = await open(name, (_, number) => refusal(number === 1 ? 403 : 503, 'No'));
    expect((await failureOf(call(input))).message).toBe('Confluence answered 403: No.');
  });
});
