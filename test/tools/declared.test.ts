import { makeProject } from '../support/project.js';
import { failureOf, fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';

const input = { order: 'A-1', cents: 100 };
const declare = (url, changes = {}) => ({
  pay: {
    description: 'Pays.',
    url,
    auth: { token: SECRET },
    method: 'POST',
    path: '/orders/{order}/refunds',
    input: {
      required: ['order'],
      properties: {
        order: { type: 'string' },
        cents: { type: 'integer' },
        tags: { type: 'array' },
      },
    },
    output: { type: 'object', properties: { id: { type: 'string' } } },
    example: { input, body: { id: 're_1' } },
    ...changes,
  },
});

describe.each([
  ['a write', {}],
  ['a read', { effect: 'read', method: 'GET' }],
])('%s', (_, changes) => {
  httpContract('pay', {
    section: 'tools',
    connectors: (url) => declare(url, changes),
    unset: declare('${PAY_URL}', changes),
    input,
    success: { answer: { json: { id: 're_1' } }, output: { body: { id: 're_1' }, status: 200 } },
    empty: { answer: { json: {} }, output: { body: {} } },
  });
});

async function open(changes, answer = { json: {} }) {
  const { url, requests } = await fakeService(answer);
  return { requests, ...openTool('pay', declare(`${url}/v1/`, changes), { section: 'tools' }) };
}

test.each([
  [{}, { url: '/v1/orders/A-1/refunds', json: { cents: 100, tags: ['a', 'b'] } }],
  [{ query: 'cents' }, { url: '/v1/orders/A-1/refunds?cents=100', body: '{"tags":["a","b"]}' }],
  [{ method: 'DELETE' }, { url: '/v1/orders/A-1/refunds?cents=100&tags=a&tags=b', body: '' }],
  [{ request: 'form' }, { body: 'cents=100&tags=a&tags=b' }],
  [{ auth: { header: 'X-Key', api_key: SECRET } }, { headers: { 'x-key': SECRET } }],
  [{ auth: { username: 'u', password: 'pw' } }, { headers: { authorization: 'Basic dTpwdw==' } }],
  [{ headers: { 'X-Version': 2 } }, { headers: { 'x-version': '2' } }],
])('%j shapes the request', async (changes, expected) => {
  const { call, requests } = await open(changes);
  await call({ ...input, tags: ['a', 'b'] });
  expect(requests).toMatchObject([expected]);
});

test('an argument stays in its segment of the path', async () => {
  const { call, requests } = await open({});
  await call({ order: 'a/b?c#d@e{cents}' });
  for (const order of ['..', '../admin', '', '//127.0.0.2']) {
    expect(await failureOf(call({ order }))).toMatchObject({ code: 'invalid_input' });
  }
  expect(requests).toMatchObject([{ url: '/v1/orders/a%2Fb%3Fc%23d%40e%7Bcents%7D/refunds' }]);
});

test.each([
  [{}, { status: 204 }, null],
  [{ response: 'text' }, { text: 'OK' }, 'OK'],
])('with no schema, %j reads %j', async (changes, answer, body) => {
  const { url } = await fakeService(answer);
  const { output: _, example: __, ...pay } = declare(url, changes).pay;
  expect(await openTool('pay', { pay }, { section: 'tools' }).call(input)).toMatchObject({ body });
});

test.each([
  [{}, 'needs_attention', 1],
  [{ idempotency_header: 'Idempotency-Key' }, 'completed', 3],
])('with %j, a write in doubt is %s', async (changes, status, sent) => {
  const replies = ['reset', { status: 409 }, { json: {} }];
  const { url, requests } = await fakeService((_, number) => replies[number - 1]);
  const app = await makeProject({
    config: { tools: declare(url, changes) },
    skills: { demo: { steps: [{ id: 'pay', action: 'pay', ...input }] } },
  }).open();
  const waiting = await app.run('demo');
  expect(requests).toEqual([]);
  expect((await app.answer(waiting, 'UMEMBER')).status).toBe(status);
  expect(requests).toHaveLength(sent);
  expect(new Set(requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
});

test.each([
  [{ url: 'http://{order}.localhost' }, 'url:', 'cannot hold a {placeholder}'],
  [{ url: 'ftp://127.0.0.1' }, 'url:', 'is not a URL'],
  [{ path: '/orders/{ordr}' }, 'path:', 'Did you mean "order"?'],
  [{ path: '/orders/{cents}' }, 'path:', 'list it under "required"'],
  [{ path: '/orders/{tags}' }, 'path:', 'give it the type string'],
  [{ path: '/a/../{order}' }, 'path:', 'cannot hold'],
  [{ path: '{order}' }, 'path:', 'must start with /'],
  [{ query: 'cent' }, 'query:', 'Did you mean "cents"?'],
  [{ auth: { username: 'u' } }, 'auth:', '"username" with "password"'],
  [{ headers: { Authorization: 'x' } }, 'Authorization:', 'under "auth"'],
  [{ headers: { Host: 'localhost' } }, 'Host:', 'cannot be set'],
  [{ input: { order: { type: 'string' } } }, 'input:', 'under "properties"'],
  [{ output: { type: 'text' } }, 'output:', 'is not a JSON Schema'],
  [{ effect: 'read', idempotency_header: 'K' }, 'idempotency_header:', 'A read needs no'],
  [{ example: { input, body: { id: [] } } }, 'id: []', 'must be text'],
])('%j is reported at its line', async (changes, excerpt, message) => {
  const project = makeProject({ config: { tools: declare('http://127.0.0.1:9', changes) } });
  expect((await failureOf(project.open())).diagnostics).toMatchObject([
    { excerpt: expect.stringContaining(excerpt), message: expect.stringContaining(message) },
  ]);
});

test.each([
  ['database_query', 'already names a built-in tool'],
  ['render', 'is the name of an action'],
  ['my-tool', 'cannot name a tool'],
])('a tool cannot be named %s', async (name, message) => {
  const project = makeProject({ config: { tools: { [name]: declare('http://127.0.0.1:9').pay } } });
  expect((await failureOf(project.open())).message).toContain(message);
});
