import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { inspect } from 'node:util';
import { Ajv } from 'ajv';
import { config, refusal, toolsFor, type Tools } from './support.js';

const hangsUp = createServer((socket) => socket.destroy());
let tools: Tools;

beforeAll(async () => {
  await once(hangsUp.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(hangsUp.address() as AddressInfo).port}`;
  const schemes = ['postgres', 'postgresql', 'mysql', 'mariadb'];
  tools = toolsFor({
    ...Object.fromEntries(schemes.map((name) => [name, config(`${name}://bot:hunter2@${host}/x`)])),
    warehouse: config('', { default: true, missing: ['DB_HOST', 'DB_PASSWORD'] }),
    demo: config('', { sample: true, writable: true, missing: ['DEMO_URL'] }),
    slash: config(`postgres://${host}/hunter2@${host}/x`),
    oracle: config(`oracle://bot:hunter2@${host}/x`),
  });
});
afterAll(async () => {
  await tools.close();
  hangsUp.close();
});

const failure = (database: string) =>
  tools.run('database_query', { database, query: 'SELECT 1' }).catch((error) => error);

test('the schema fills in the default database, for reads only', () => {
  const accepts = (name: string, input: object) =>
    new Ajv({ useDefaults: true }).validate(tools.tool(name).input, input);
  const read = { query: 'SELECT 1' };
  expect(accepts('database_query', read)).toBe(true);
  expect(read).toHaveProperty('database', 'warehouse');

  const write = { database: 'demo', table: 't', where: 'id = 1', limit: 1 };
  expect(accepts('database_delete', write)).toBe(true);
  for (const fault of [
    { database: undefined },
    { limit: undefined },
    { limit: 0 },
    { limit: 1.5 },
  ]) {
    expect(accepts('database_delete', { ...write, ...fault })).toBe(false);
  }
});

test('the fact is the number of rows', () => {
  expect(tools.tool('database_query').fact!({ row_count: 1240 }, {})).toBe('1,240 rows');
});

test('an unknown database gets a suggestion', async () => {
  expect(await failure('warehuose')).toMatchObject(
    refusal('not_found', /"warehuose"/, /Did you mean "warehouse"/),
  );
});

test('an unconfigured database names its variables', async () => {
  expect(await failure('warehouse')).toMatchObject(
    refusal('not_configured', /"warehouse"/, /DB_HOST and DB_PASSWORD/),
  );
});

test.each([
  ['postgres', 'unavailable'],
  ['postgresql', 'unavailable'],
  ['mysql', 'unavailable'],
  ['mariadb', 'unavailable'],
  ['slash', 'not_configured'],
  ['oracle', 'not_configured'],
])('%s is %s, and its password is not shown', async (database, code) => {
  const error = await failure(database);
  expect(error).toMatchObject(refusal(code, new RegExp(database)));
  expect(inspect(error)).not.toContain('hunter2');
});

describe('with no database to ask', () => {
  test.each([
    ['SELECT e.Name FROM hr.Employees e WHERE id = {{1}}', ['id', 'name']],
    ['SELECT * FROM employees', ['*']],
    ['SELECT row_to_json(e) FROM employees e', ['*', 'e']],
    ['SELECT `name` FROM `employees`', ['name']],
    ['SELECT 1 FROM employees WHERE date > DATE_SUB(NOW(), INTERVAL 30 DAY)', ['date']],
  ])('%j is analysed from its text', async (query, columns) => {
    expect(await tools.facts(query)).toEqual({ kind: 'select', tables: ['employees'], columns });
  });

  test('a write is too, and sample data is marked', async () => {
    const input = { database: 'demo', table: 'Notes', set: { a: 1 }, where: 'b = 2', limit: 1 };
    expect(await tools.inspect('database_update', input)).toEqual({
      sql: { kind: 'update', tables: ['notes'], columns: ['a', 'b'] },
      sample: true,
    });
  });

  test.each(['DELETE FROM employees', 'SELECT 1 /*! , salary */ FROM employees'])(
    '%j is still refused',
    async (query) => {
      await expect(tools.facts(query)).rejects.toMatchObject({ code: 'denied' });
    },
  );
});
