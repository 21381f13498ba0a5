import fc from 'fast-check';
import { HttpClient } from '../../../src/tools/http/client.js';
import { path } from '../../../src/tools/http/path.js';
import { failureOf, fakeService, instantClock, NOW, SECRET } from './fake-service.js';

const things = { path: path`/things` };

async function open(answer, { maxBytes = 10_000, token = SECRET } = {}) {
  const service = await fakeService(answer);
  const clock = instantClock();
  const http = new HttpClient(
    {
      title: 'Shop',
      baseUrl: `${service.url}/v1/`,
      credentials: { authorization: `Bearer ${token}` },
    },
    {
      fetch,
      clock,
      signal: new AbortController().signal,
      maxBytes,
      setting: 'connectors.shop',
      secrets: [],
    },
  );
  return { ...service, http, clock };
}

async function allPages(http) {
  const texts = [];
  for await (const { text } of http.pages(things)) texts.push(text);
  return texts;
}

describe('a value in a path', () => {
  test('is encoded, under the base path', async () => {
    const { http, requests } = await open({});
    await http.read({
      path: path`/a/${'b/c?d#e%2e@f'}/${['g', 'h']}`,
      query: { q: ['1&2', '3'], no: undefined },
    });
    expect(requests[0].url).toBe('/v1/a/b%2Fc%3Fd%23e%252e%40f/g/h?q=1%262&q=3');
  });

  test.each(['', '.', '..', '../admin', 'a/../b', 'a\\..', '/a', '\ud800'])(
    'cannot be %j',
    (value) => {
      expect(() => path`/a/${value}`).toThrow('cannot be part of a URL path');
    },
  );

  test('is refused, or else is exactly one segment', () => {
    const unit = fc.constantFrom(...'./\\?#%2e:@ \n\ta한'.split(''));
    fc.assert(
      fc.property(fc.string({ unit }), (value) => {
        let built;
        try {
          built = path`/a/${value}/z`;
        } catch {
          fc.pre(false);
        }
        const { pathname } = new URL(built, 'http://shop.test');
        expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', value, 'z']);
      }),
    );
  });
});

test.each([
  [429, undefined, undefined],
  [429, '60', 60_000],
  [503, new Date(NOW + 5000).toUTCString(), 5000],
  [503, undefined, undefined],
])(
  'a read that gets %d with Retry-After %s asks for a wait of %s',
  async (status, after, retryAfterMs) => {
    const { http, requests } = await open({ status, headers: after && { 'retry-after': after } });
    expect(await failureOf(http.read(things))).toMatchObject({ isTransient: true, retryAfterMs });
    expect(requests).toHaveLength(1);
  },
);

test.each([
  [{ status: 400 }, false],
  [{ status: 429, headers: { 'retry-after': '1' } }, false],
  [{ status: 307, headers: { location: '/v1/moved' } }, false],
  [{ status: 303, headers: { location: '/v1/made' } }, true],
  [{ status: 503, headers: { 'retry-after': '1' } }, true],
  [{ text: 'x'.repeat(10_001) }, true],
  ['reset', true],
])(
  'a write is sent once, and is in doubt only if it may have happened (%#)',
  async (reply, uncertain) => {
    const { http, requests } = await open(reply);
    expect((await failureOf(http.write({ ...things, json: {} }))).uncertain).toBe(uncertain);
    expect(requests).toHaveLength(1);
  },
);

test('a read follows a few redirects on its own origin', async () => {
  const moved = { status: 301, headers: { location: '/v1/renamed' } };
  const once = await open(({ path }) => (path === '/v1/renamed' ? { text: 'here' } : moved));
  expect((await once.http.read(things)).text).toBe('here');
  const endless = await open(moved);
  expect((await failureOf(endless.http.read(things))).status).toBe(301);
  expect(endless.requests).toHaveLength(4);
});

describe('paging', () => {
  const page = (text, next) => ({
    text,
    headers: { link: `</first>; rel="first"${next ? `, <${next}>; rel="next"` : ''}` },
  });

  test('follows next links to the end', async () => {
    const { http } = await open(({ query }) => (query.page ? page('b') : page('a', '?page=2')));
    expect(await allPages(http)).toEqual(['a', 'b']);
  });

  test('never leaves the origin', async () => {
    const elsewhere = await fakeService({});
    const { http } = await open(page('a', elsewhere.url));
    expect((await failureOf(allPages(http))).message).toContain('another host');
    expect(elsewhere.requests).toEqual([]);
  });

  test('ends at a circle, and at the size cap', async () => {
    const circle = await open(page('', '?page=2'));
    expect((await failureOf(allPages(circle.http))).message).toContain('form a loop');
    const endless = await open((_, number) => page('x'.repeat(4000), `?page=${number}`));
    expect((await failureOf(allPages(endless.http))).message).toContain('10,000 bytes');
    expect(endless.requests).toHaveLength(3);
  });
});

test('a long error is cut without leaving part of a credential', async () => {
  const { http } = await open({
    status: 400,
    json: { errors: ['x'.repeat(390) + SECRET, 'y'.repeat(99)] },
  });
  expect((await failureOf(http.read(things))).message).toMatch(/x\[secret\]; ….$/);
});

test('a credential that cannot be a header is named, not shown', async () => {
  const { http } = await open({}, { token: 'first\nsecond' });
  expect(await failureOf(http.write(things))).toMatchObject({
    message: 'The authorization header has an invalid character.',
    uncertain: false,
  });
});
