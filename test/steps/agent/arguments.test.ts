import { loadToolSpecs } from '../../../src/app/tools.js';
import { asks, told, withAgent } from './support.js';

const url = 'http://127.0.0.1:9';
const connectors = { elasticsearch: { url }, prometheus: { url } };

/** Has the agent make one request. `reached` holds the arguments that got past the gateway. */
async function request(grant, args, setup = {}) {
  const reached = [];
  const intercept = async ({ kind, tool, arguments: given }) => {
    if (kind !== 'tool') return undefined;
    reached.push(given);
    return tool === 'database_query' ? undefined : { answer: example(tool), origin: 'live' };
  };
  const { app, project, requests } = await withAgent({
    agent: { tools: [grant] },
    turns: [asks([grant.name, args])],
    config: { connectors },
    ports: { intercept },
    ...setup,
  });
  const specs = await loadToolSpecs(project.loadConfig());
  const example = (name) => specs.find((tool) => tool.name === name).examples[0].output;
  expect((await app.run('dig')).status).toBe('completed');
  return { reached, offered: requests[0].tools[0].parameters, reply: told(requests[1])[0].text };
}

describe('an index', () => {
  const name = 'elasticsearch_query';

  test.each([
    [{}, 'logs-checkout', true],
    [{}, '*', false],
    [{}, 'logs,payroll', false],
    [{}, '_all', false],
    [{ one_of: { index: ['logs-*'] } }, 'logs-*', true],
    [{ one_of: { index: ['logs-*'] } }, 'payroll', false],
    [{ with: { index: 'logs-*' } }, 'payroll', false],
    [{ model_writes: 'index' }, 'logs-*', true],
  ])('under %j, %s gets through: %s', async (bounds, index, passes) => {
    const { reached } = await request({ name, ...bounds }, { index });
    expect(reached.map((args) => args.index)).toEqual(passes ? [index] : []);
  });

  test("that is pinned is filled in from the skill's inputs, and is not offered", async () => {
    const { reached, offered } = await request(
      { name, with: { index: 'logs-{{ inputs.app }}-*' }, one_of: { size: [5, 10] } },
      { size: 5 },
      { skill: { inputs: [{ name: 'app', default: 'shop' }] } },
    );
    expect(reached).toMatchObject([{ index: 'logs-shop-*', size: 5 }]);
    expect(offered.properties).not.toHaveProperty('index');
    expect(offered).toMatchObject({ required: ['size'], properties: { size: { enum: [5, 10] } } });
  });
});

describe('SQL', () => {
  const grant = { name: 'database_query', with: { allowed_tables: ['orders'], max_rows: 10 } };
  const sql = `CREATE TABLE orders (id); INSERT INTO orders VALUES (7); CREATE TABLE pay (amount);`;

  test('is run when it keeps to the tables of the agent', async () => {
    const { reply, offered } = await request(
      grant,
      { generated_query: 'SELECT id FROM orders' },
      { sql },
    );
    expect(JSON.parse(reply).rows).toEqual([{ id: 7 }]);
    expect(Object.keys(offered.properties)).toContain('generated_query');
    expect(Object.keys(offered.properties)).not.toContain('query');
  });

  test.each([
    [{ generated_query: 'SELECT * FROM pay' }, 'pay'],
    [{ generated_query: 'DELETE FROM orders' }, 'SELECT'],
    [{ generated_query: 'SELECT * FROM pay', allowed_tables: ['pay'] }, 'may not choose'],
    [{ query: 'SELECT * FROM pay' }, 'may not choose "query"'],
  ])('is refused as %j', async (args, reason) => {
    const { reached, reply } = await request(grant, args, { sql });
    expect(reached).toEqual([]);
    expect(reply).toContain(reason);
  });
});

test('masking lets the definition of every built-in read tool through unchanged', async () => {
  const { project } = await withAgent();
  const reads = (await loadToolSpecs(project.loadConfig())).filter(
    ({ effect }) => effect === 'read',
  );
  const bounds = { allowed_tables: ['orders'], max_rows: 10 };
  const tools = reads.map(({ name, patternArguments = [], authorArguments = [] }) => ({
    name,
    model_writes: patternArguments,
    with: Object.fromEntries(authorArguments.map((argument) => [argument, bounds[argument]])),
  }));
  const { app, requests } = await withAgent({
    agent: { tools },
    ports: { intercept: async () => undefined },
  });
  expect((await app.run('dig')).status).toBe('completed');
  expect(requests[0].tools).toHaveLength(reads.length);
  expect(JSON.stringify(requests[0].tools)).not.toMatch(/<[A-Z]+_\d+>/);
});
